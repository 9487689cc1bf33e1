import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { GameClient } from '../game-client/game-client.ts';
import type { History } from '../history/history.ts';
import { entryAt } from '../node/file-kinds.ts';
import { assertReplaceable, isPageName, PAGE, TRACE } from '../node/outputs.ts';
import { pageLines } from '../node/page/page-lines.ts';
import { openTrace, type OpenTrace } from '../node/traces/open.ts';
import { exportTrace, writeOutput } from '../node/traces/writer.ts';
import { assertFitsPage, MOST_IN_PAGE, tooLargeForPage } from '../reading/page.ts';
import { viewsOf } from '../session/views.ts';
import { printable } from '../values/format.ts';
import { counted } from '../values/plural.ts';
import { fail, UserError } from '../values/user-error.ts';
import type { GameFlags } from './games.ts';
import { print, printJson, printNote, progress } from './output.ts';
import { withTraceAndGame } from './trace-and-game.ts';

interface ExportFlags extends GameFlags {
  out?: string;
  game?: string;
  keepPaths?: boolean;
}

async function exportCommand(trace: string, flags: ExportFlags): Promise<void> {
  const { game, json, out = pageBeside(trace) } = flags;
  const asPage = isPageName(out);
  if (!asPage && !/\.(jsonl|gz)$/i.test(out))
    throw new UserError(`Give --out a name that ends in .html for a page, or in .vera.jsonl for a trace, not ${out}.`);
  if (!asPage && game !== undefined)
    throw new UserError('Only a page holds views. End --out in .html, or drop --game.');
  assertReplaceable(out, asPage ? PAGE : TRACE);
  if (asPage && (entryAt(trace)?.size ?? 0) > MOST_IN_PAGE) throw tooLargeForPage(trace);

  async function write(opened: OpenTrace, client?: GameClient): Promise<void> {
    const { history } = opened;
    let views = false;
    if (asPage) views = await writePage(out, opened, history, client, flags);
    else {
      opened.reader.assertWhole('A copy would look whole. Export it as a page, which says so.');
      await exportTrace(out, history.lines());
    }
    const [steps, effects, bytes] = [history.stepCount, history.effectCount, statSync(out).size];
    if (json) return printJson({ out, steps, effects, views, bytes });
    const held = `${counted(steps, 'step')}, ${counted(effects, 'effect')}${views ? ', with views' : ''}`;
    print(`Wrote ${printable(out)}: ${held}`);
  }

  if (game !== undefined)
    return withTraceAndGame(trace, { ...flags, game }, (_history, client, opened) => write(opened, client));
  const report = progress('Reading');
  let opened: OpenTrace | undefined = undefined;
  const onProgress = (fraction: number): void => {
    report(fraction);
    if (opened && asPage) assertFitsPage(trace, opened.history);
  };
  opened = await openTrace(trace, { onProgress, orSave: true });
  try {
    await opened.loaded;
    for (const notice of opened.notices) printNote(notice);
    await write(opened);
  } finally {
    opened.lines.close();
  }
}

export { exportCommand as export };

/** Writes a history that was read from `opened`, or replayed from it. Gives whether the page holds views. */
export async function writePage(
  out: string,
  opened: OpenTrace,
  history: History,
  client: GameClient | undefined,
  { game, keepPaths }: ExportFlags,
): Promise<boolean> {
  const steps = history.stepCount;
  if (client && !client.outline.hasView) printNote(`${game} has no view, so it adds none to the page.`);
  const views = client?.outline.hasView ? await checkedViews(client, history) : await opened.views?.();
  const folders = [opened.name, game ?? opened.name].map((file) => dirname(file));
  const content = { history, steps, views, folders, keepPaths, cut: opened.reader.isCut };
  const { lines, notes } = await pageLines(content, { report: progress('Packing') });
  await writeOutput(out, PAGE, lines);
  for (const note of notes) printNote(note);
  return views !== undefined;
}

async function checkedViews(client: GameClient, history: History): Promise<History> {
  try {
    return await viewsOf(client, history, history.stepCount, { report: progress('Taking views') });
  } catch (error) {
    if (!(error instanceof UserError) || error.problem.code !== 'DIFFERS') throw error;
    const remedy = 'Its views could mislead, so nothing was written. Use the code that made the trace, or drop --game.';
    return fail('DIFFERS', `${error.message}\n${remedy}`);
  }
}

function pageBeside(trace: string): string {
  if (trace === '-') throw new UserError('Say where the page goes, as in --out run.html.');
  return isPageName(trace) ? trace : `${trace.replace(/(\.vera)?(\.jsonl?|\.txt|\.log)?(\.gz)?$/i, '')}.html`;
}
