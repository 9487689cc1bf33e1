import type { Change } from '../values/change.ts';
import { isObject, kindOf } from '../values/kind.ts';
import { ANY_KEY, isIndex, sizeOf, type Path, type PathKey } from '../values/path.ts';
import { Column } from './column.ts';

export const INSERT = 1;
export const REMOVE = 2;
export const IN_ARRAY = 4;
export const IN_COLLECTION = 8;
export const UNDONE = 16;
/** A `set` of one atom over another, which cannot touch any deeper path. */
const ATOMS = 32;
/** A `set` whose new value is exactly its `amount`. */
export const NUMBER = 64;

// Keys are held as numbers: an index as itself, and any other key as a negative id.
const ANY = -1;
const OBJECT_KEY = -2;
const LENGTH = -3;
const SIZE = -4;

/**
 * How a change stands to a path: it is `at` it, `under` it or `above` it; it adds to or takes from the container whose
 * `size` the path is; or it may `shift` the array element that the path goes through.
 */
export type Relation = 'at' | 'under' | 'above' | 'size' | 'shift' | 'none';

/** A value as a plot shows it: a number as itself, a boolean as 0 or 1, a list or collection as its size. */
export function amountOf(value: unknown): number {
  if (typeof value === 'number') return value;
  if (typeof value === 'boolean' || typeof value === 'bigint') return Number(value);
  return ['array', 'typed', 'map', 'set'].includes(kindOf(value)) ? sizeOf(value) : NaN;
}

/** The path of every change in a history, numbered from 0 and packed so that millions are scanned in milliseconds. */
export class ChangeLog {
  flags = new Column();
  /** For a `set`, the amount of its new value; otherwise that of its container, afterwards. */
  amounts = new Column();
  private starts = new Column(0);
  private keys = new Column();
  /** The key whose id is `-1 - index`. A prefix shares this and `ids`, which only grow. */
  private named: PathKey[] = [ANY_KEY, {}, 'length', 'size'];
  private ids = new Map(this.named.map((key, index) => [key, -1 - index]));

  get length(): number {
    return this.flags.length;
  }

  /** `parent` is the container that the change has just been applied to. */
  add({ op, path, before, after }: Change, parent: unknown, undone: boolean): void {
    for (const key of path) this.keys.push(this.idOf(key));
    this.starts.push(this.keys.length);
    let flags = undone ? UNDONE : 0;
    if (op !== 'set') {
      flags |= op === 'insert' ? INSERT : REMOVE;
      flags |= Array.isArray(parent) ? IN_ARRAY : parent instanceof Map || parent instanceof Set ? IN_COLLECTION : 0;
    } else flags |= (isObject(before) || isObject(after) ? 0 : ATOMS) | (typeof after === 'number' ? NUMBER : 0);
    this.flags.push(flags);
    this.amounts.push(amountOf(op === 'set' ? after : parent));
  }

  prefix(length: number): ChangeLog {
    const log = new ChangeLog();
    log.flags = this.flags.prefix(length);
    log.amounts = this.amounts.prefix(length);
    log.starts = this.starts.prefix(length + 1);
    log.keys = this.keys.prefix(this.starts.at(length));
    log.named = this.named;
    log.ids = this.ids;
    return log;
  }

  /** A `set` of a number is known well enough to be applied without reading its step. */
  numberSet(change: number): Change | undefined {
    if (!(this.flags.at(change) & NUMBER)) return undefined;
    const path: PathKey[] = [];
    for (let i = this.starts.at(change), end = this.starts.at(change + 1); i < end; i++) {
      const id = this.keys.at(i);
      path.push(id < 0 ? this.named[-1 - id] : id);
    }
    return { op: 'set', path, after: this.amounts.at(change) };
  }

  keysOf(path: Path): Int32Array {
    return Int32Array.from(path, (key) => (isObject(key) ? OBJECT_KEY : this.idOf(key)));
  }

  depth(change: number): number {
    return this.starts.at(change + 1) - this.starts.at(change);
  }

  lastKey(change: number): number {
    return this.keys.at(this.starts.at(change + 1) - 1);
  }

  /** How many keys the change's path and `query` have in common, from the start. */
  shared(change: number, query: Int32Array): number {
    const start = this.starts.at(change);
    const most = Math.min(this.starts.at(change + 1) - start, query.length);
    let count = 0;
    while (count < most && (query[count] === this.keys.at(start + count) || query[count] === ANY)) count++;
    return count;
  }

  relation(change: number, query: Int32Array): Relation {
    const shared = this.shared(change, query);
    const depth = this.depth(change);
    if (shared === query.length) return shared === depth ? 'at' : 'under';
    if (shared < depth - 1) return 'none';
    const flags = this.flags.at(change);
    if (shared === depth) return flags & ATOMS ? 'none' : 'above';
    const sizeKey = flags & IN_ARRAY ? LENGTH : flags & IN_COLLECTION ? SIZE : undefined;
    if (query[shared] === sizeKey) return depth === query.length ? 'size' : 'none';
    return flags & IN_ARRAY && query[shared]! >= 0 ? 'shift' : 'none';
  }

  /** The first change from `from` towards `end` that has any relation to `query`, or else `end`. */
  seek(from: number, end: number, query: Int32Array): number {
    const direction = from < end ? 1 : -1;
    let change = from;
    while (change !== end && this.relation(change, query) === 'none') change += direction;
    return change;
  }

  private idOf(key: PathKey): number {
    if (typeof key === 'number' && isIndex(key, 2 ** 31)) return key;
    let id = this.ids.get(key);
    if (id === undefined) this.ids.set(key, (id = -this.named.push(key)));
    return id;
  }
}
