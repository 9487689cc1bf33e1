import { align, isInPlace, longestRising, type LiveObjects } from './align.ts';
import { orderedKeys, type Change } from './change.ts';
import { clone } from './clone.ts';
import { strangers } from './entity.ts';
import { identical, sharedKind } from './equal.ts';
import { hasFields, isAtom, isObject, MAX_DEPTH, refuseDepth, type Fields } from './kind.ts';
import { childAt, fieldKey, MISSING, type Path, type PathKey } from './path.ts';

// Each insert or remove in the middle of a list costs a pass over it. Past this many, one `set` is cheaper to replay.
export const MOST_SHIFTS = 1000;

/** The changes that turn `before` into `after`, order of keys included. Their values are copies. */
export function diff(before: unknown, after: unknown): Change[] {
  const differ = new Differ();
  differ.values(before, after);
  return differ.changes;
}

/** Collects changes while keeping track of the path, for callers that already know where to look. */
export class Differ {
  readonly changes: Change[] = [];
  readonly path: PathKey[] = [];
  origins: LiveObjects | undefined;

  at(key: PathKey, before: unknown, after: unknown): void {
    if (Object.is(before, after)) return;
    if (isAtom(before) && isAtom(after)) {
      return void this.changes.push({ op: 'set', path: this.#pathTo(key), before, after });
    }
    this.path.push(key);
    this.values(before, after);
    this.path.pop();
  }

  insert(key: PathKey, after: unknown, at?: number): void {
    this.#add({ op: 'insert', path: this.#pathTo(key), after: clone(after) }, at);
  }

  remove(key: PathKey, before: unknown, at?: number): void {
    this.#add({ op: 'remove', path: this.#pathTo(key), before: clone(before) }, at);
  }

  values(before: unknown, after: unknown): void {
    if (Object.is(before, after)) return;
    if (this.path.length > MAX_DEPTH) refuseDepth();
    const kind = sharedKind(before, after);
    if (kind === 'array') this.#arrays(before as unknown[], after as unknown[]);
    else if (strangers(before, after) && this.path.length > 0) this.#replace(before, after);
    else if (kind && hasFields(kind)) this.#fields(before as Fields, after as Fields);
    else if (kind === 'map' || kind === 'set') this.#keyed(before as object, after as object);
    else if (kind === 'typed') this.#typed(before as unknown[], after as unknown[]);
    else this.#replace(before, after);
  }

  #replace(before: unknown, after: unknown): void {
    if (identical(before, after)) return;
    this.changes.push({ op: 'set', path: this.path.slice(), before: clone(before), after: clone(after) });
  }

  #typed(before: unknown[], after: unknown[]): void {
    if (before.length !== after.length) return this.#replace(before, after);
    for (let i = 0; i < before.length; i++) this.at(i, before[i], after[i]);
  }

  #arrays(before: unknown[], after: unknown[]): void {
    let start = 0;
    let beforeEnd = before.length;
    let afterEnd = after.length;
    // Where elements keep their identity, an equal twin must not be taken for the one that left.
    const same = this.origins ? Object.is : identical;
    while (start < beforeEnd && start < afterEnd && same(before[start], after[start])) start++;
    while (start < beforeEnd && start < afterEnd && same(before[beforeEnd - 1], after[afterEnd - 1])) {
      beforeEnd--;
      afterEnd--;
    }
    if (start === beforeEnd && start === afterEnd) return;

    if (beforeEnd === afterEnd && isInPlace(before, after, start, afterEnd)) {
      for (let i = start; i < afterEnd; i++) this.at(i, before[i], after[i]);
      return;
    }

    const moves = align(before.slice(start, beforeEnd), after.slice(start, afterEnd), this.origins);
    const appended =
      afterEnd === after.length ? moves.length - 1 - moves.findLastIndex((move) => move !== 'insert') : 0;
    const shifts = moves.reduce((count, move) => count + (move === 'pair' ? 0 : 1), -appended);
    if (shifts > MOST_SHIFTS && this.path.length > 0) return this.#replace(before, after);
    let i = start;
    let j = start;
    for (const move of moves) {
      if (move === 'remove') this.remove(j, before[i++]);
      else if (move === 'insert') this.insert(j, after[j++]);
      else this.at(j, before[i++], after[j++]);
    }
  }

  #fields(before: Fields, after: Fields): void {
    const names = Object.keys(before);
    const newNames = Object.keys(after);
    if (names.length === newNames.length && names.every((name, i) => name === newNames[i])) {
      for (const name of names) this.at(fieldKey(name), before[name], after[name]);
      return;
    }
    for (const key of new Set([...names, ...newNames].map(fieldKey))) {
      if (typeof key === 'number') this.slot(key, childAt(before, key), childAt(after, key));
    }
    this.#keyed(before, after);
  }

  /** One key whose position needs no recording. Either side may be `MISSING`. */
  slot(key: PathKey, before: unknown, after: unknown): void {
    if (before !== MISSING && after !== MISSING) this.at(key, before, after);
    else if (before !== MISSING) this.remove(key, before);
    else if (after !== MISSING) this.insert(key, after);
  }

  #keyed(before: object, after: object): void {
    const keys = orderedKeys(before);
    const newKeys = orderedKeys(after);
    if (keys.some(isObject) || newKeys.some(isObject)) return this.#replace(before, after);
    const positions = new Map(newKeys.map((key, index) => [key, index]));
    const kept = new Set(longestRising(keys.map((key) => positions.get(key) ?? -1)).map((index) => keys[index]));
    if (keys.length - kept.size > MOST_SHIFTS && this.path.length > 0) return this.#replace(before, after);

    // Last to first, so that each position is still the one that the key had at the start.
    for (let i = keys.length - 1; i >= 0; i--)
      if (!kept.has(keys[i])) this.remove(keys[i], childAt(before, keys[i]), i);
    let keptAhead = kept.size;
    newKeys.forEach((key, index) => {
      if (!kept.has(key)) return this.insert(key, childAt(after, key), keptAhead > 0 ? index : undefined);
      keptAhead--;
      this.at(key, childAt(before, key), childAt(after, key));
    });
  }

  #add(change: Change, at: number | undefined): void {
    if (at !== undefined) change.at = at;
    this.changes.push(change);
  }

  #pathTo(key: PathKey): Path {
    const { path } = this;
    // Several times as fast as a spread, which leaves the list room to grow.
    const result = new Array<PathKey>(path.length + 1);
    for (let i = 0; i < path.length; i++) result[i] = path[i];
    result[path.length] = key;
    return result;
  }
}
