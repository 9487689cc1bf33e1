// `vera ask … lines` and `hits`.
import type { GameClient } from '../game-client/game-client.ts';
import { lineCounts, probeFor } from '../game-client/hit-queries.ts';
import { codeFile } from '../game-client/line-queries.ts';
import { Scan } from '../game-client/scan.ts';
import type { Stepper } from '../game-client/stepper.ts';
import { bundleGame } from '../game-host/bundle.ts';
import { startStepper } from '../game-host/start-stepper.ts';
import type { History } from '../history/history.ts';
import { countsText } from '../report/code-text.ts';
import { hitText, neverRanText, readPlace, skippedText, untilWhole } from '../report/hits.ts';
import { askLines, linesText, sourcesOf } from '../report/lines.ts';
import type { Hit, ScanProgress } from '../stepping/answers.ts';
import { fail } from '../values/user-error.ts';
import { callJson, plainValue, stackJson } from './code-json.ts';
import { limitsOf, type GameFlags } from './games.ts';
import { colors, drained, print, printJson, printNote, progress } from './output.ts';
import { withTraceAndGame } from './trace-and-game.ts';
import { printAnswer } from './traces.ts';

export interface AskFlags extends GameFlags {
  game: string;
  step?: number;
  effect?: number;
  call?: number;
  stop?: number;
  eval?: string;
}

export function askCode(
  trace: string,
  question: 'lines' | 'hits',
  path: string | undefined,
  flags: AskFlags,
): Promise<void> {
  if (question === 'hits' && path === undefined)
    fail('BAD_INPUT', '"hits" needs a line, such as combat.ts:12, or a file.');
  if (question === 'hits' && (flags.step ?? flags.effect) !== undefined)
    fail('BAD_INPUT', '"hits" is about the whole trace, and takes no --step or --effect.');
  let stepper: Stepper;
  // The plain bundle is built only to read the files, and to report a mistake in them as it was written.
  const open = async (): Promise<GameClient> => {
    const sources = new Map<string, string>();
    const { entry } = await bundleGame(flags.game, sources);
    return (stepper = await startStepper(entry, sources, limitsOf(flags))).client;
  };
  const answer = (history: History): Promise<void> =>
    question === 'hits' ? printHits(stepper, history, path!, flags) : printLines(stepper, history, path, flags);
  return withTraceAndGame(trace, flags, answer, open);
}

async function printLines(
  stepper: Stepper,
  history: History,
  derive: string | undefined,
  flags: AskFlags,
): Promise<void> {
  const sources = sourcesOf(stepper);
  const answer = await askLines(stepper, history, { ...flags, derive });
  const { step, calls, failed, stack } = answer;
  if (calls?.length === 0) printNote(`Step ${step} ran no rule.`);
  const toJson = (): unknown =>
    calls?.map((each) => ({
      ...callJson(each, sources),
      ...(each === failed && { stack: stackJson(stack!, sources) }),
    })) ?? stackJson(stack!, sources);
  await printAnswer(flags, [answer], () => linesText(answer, sources, colors), toJson);
}

/** `where` is a line, or else a file, for the count of each of its lines. */
async function printHits(stepper: Stepper, history: History, where: string, flags: AskFlags): Promise<void> {
  const { file, query } = readPlace(stepper, where, flags.eval);
  const report = progress('Replaying');
  if (!query) {
    const answer = await untilWhole(() => lineCounts(stepper, history, file), report);
    // A count of part of the trace could be taken for one of the whole.
    assertWhole(answer);
    const sources = sourcesOf(stepper);
    if (flags.json)
      return printAnswer(
        flags,
        answer.counts,
        () => [],
        (count) => ({ file: sources.nameOf(file), ...count }),
      );
    return printAnswer(flags, countsText(await codeFile(stepper, file), answer, sources, colors), (text) => [text]);
  }
  let count = 0;
  const scan = new Scan(
    stepper.client,
    'scan 0',
    history,
    { ...(await probeFor(stepper, query)), whole: true },
    (hits) => {
      count += hits.length;
      for (const hit of hits) {
        if (flags.json) printJson(hitJson(hit));
        else print(hitText(hit, colors));
      }
    },
  );
  while (scan.progress.partial) {
    await scan.advance();
    await drained();
    report(scan.scanned / history.stepCount);
  }
  assertWhole(scan.progress);
  if (count === 0) printNote(neverRanText(where, scan.progress));
}

function hitJson({ step, turn, target, value, error }: Hit): object {
  const { run, ...call } = { run: undefined, ...target };
  return { step, ...(value && { value: plainValue(value) }), ...(error && { error }), turn, ...call };
}

function assertWhole({ differs, skipped }: ScanProgress): void {
  if (skipped.length > 0) printNote(skippedText(skipped));
  if (differs) fail('DIFFERS', differs);
}
