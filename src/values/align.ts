import { idOf, strangers } from './entity.ts';
import { identical } from './equal.ts';
import { isObject } from './kind.ts';

/** Maps a copy of an object's past to the live object, so that an element that changed is still known. */
export type LiveObjects = ReadonlyMap<unknown, unknown>;

/** What to do next while walking two arrays: compare the two elements, or take one from a single side. */
type Alignment = 'pair' | 'remove' | 'insert';

const LONGEST_SLIDE = 8;

/** The indexes of a longest strictly rising run in `ranks`, skipping negative ranks. */
export function longestRising(ranks: readonly number[]): number[] {
  const tails: number[] = [];
  const previous = new Int32Array(ranks.length);
  ranks.forEach((rank, index) => {
    if (rank < 0) return;
    let high = tails.length;
    let low = high > 0 && ranks[tails[high - 1]!]! < rank ? high : 0;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ranks[tails[middle]!]! < rank) low = middle + 1;
      else high = middle;
    }
    previous[index] = tails[low - 1] ?? -1;
    tails[low] = index;
  });
  const run: number[] = [];
  for (let index = tails.at(-1) ?? -1; index >= 0; index = previous[index]!) run.push(index);
  return run.reverse();
}

/**
 * Lines up two versions of an array. Elements are known by identity, else by their `id` field, else by value;
 * what is left over is paired by position. Any alignment gives correct changes; a good one gives few.
 */
export function align(before: readonly unknown[], after: readonly unknown[], origins?: LiveObjects): Alignment[] {
  const ranks = rankKnown(before, after, origins);
  const claimed = new Set(ranks);
  const moves: Alignment[] = [];
  let i = 0;
  let j = 0;
  for (const anchor of [...longestRising(ranks), before.length]) {
    const target = ranks[anchor] ?? after.length;
    const slide = anchor - i === target - j ? slideOf(before, after, i, j, anchor - i) : 0;
    for (let n = 0; n < Math.abs(slide); n++) moves.push(slide > 0 ? (i++, 'remove') : (j++, 'insert'));
    while (i < anchor || j < target) {
      const surplus = anchor - i - (target - j);
      let move: Alignment = 'pair';
      if (i === anchor) move = 'insert';
      else if (j === target || ranks[i]! >= 0 || strangers(before[i], after[j])) move = 'remove';
      else if (claimed.has(j)) move = 'insert';
      else if (surplus !== 0 && !identical(before[i], after[j])) move = surplus > 0 ? 'remove' : 'insert';
      moves.push(move);
      if (move !== 'insert') i++;
      if (move !== 'remove') j++;
    }
    if (anchor < before.length) moves.push((i++, j++, 'pair'));
  }
  return moves;
}

/** Whether nothing has moved in a stretch that two arrays share, which takes far less to see than aligning them. */
export function isInPlace(before: readonly unknown[], after: readonly unknown[], start: number, end: number): boolean {
  let atoms = 0;
  for (let i = start; i < end; i++) {
    if (before[i] === after[i]) continue;
    if (!isObject(before[i]) && !isObject(after[i])) atoms++;
    else if (idOf(before[i]) === undefined || idOf(before[i]) !== idOf(after[i])) return false;
  }
  return atoms * 2 <= end - start || slideOf(before, after, start, start, end - start) === 0;
}

/** For each old element that can be told from all others, its index in `after`; else -1. */
function rankKnown(before: readonly unknown[], after: readonly unknown[], origins?: LiveObjects): number[] {
  const byIdentity = indexUnique(after, (item) => (isObject(item) ? item : undefined));
  const byId = indexUnique(after, idOf);
  const repeated = indexUnique(before, (item) => (isObject(item) ? item : undefined));
  return before.map((item) => {
    if (!isObject(item) || repeated.get(item) === -1) return -1;
    return byIdentity.get(origins?.get(item) ?? item) ?? byId.get(idOf(item)) ?? -1;
  });
}

function indexUnique(items: readonly unknown[], keyOf: (item: unknown) => unknown): Map<unknown, number> {
  const indexes = new Map<unknown, number>();
  items.forEach((item, index) => {
    const key = keyOf(item);
    if (key !== undefined) indexes.set(key, indexes.has(key) ? -1 : index);
  });
  return indexes;
}

/** How far a stretch has slid, as a capped log does: positive when elements left its front. */
function slideOf(before: readonly unknown[], after: readonly unknown[], i: number, j: number, length: number): number {
  if (length < 3) return 0;
  let differing = 0;
  for (let n = 0; n < length; n++) if (!identical(before[i + n], after[j + n])) differing++;
  // A few differences in a long stretch are writes to a grid, even where a slide would explain them.
  if (differing * 2 <= length) return 0;
  const overlaps = (from: number, to: number, count: number): boolean => {
    for (let n = 0; n < count; n++) if (!identical(before[from + n], after[to + n])) return false;
    return true;
  };
  for (let by = 1; by <= LONGEST_SLIDE && by * 2 < differing; by++) {
    if (overlaps(i + by, j, length - by)) return by;
    if (overlaps(i, j + by, length - by)) return -by;
  }
  return 0;
}
