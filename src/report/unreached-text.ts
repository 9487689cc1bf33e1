import type { LineRange } from '../check/coverage.ts';
import { gameFilePath } from '../node/paths.ts';
import type { Colors } from '../text/step.ts';
import { printable } from '../values/format.ts';

const MOST_RANGES = 40;

/** The same ranges, with files named from the working folder and not from the game module's. */
export function rangesFromHere(ranges: readonly LineRange[], module: string): LineRange[] {
  return ranges.map((range) => ({ ...range, file: gameFilePath(module, range.file) }));
}

/** A line for each range, in a form that terminals make a link of. */
export function* unreachedLines(
  ranges: readonly LineRange[],
  { bold, dim }: Colors,
  most = MOST_RANGES,
): Generator<string> {
  if (ranges.length === 0) return;
  yield `\n${bold('Code that no play reached:')}`;
  for (const { file, line, endLine } of ranges.slice(0, most))
    yield `  ${printable(file)}:${line}${endLine > line ? `-${endLine}` : ''}`;
  if (ranges.length > most) yield dim(`  and ${ranges.length - most} more, which --json lists`);
}
