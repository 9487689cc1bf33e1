import type { Change } from '../values/change.ts';
import { isObject, kindOf } from '../values/kind.ts';
import { ANY_KEY, isIndex, sizeOf, type Path, type PathKey } from '../values/path.ts';
import { asField } from '../values/reach.ts';
import { Column } from './column.ts';
import { replaceAt, type Draft } from '../values/draft.ts';

// The bits of a change's flags. A `set` has neither of the first two.
export const INSERT = 1;
export const REMOVE = 2;
export const IN_ARRAY = 4;
export const IN_COLLECTION = 8;
/** It is no part of the state after its step: the step failed, or the state had no place for it. */
export const UNDONE = 16;
/** A `set` of one atom over another, which cannot touch any deeper path. */
const ATOMS = 32;
/** A `set` whose new value is exactly its `amount`. */
export const NUMBER = 64;
/** A `set` whose new value is a boolean, which its `amount` tells. */
const BOOLEAN = 128;
/** Its Map or Set has a key named `size`, so a path that ends in `size` stands for that entry and not for the count. */
const SIZE_HIDDEN = 256;
/** A change that can be applied without reading its step, which halves the time of a jump in a million effects. */
export const LOGGED = NUMBER | BOOLEAN;

// Keys are held as numbers: an index as itself, and any other key as a negative id.
const ANY = -1;
const OBJECT_KEY = -2;
const LENGTH = -3;
const SIZE = -4;

/**
 * How a change bears on a path. For `foes[1].hp`, a change to that path is `at` it, one to `foes[1].hp.max` is `under`
 * it, and one that replaces `foes[1]` is `above` it. Removing `foes[0]` may `shift` it, and is `size` to `foes.length`.
 */
export type Relation = 'at' | 'under' | 'above' | 'size' | 'shift' | 'none';

/** A path to look for, with its keys as the log numbers them. */
export interface LogPath {
  /** Each key as it was typed, which is how a Map or Set holds it. */
  typed: Int32Array;
  /** Each key as an object or array holds it, where `"7"` is `7`. It is `typed` itself where none differs. */
  fields: Int32Array;
}

/** A value as a plot shows it: a number as itself, a boolean as 0 or 1, a list or collection as its size. */
export function amountOf(value: unknown): number {
  if (typeof value === 'number') return value;
  if (typeof value === 'boolean' || typeof value === 'bigint') return Number(value);
  return ['array', 'typed', 'map', 'set'].includes(kindOf(value)) ? sizeOf(value) : NaN;
}

/** How many of a path's first keys are hashed, each to four bits. 0 stands for any key. */
const HASHED = 4;
const hashOf = (id: number, depth: number): number => (depth < HASHED ? (1 + (Math.abs(id) % 15)) << (4 * depth) : 0);

function hashesOf({ typed, fields }: LogPath): number {
  let hashes = 0;
  // A key that has two spellings may be logged as either.
  for (let i = 0; i < typed.length; i++) if (typed[i] !== ANY && typed[i] === fields[i]) hashes |= hashOf(typed[i]!, i);
  return hashes;
}

/** The lowest bit of each group of four that is not 0. */
function nonZero(hashes: number): number {
  const pairs = hashes | (hashes >> 1);
  return (pairs | (pairs >> 2)) & 0x1111;
}

/** The path of every change in a history, numbered from 0 and packed so that millions are scanned in milliseconds. */
export class ChangeLog {
  flags = new Column();
  /** For a `set`, the amount of its new value; otherwise that of its container, afterwards. */
  amounts = new Column();
  /** The keys of all paths stand one after another in `keys`. This is where each path starts. */
  private starts = new Column(0);
  private keys = new Column();
  /** The `collectionKeys` of each change: see `Draft`. */
  private collectionKeys = new Column();
  /**
   * A hash of each of a path's first keys, which lets `seek` pass most changes by without reading their paths.
   * The key of an `insert` or `remove` is left out, since that change can shift its neighbours too.
   */
  private prefixHashes = new Column();
  /** The key whose id is `-1 - index`. A fork shares this and `ids`, which only grow. */
  private named: PathKey[] = [ANY_KEY, {}, 'length', 'size'];
  private ids = new Map(this.named.map((key, index) => [key, -1 - index]));

  get length(): number {
    return this.flags.length;
  }

  /** `parent` is the container that the change has just been applied to. */
  add({ op, path, before, after }: Change, parent: unknown, collectionKeys: number, undone: boolean): void {
    let hashes = 0;
    for (let i = 0; i < path.length; i++) {
      const id = this.idOf(path[i]);
      this.keys.push(id);
      if (op === 'set' || i < path.length - 1) hashes |= hashOf(id, i);
    }
    this.prefixHashes.push(hashes);
    this.collectionKeys.push(collectionKeys);
    this.starts.push(this.keys.length);
    let flags = undone ? UNDONE : 0;
    if (op !== 'set') {
      flags |= op === 'insert' ? INSERT : REMOVE;
      if (Array.isArray(parent)) flags |= IN_ARRAY;
      else if (parent instanceof Map || parent instanceof Set)
        flags |= IN_COLLECTION | (parent.has('size') ? SIZE_HIDDEN : 0);
    } else {
      flags |= isObject(before) || isObject(after) ? 0 : ATOMS;
      flags |= typeof after === 'number' ? NUMBER : typeof after === 'boolean' ? BOOLEAN : 0;
    }
    this.flags.push(flags);
    this.amounts.push(amountOf(op === 'set' ? after : parent));
  }

  prefix(length: number): ChangeLog {
    const log = new ChangeLog();
    log.flags = this.flags.prefix(length);
    log.amounts = this.amounts.prefix(length);
    log.collectionKeys = this.collectionKeys.prefix(length);
    log.prefixHashes = this.prefixHashes.prefix(length);
    log.starts = this.starts.prefix(length + 1);
    log.keys = this.keys.prefix(this.starts.at(length));
    log.named = this.named;
    log.ids = this.ids;
    return log;
  }

  /** Applies a `LOGGED` change. */
  replay(change: number, draft: Draft): void {
    const last = this.starts.at(change + 1) - 1;
    let parent = draft.top();
    for (let i = this.starts.at(change); i < last; i++) parent = draft.enter(parent, this.keyAt(i));
    const amount = this.amounts.at(change);
    replaceAt(parent, this.keyAt(last), this.flags.at(change) & BOOLEAN ? amount === 1 : amount);
  }

  keysOf(path: Path): LogPath {
    const ids = (keys: Path): Int32Array =>
      Int32Array.from(keys, (key) => (isObject(key) ? OBJECT_KEY : this.idOf(key)));
    const typed = ids(path);
    return { typed, fields: path.every((key) => asField(key) === key) ? typed : ids(path.map(asField)) };
  }

  depth(change: number): number {
    return this.starts.at(change + 1) - this.starts.at(change);
  }

  lastKey(change: number): number {
    return this.keys.at(this.starts.at(change + 1) - 1);
  }

  /** How many keys the change's path and `query` have in common, from the start. */
  shared(change: number, { typed, fields }: LogPath): number {
    const start = this.starts.at(change);
    const most = Math.min(this.starts.at(change + 1) - start, typed.length);
    let count = 0;
    for (; count < most; count++) {
      const key = this.keys.at(start + count);
      if (key === typed[count] || typed[count] === ANY) continue;
      if (key !== fields[count] || (count < 31 && this.collectionKeys.at(change) & (1 << count))) break;
    }
    return count;
  }

  relation(change: number, path: LogPath): Relation {
    const query = path.fields;
    const shared = this.shared(change, path);
    const depth = this.depth(change);
    if (shared === query.length) return shared === depth ? 'at' : 'under';
    if (shared < depth - 1) return 'none';
    const flags = this.flags.at(change);
    if (shared === depth) return flags & ATOMS ? 'none' : 'above';
    const sizeKey = flags & IN_ARRAY ? LENGTH : flags & IN_COLLECTION ? SIZE : undefined;
    if (query[shared] === sizeKey) return depth === query.length && !(flags & SIZE_HIDDEN) ? 'size' : 'none';
    return flags & IN_ARRAY && query[shared]! >= 0 ? 'shift' : 'none';
  }

  /** The first change from `from` towards `end` that has any relation to `query`, or else `end`. */
  seek(from: number, end: number, query: LogPath): number {
    const direction = from < end ? 1 : -1;
    const wanted = hashesOf(query);
    const known = nonZero(wanted);
    let change = from;
    for (; change !== end; change += direction) {
      const hashes = this.prefixHashes.at(change);
      const differs = nonZero(hashes ^ wanted) & nonZero(hashes) & known;
      if (!differs && this.relation(change, query) !== 'none') break;
    }
    return change;
  }

  private keyAt(index: number): PathKey {
    const id = this.keys.at(index);
    return id < 0 ? this.named[-1 - id] : id;
  }

  private idOf(key: PathKey): number {
    if (typeof key === 'number' && isIndex(key, 2 ** 31)) return key;
    let id = this.ids.get(key);
    if (id === undefined) this.ids.set(key, (id = -this.named.push(key)));
    return id;
  }
}
