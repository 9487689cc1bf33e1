// `vera ask … lines` and `hits`.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import type { GameClient } from '../game-client/game-client.ts';
import { lineCounts, probeFor } from '../game-client/hit-queries.ts';
import { callLines, codeFile, stepLines, variables } from '../game-client/line-queries.ts';
import { Scan } from '../game-client/scan.ts';
import type { Stepper } from '../game-client/stepper.ts';
import { bundleGame } from '../game-host/bundle.ts';
import { startStepper } from '../game-host/start-stepper.ts';
import type { History } from '../history/history.ts';
import type { Cursor } from '../queries/answers.ts';
import { cursorFor } from '../queries/index.ts';
import { LINE_BREAK, type CallLines, type CodeTarget, type Hit, type ScanProgress } from '../stepping/answers.ts';
import { formatValue } from '../values/format.ts';
import { fail } from '../values/user-error.ts';
import { callJson, plainValue, stackJson } from './code-json.ts';
import { callText, countsText, stackText, type Sources } from './code-text.ts';
import { limitsOf, type GameFlags } from './games.ts';
import { colors, drained, print, printJson, printNote, progress } from './output.ts';
import { withTraceAndGame } from './trace-and-game.ts';
import { cursorText, printAnswer } from './traces.ts';

const ROOM = 200;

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
    question === 'hits'
      ? askHits(stepper, history, path!, flags)
      : askLines(stepper, history, cursorFor(history, { ...flags, undone: flags.effect !== undefined }), path, flags);
  return withTraceAndGame(trace, flags, answer, open);
}

/** The lines of a step, of one call, of the two calls behind an effect, or of the derive `name`. */
async function askLines(
  stepper: Stepper,
  history: History,
  at: Cursor,
  name: string | undefined,
  flags: AskFlags,
): Promise<void> {
  const { call, effect, stop } = flags;
  const sources = sourcesOf(stepper);
  let targets: CodeTarget[] | undefined;
  if (name !== undefined && call !== undefined) fail('BAD_INPUT', 'Give either the name of a derive or --call.');
  if (name !== undefined) targets = [{ derive: name, at }];
  else if (call !== undefined) targets = [{ step: at.step, call }];
  else if (effect !== undefined) targets = [{ made: effect }, { effect }];

  if (stop !== undefined) {
    const target =
      targets?.at(-1) ?? fail('BAD_INPUT', '--stop needs a call: give --call, --effect or the name of a derive.');
    const stack = await variables(stepper, history, target, stop, true);
    return printAnswer(
      flags,
      [stack],
      () => stackText(stack, sources),
      () => stackJson(stack, sources),
    );
  }
  const calls: CallLines[] = targets ? [] : await stepLines(stepper, history, at.step);
  for (const target of targets ?? []) calls.push(await callLines(stepper, history, target, true));
  if (calls.length === 0) printNote(`Step ${at.step} ran no rule.`);
  // What went wrong is usually plain from the variables there.
  const failed = calls.find(({ failure }) => failure?.stop !== undefined);
  const stack = failed && (await variables(stepper, history, failed.call, failed.failure!.stop!, true));
  if (flags.json)
    return printJson(
      calls.map((each) => ({
        ...callJson(each, sources),
        ...(each === failed && { stack: stackJson(stack!, sources) }),
      })),
    );
  await printAnswer(flags, calls.entries(), ([index, each]) => [
    ...(index > 0 ? [''] : []),
    ...callText(each, sources),
    ...(each === failed ? [...stackText(stack!, sources)].map((line) => `  ${line}`) : []),
  ]);
}

/** `where` is `FILE:LINE`, with `:COLUMN` or without, or else a file, for the count of each of its lines. */
async function askHits(stepper: Stepper, history: History, where: string, flags: AskFlags): Promise<void> {
  const [, path, line, column] = /^(.*?)(?::(\d+))?(?::(\d+))?$/s.exec(where)!;
  const file = gameFile(stepper, path!);
  const report = progress('Replaying');
  if (line === undefined) {
    if (flags.eval !== undefined) fail('BAD_INPUT', `--eval needs a line, as in ${path}:12.`);
    let answer = await lineCounts(stepper, history, file);
    for (; answer.partial; answer = await lineCounts(stepper, history, file)) report(answer.scanned / answer.steps);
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
    return printAnswer(flags, countsText(await codeFile(stepper, file), answer, sources), (text) => [text]);
  }
  const query = { file, line: +line, column: Math.max(0, +(column ?? 1) - 1), expression: flags.eval };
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
        else print(hitText(hit));
      }
    },
  );
  while (scan.progress.partial) {
    await scan.advance();
    await drained();
    report(scan.scanned / history.stepCount);
  }
  assertWhole(scan.progress);
  if (count === 0) printNote(`${where} never ran in a rule, a reaction, an apply handler or a derive.`);
}

function hitJson({ step, turn, target, value, error }: Hit): object {
  const { run, ...call } = { run: undefined, ...target };
  return { step, ...(value && { value: plainValue(value) }), ...(error && { error }), turn, ...call };
}

function hitText({ step, turn, target, value, error }: Hit): string {
  const call =
    'call' in target
      ? `call ${target.call}`
      : 'derive' in target
        ? `derive ${target.derive} after ${cursorText(target.at)}`
        : `apply #${(target as { effect: number }).effect}`;
  const result = error ? colors.red(error) : value && ('value' in value ? formatValue(value.value, ROOM) : value.text);
  return [`step ${step}`, colors.dim(`turn ${turn}`), colors.dim(call), result].filter(Boolean).join('  ');
}

function assertWhole({ differs, skipped }: ScanProgress): void {
  if (skipped.length > 0)
    printNote(
      `These steps are left out, as each hung, crashed or has too many hits: ${formatValue(skipped).slice(1, -1)}.`,
    );
  if (differs) fail('DIFFERS', differs);
}

function sourcesOf({ client, textOf }: Stepper): Sources {
  const once = <T>(make: (file: string) => T): ((file: string) => T) => {
    const made = new Map<string, T>();
    return (file) => made.get(file) ?? made.set(file, make(file)).get(file)!;
  };
  return {
    linesOf: once((file) => textOf(file).split(LINE_BREAK)),
    nameOf: once((file) => relative('', resolve(dirname(client.bundle.entry), file)).replaceAll(sep, '/')),
  };
}

/** A path from the working folder or, failing that, from the game's. */
function gameFile({ client, map }: Stepper, path: string): string {
  const folder = dirname(client.bundle.entry);
  const names = [existsSync(path) ? realpathSync(path) : resolve(path), resolve(folder, path)].map((whole) =>
    relative(folder, whole).replaceAll(sep, '/'),
  );
  return names.find((name) => map.files.some(({ file }) => file === name)) ?? path;
}
