import { orderedKeys } from '../../values/change.ts';
import { hasFields, type Fields } from '../../values/kind.ts';
import { MISSING, type PathKey } from '../../values/path.ts';
import { contentsOf, ownValue, refill, replaceRange, sameContents, setOwn } from './containers.ts';
import { WHOLE } from './keys.ts';
import type { ProxyNode } from './proxy-node.ts';

/**
 * One write to one object. Undoing it turns it into its own inverse, so the same record can be undone and redone any
 * number of times. Only `before` is relied on: what it replaces is read from the object each time.
 */
export interface WriteRecord {
  node: ProxyNode;
  /** For `WHOLE`, `before` and `after` are lists: the elements of `range`, or else as `contentsOf` gives them. */
  key: PathKey;
  before: unknown;
  after: unknown;
  /** The stretch of a list that was replaced: it starts at `start`, and `tail` elements follow it. */
  range: { start: number; tail: number } | undefined;
  /** The rank of a deleted key, or all the ranks of an object that was refilled. */
  rank: number | Ranks | undefined;
  undone: boolean;
}

/**
 * Numbers that rise with the order of an object's keys. JavaScript can add a key only at the end, so a deleted key is
 * put back by its rank. An object has ranks only once a key has been deleted from it.
 */
export type Ranks = Map<PathKey, number>;

let nextRank = 0;

export function newWrite(
  node: ProxyNode,
  key: PathKey,
  before: unknown,
  after: unknown,
  range?: WriteRecord['range'],
): WriteRecord {
  return { node, key, before, after, range, rank: undefined, undone: false };
}

/** Whether a container remembers where this key stands. An object sorts the keys that are named like indexes itself. */
export function isOrdered({ kind }: ProxyNode, key: PathKey): boolean {
  return kind === 'map' || kind === 'set' || (hasFields(kind) && typeof key === 'string');
}

/** Makes the object hold `write.after`. */
export function carryOut(write: WriteRecord): void {
  const { node, key, before, after, range, undone } = write;
  if (range) return replaceRange(node.target as unknown[], range.start, range.tail, after as unknown[]);
  if (key === WHOLE) {
    if (undone) node.ranks = write.rank as Ranks | undefined;
    else [write.rank, node.ranks] = [node.ranks, undefined];
    if (!sameContents(before as unknown[], after as unknown[])) setContents(node, after as unknown[]);
    return;
  }
  if (Object.is(before, after)) return;
  // Nearly every write replaces a field or an element that is there already.
  if (typeof before !== 'symbol' && typeof after !== 'symbol' && node.kind !== 'map') {
    return void ((node.target as Fields)[key as string] = after);
  }
  if (after === MISSING && isOrdered(node, key)) {
    if (!undone)
      write.rank = (node.ranks ??= new Map(orderedKeys(node.target).map((each) => [each, nextRank++]))).get(key);
    node.ranks?.delete(key);
  } else if (before === MISSING && node.ranks && isOrdered(node, key)) {
    node.ranks.set(key, undone ? (write.rank as number) : nextRank++);
  }
  setKey(node, key, after);
}

/** Refills an object, and its mirror if it has one. */
export function setContents(node: ProxyNode, contents: readonly unknown[]): void {
  refill(node, contents);
  if (node.mirror) refill(node.mirror, contents);
}

/** Writes one key of an object, and of its mirror if it has one. */
export function setKey(node: ProxyNode, key: PathKey, value: unknown): void {
  setOwn(node, key, value);
  if (node.mirror) setOwn(node.mirror, key, value);
}

/** Undoes writes, the last first. Gives the same records in the order in which they were undone. */
export function undo(writes: readonly WriteRecord[]): WriteRecord[] {
  const reversed = writes.toReversed();
  /** The objects that got a key back, each with the lowest such rank. */
  let disordered: Map<ProxyNode, number> | undefined;
  for (const write of reversed) {
    const { node, key, range } = write;
    const list = node.target as unknown[];
    if (key === WHOLE && disordered?.has(node)) reorder(disordered.get(node)!, node);
    write.after = write.before;
    if (range) write.before = list.slice(range.start, list.length - range.tail);
    else write.before = key === WHOLE ? contentsOf(node) : ownValue(node, key);
    write.undone = !write.undone;
    carryOut(write);
    if (write.undone && typeof write.rank === 'number') {
      (disordered ??= new Map()).set(node, Math.min(write.rank, disordered.get(node) ?? Infinity));
    }
  }
  disordered?.forEach(reorder);
  return reversed;
}

/** Adds every key from rank `lowest` on again, in order. */
function reorder(lowest: number, node: ProxyNode): void {
  const ranked = orderedKeys(node.target).map((key) => ({ key, rank: node.ranks?.get(key) ?? nextRank }));
  for (const { key } of ranked.filter(({ rank }) => rank >= lowest).sort((a, b) => a.rank - b.rank)) {
    const value = ownValue(node, key);
    setKey(node, key, MISSING);
    setKey(node, key, value);
  }
}

/** Cuts a write of a whole typed array down to the stretch that differs, so that a mark holds no more than that. */
export function narrow(write: WriteRecord): void {
  const [before, after] = [write.before as unknown[], write.node.target as unknown[]];
  let [start, end] = [0, after.length];
  while (start < end && Object.is(before[start], after[start])) start++;
  while (start < end && Object.is(before[end - 1], after[end - 1])) end--;
  write.before = before.slice(start, end);
  write.range = { start, tail: after.length - end };
}
