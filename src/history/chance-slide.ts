// Dice that go from 1 2 5 to 3 1 2 are recorded as a 3 put in and a 5 taken out, just as a queue would be. One roll of
// three dice in twenty-five looks like that. So a short slide is not taken to mean that its elements were left alone.
import { isPile } from '../values/entity.ts';
import { isObject } from '../values/kind.ts';
import { valueAt, type Path } from '../values/path.ts';
import { IN_ARRAY, INSERT, type LogPath } from './change-log.ts';
import type { History } from './history.ts';

/** More elements than this do not slide by chance. Values that all differ do so less often than coins or dice. */
export const LONGEST_BY_CHANCE = 16;
const LONGEST_IN_A_PILE = 4;

export interface ChanceSlide {
  /** The numbers of its first change, and of those that put something in. */
  first: number;
  inserts: number[];
  /** The list before and after it, and the element's index. */
  before: unknown[];
  after: unknown[];
  index: number;
}

/** The slide that ends with the change `last`, if it may be chance and reaches the list element at `path`, an atom. */
export function chanceSlide(history: History, last: number, path: Path, keys: LogPath): ChanceSlide | undefined {
  const { log, stepIndex } = history;
  const [depth, index] = [path.length, keys.fields[path.length - 1]!];
  const isInList = (change: number): boolean =>
    (log.flags.at(change) & IN_ARRAY) !== 0 && log.depth(change) === depth && log.shared(change, keys) >= depth - 1;
  if (last === 0 || !isInList(last) || !isInList(last - 1)) return undefined;
  const position = stepIndex.positionOfChange(last);
  const earliest = Math.max(stepIndex.changeStarts.at(position), last - LONGEST_BY_CHANCE);
  const run: number[] = [];
  for (let change = last; change >= earliest && isInList(change); change--) run.push(change);
  const inserts = run.filter((change) => log.flags.at(change) & INSERT);
  if (inserts.length * 2 !== run.length) return undefined;
  const indexes = run.map((change) => log.lastKey(change));
  const [low, high] = [Math.min(...indexes), Math.max(...indexes)];
  if (index < low || index > high + inserts.length || high - low > LONGEST_BY_CHANCE) return undefined;
  if (inserts.some((change) => isObject(history.change(change).after))) return undefined;

  const [first, step] = [run.at(-1)!, stepIndex.stepOfPosition(position)];
  const [before, after] = [first, last + 1].map((at) => valueAt(history.stateBefore(at, step), path.slice(0, -1)));
  if (!Array.isArray(before) || !Array.isArray(after) || index >= after.length || isObject(after[index]))
    return undefined;
  return high - low > LONGEST_IN_A_PILE && isPile(before, after) ? undefined : { first, inserts, before, after, index };
}
