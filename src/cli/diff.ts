import { readTrace } from '../node/traces/reader.ts';
import type { TraceReader } from '../reading/reader.ts';
import { diffReaders } from '../node/traces/diff-readers.ts';
import type { TraceDiff } from '../queries/answers.ts';
import { diffJson } from '../queries/json.ts';
import { DIFFERENCES_LISTED, diffLines } from '../report/diff.ts';
import { counted } from '../values/plural.ts';
import { UserError } from '../values/user-error.ts';
import { printNote, progress, style } from './output.ts';
import { printAnswer } from './traces.ts';

export async function diff(first: string, second: string, flags: { json?: boolean; all?: boolean }): Promise<number> {
  if (first === '-' && second === '-') throw new UserError('Only one of the two traces can be standard input.');
  const readers: TraceReader[] = [];
  try {
    for (const path of [first, second])
      readers.push(await readTrace(path, { onProgress: progress(`Reading ${path}`), orSave: true }));
    const answer = await diffReaders(
      readers[0]!,
      readers[1]!,
      flags.all ? Infinity : DIFFERENCES_LISTED,
      progress('Comparing'),
    );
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
  await printAnswer(flags, [answer], () => diffLines(answer, names, style), diffJson);
  return answer.same ? 0 : 1;
}
