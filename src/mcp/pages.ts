// An agent pays for each byte that it reads, so every answer is cut to size, and says how to get the rest.
import { printable } from '../values/format.ts';
import { counted } from '../values/plural.ts';

export type Lines = Iterable<string> | AsyncIterable<string>;

/** In bytes, as are all sizes here. */
export const PAGE = 4000;
/** How many of the lines past a cut are made, only to be counted. */
const COUNTED = 50;

/**
 * As many lines as fit in `room`, and then one that says how many are left, followed by `remedy`. With `page`, it passes
 * over the earlier pages of that size. A page past the end has no lines. Control characters are escaped.
 */
export async function excerpt(lines: Lines, room: number, remedy: string, page = 1): Promise<string[]> {
  const kept: string[] = [];
  let [number, used, left] = [1, 0, 0];
  for await (const line of lines) {
    for (const piece of line.split('\n').flatMap((part) => [...piecesOf(printable(part), room)])) {
      const size = Buffer.byteLength(piece) + 1;
      if (used + size > room) [number, used] = [number + 1, 0];
      used += size;
      if (number === page) kept.push(piece);
      if (number > page && ++left > COUNTED) return [...kept, `… over ${COUNTED} more lines. ${remedy}`];
    }
  }
  return left > 0 ? [...kept, `… ${counted(left, 'more line')}. ${remedy}`] : kept;
}

/** A line that is too long for any page goes on over several, each but the last ending in a backslash. */
function* piecesOf(line: string, room: number): Generator<string> {
  if (Buffer.byteLength(line) < room) return yield line;
  // One unit of a string takes at most three bytes.
  const length = Math.floor((room - 2) / 3);
  for (let start = 0, end; start < line.length; start = end) {
    end = start + length;
    if (line.codePointAt(end - 1)! > 0xffff) end--;
    yield line.slice(start, end) + (end < line.length ? '\\' : '');
  }
}
