import { readTrace, type TraceReader } from '../node/traces/reader.ts';
import { diffReaders } from '../node/traces/diff-readers.ts';
import type { TraceDiff } from '../queries/answers.ts';
import { diffJson } from '../queries/json.ts';
import { changeLines, stepLines } from '../text/step.ts';
import { printable } from '../values/format.ts';
import { counted } from '../values/plural.ts';
import { UserError } from '../values/user-error.ts';
import { colors, printNote, progress } from './output.ts';
import { printAnswer } from './traces.ts';

const LISTED = 20;

export async function diff(first: string, second: string, flags: { json?: boolean; all?: boolean }): Promise<number> {
  if (first === '-' && second === '-') throw new UserError('Only one of the two traces can be standard input.');
  const readers: TraceReader[] = [];
  try {
    for (const path of [first, second])
      readers.push(await readTrace(path, { onProgress: progress(`Reading ${path}`), orSave: true }));
    const answer = await diffReaders(readers[0]!, readers[1]!, flags.all ? Infinity : LISTED, progress('Comparing'));
    if (answer.same) for (const reader of readers) reader.assertWhole(sameSoFar(answer.steps));
    for (const notice of new Set(readers.flatMap(({ notices }) => notices))) printNote(notice);
    return await printDiff(answer, [first, second], flags);
  } finally {
    for (const { bytes } of readers) bytes.close();
  }
}

/** What can be said of a trace that is cut short, and that agrees up to the cut. */
export function sameSoFar(steps: number): string {
  return `No difference shows in the ${counted(steps, 'whole step')} before the cut, but the rest cannot be compared. Use a whole copy, or remove the cut line.`;
}

/** Gives the exit code. */
export async function printDiff(answer: TraceDiff, names: string[], flags: { json?: boolean }): Promise<number> {
  await printAnswer(flags, [answer], () => diffLines(answer, names), diffJson);
  return answer.same ? 0 : 1;
}

/** The first divergence, both source trees and the difference in state, and then a line for each later one. */
function* diffLines(answer: TraceDiff, names: string[]): Generator<string> {
  if (answer.same)
    return yield `The traces are the same: ${counted(answer.steps, 'step')}, ${counted(answer.effects, 'effect')}.`;
  const { step, summary, sides, state, later, more } = answer;
  yield colors.bold(step === 0 ? 'The traces differ from the start.' : `The traces first differ at step ${step}.`);
  yield summary;
  for (const [side, placed] of sides.entries()) {
    if (!placed) continue;
    yield `\n${colors.bold(side === 0 ? 'First' : 'Second')}: ${printable(names[side]!)}`;
    yield* stepLines(placed, { colors });
  }
  yield state.length > 0 ? '\nState, from the first to the second:' : '\nThe states are the same at that point.';
  for (const line of changeLines(state, { colors })) yield `  ${line}`;
  if (!later) return;
  yield later.length > 0
    ? '\nLater differences, by step in the first and in the second:'
    : '\nAll later steps play the same.';
  for (const { first, second, summary } of later)
    yield `  ${colors.bold(`${first ?? '-'} / ${second ?? '-'}`)}  ${summary}`;
  if (more) yield '  There are more. --all lists every one.';
}
