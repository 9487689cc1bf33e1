import { insertKeys, orderedKeys, putKey, removeKey } from '../../values/change.ts';
import { MISSING, type PathKey } from '../../values/path.ts';
import { hasFields, ownValue } from './containers.ts';
import type { Node } from './node.ts';

/** A stretch of a list that was rewritten: `removed` stood at `start`, where `count` elements stand now. */
interface Splice {
  start: number;
  removed: unknown[];
  count: number;
}

/**
 * What one effect did to one object of the state: enough to undo it and to tell what changed.
 * Every ancestor of a written object has one too, so the touches of an effect form a tree from the root.
 */
export class Touch {
  readonly node: Node;
  children: Touch[] | undefined;
  /** Each written key's value at the start, or `MISSING`. New keys are in the order in which they now stand. */
  old: Map<PathKey, unknown> | undefined;
  /** An array's length at the start, or a Date's time. */
  readonly measure: number;
  /** Keys that were there at the start and have been deleted since, with their first positions in rising order. */
  deleted: Map<PathKey, number> | undefined;
  /** In place of `old`, for a list whose elements moved. */
  splice: Splice | undefined;
  /** Whether `splice` holds the whole list, as it must while more writes may come. */
  private whole = false;
  private order: PathKey[] | undefined;

  constructor(node: Node) {
    this.node = node;
    const { kind, target } = node;
    this.measure = kind === 'array' ? (target as unknown[]).length : kind === 'date' ? (target as Date).getTime() : 0;
  }

  get written(): boolean {
    return this.old !== undefined || this.splice !== undefined || this.node.kind === 'date';
  }

  /** Call before `key`, which now holds `current`, is assigned. */
  willPut(key: PathKey, current: unknown): void {
    if (this.splice) return this.willRewrite();
    const old = (this.old ??= new Map());
    if (!old.has(key)) old.set(key, current);
    else if (current === MISSING) {
      const first: unknown = old.get(key);
      old.delete(key);
      old.set(key, first);
    }
  }

  /** Call before `key` is deleted from an object, a Map or a Set. */
  willDelete(key: PathKey, current: unknown): void {
    this.willPut(key, current);
    if (this.old!.get(key) === MISSING || (hasFields(this.node.kind) && typeof key === 'number')) return;
    this.order ??= orderedKeys(this.node.target);
    (this.deleted ??= new Map()).set(key, -1);
  }

  /** Call before a list is written in a way that may move or change any of its elements. */
  willRewrite(): void {
    if (this.whole) return;
    const removed = (this.node.target as unknown[]).slice();
    this.undo(removed);
    this.whole = true;
    this.old = undefined;
    this.splice = { start: 0, removed, count: 0 };
  }

  /** Call when the effect is over. It drops the whole-object copies, so that a long dispatch holds only what changed. */
  seal(): void {
    const { splice, deleted, order } = this;
    if (splice && this.whole) {
      const before = splice.removed;
      const after = this.node.target as unknown[];
      const shorter = Math.min(before.length, after.length);
      let start = 0;
      let kept = 0;
      while (start < shorter && Object.is(before[start], after[start])) start++;
      while (start + kept < shorter && Object.is(before[before.length - 1 - kept], after[after.length - 1 - kept]))
        kept++;
      this.splice = { start, removed: before.slice(start, before.length - kept), count: after.length - kept - start };
    }
    if (deleted && order) {
      const positions = new Map<PathKey, number>();
      // The usual lone key is found by a native search, except for NaN.
      const from = deleted.size === 1 ? Math.max(0, order.indexOf(deleted.keys().next().value)) : 0;
      for (let i = from; positions.size < deleted.size; i++) if (deleted.has(order[i])) positions.set(order[i], i);
      this.deleted = positions;
      this.order = undefined;
    }
  }

  /** Puts `target`, which is the written object or a shallow copy of it, back as it was. */
  undo(target: object): void {
    const { node, splice, old, deleted } = this;
    const list = target as unknown[];
    if (node.kind === 'date') (target as Date).setTime(this.measure);
    else if (splice) {
      const tail = node.kind === 'array' ? list.splice(splice.start).slice(splice.count) : [];
      let index = splice.start;
      for (const part of [splice.removed, tail]) for (const item of part) list[index++] = item;
    } else if (old) {
      if (node.kind === 'array') list.length = this.measure;
      for (const [key, value] of old) {
        if (value === MISSING || deleted?.has(key)) removeKey(target, key);
        else putKey(target, key, value);
      }
      if (deleted)
        insertKeys(
          target,
          [...deleted].map(([key, at]) => ({ key, value: old.get(key), at })),
        );
    }
  }

  /** Visits what the object has come to hold, or else what it has ceased to hold. */
  eachEdge(side: 'gained' | 'lost', visit: (value: unknown, holder: Node) => void): void {
    const { node, splice, old } = this;
    if (node.kind === 'typed') return;
    if (splice) {
      const { start, removed, count } = splice;
      const added = (node.target as unknown[]).slice(start, start + count);
      const { left, came, length } = slidingRun(removed, added);
      const [items, from] = side === 'lost' ? [removed, left] : [added, came];
      for (let i = 0; i < items.length; i++) if (i < from || i >= from + length) visit(items[i], node);
    } else if (old) {
      for (const [key, before] of old) {
        const value = side === 'lost' ? before : ownValue(node, key);
        if (value === MISSING) continue;
        visit(value, node);
        if (node.kind === 'map') visit(key, node);
      }
    }
  }
}

/** Elements that only slid, as in a queue that lost its head and gained a tail: where they start in each list, and how many. */
function slidingRun(before: unknown[], after: unknown[]): { left: number; came: number; length: number } {
  const left = Math.max(0, before.indexOf(after[0]));
  const came = left > 0 ? 0 : Math.max(0, after.indexOf(before[0]));
  const most = Math.min(before.length - left, after.length - came);
  let length = 0;
  while (length < most && before[left + length] === after[came + length]) length++;
  return { left, came, length };
}
