// One way to read and write each kind of container. Nothing here is journalled.
import { hasFields, setField, type Fields, type Kind } from '../../values/kind.ts';
import { MISSING, type PathKey } from '../../values/path.ts';
import { HOLE } from './keys.ts';

export interface Container {
  readonly kind: Kind;
  readonly target: object;
}

// How many arguments a call can safely be given.
const MOST_ARGUMENTS = 10_000;

/** What a key holds, or `MISSING` or `HOLE`. Unlike a path, it finds a key that is an object by identity alone. */
export function ownValue({ kind, target }: Container, key: PathKey): unknown {
  if (hasFields(kind)) return Object.hasOwn(target, key as string) ? (target as Fields)[key as string] : MISSING;
  if (kind === 'array' || kind === 'typed') {
    const list = target as unknown[];
    if (!((key as number) < list.length)) return MISSING;
    return list[key as number] ?? ((key as number) in list ? list[key as number] : HOLE);
  }
  if (!(target as Set<unknown>).has(key)) return MISSING;
  return kind === 'map' ? (target as Map<unknown, unknown>).get(key) : key;
}

/** The inverse of `ownValue`. In an array, `MISSING` drops the index and all after it. */
export function setOwn({ kind, target }: Container, key: PathKey, value: unknown): void {
  if (hasFields(kind)) {
    if (value === MISSING) delete (target as Fields)[key as string];
    else setField(target, key as string, value);
  } else if (kind === 'array' || kind === 'typed') {
    const list = target as unknown[];
    if (value === MISSING) list.length = key as number;
    else list[key as number] = value;
    if (value === HOLE) delete list[key as number];
  } else {
    // Called by way of the built-in prototype, as the target may be a mirror with guarded methods.
    if (value === MISSING) (kind === 'map' ? Map : Set).prototype.delete.call(target, key);
    else if (kind === 'map') Map.prototype.set.call(target, key, value);
    else Set.prototype.add.call(target, key);
  }
}

/** Puts `items`, holes and all, in place of what stands between `start` and the last `tail` elements. */
export function replaceRange(list: unknown[], start: number, tail: number, items: readonly unknown[]): void {
  let extra = items.length - (list.length - start - tail);
  if (extra < 0) list.splice(start, -extra);
  for (; extra > 0 && tail > 0; extra -= MOST_ARGUMENTS) {
    list.splice(start, 0, ...items.slice(0, Math.min(extra, MOST_ARGUMENTS)));
  }
  for (let i = 0; i < items.length; i++) {
    list[start + i] = items[i];
    if (items[i] === undefined && !(i in items)) delete list[start + i];
  }
}

/** One level of a container as a list: its elements, its members, its time, or each key followed by its value. */
export function contentsOf({ kind, target }: Container): unknown[] {
  if (kind === 'array' || kind === 'typed') return (target as unknown[]).slice();
  if (kind === 'set') return [...(target as Set<unknown>)];
  if (kind === 'date') return [+target];
  const contents: unknown[] = [];
  if (kind === 'map') for (const [key, value] of target as Map<unknown, unknown>) contents.push(key, value);
  else for (const key of Object.keys(target)) contents.push(key, (target as Fields)[key]);
  return contents;
}

export function sameContents(a: readonly unknown[], b: readonly unknown[]): boolean {
  for (let i = 0; i < a.length; i++)
    if (!Object.is(a[i], b[i]) || (a[i] === undefined && i in a !== i in b)) return false;
  return a.length === b.length;
}

/** The inverse of `contentsOf`. */
export function refill(container: Container, contents: readonly unknown[]): void {
  const { kind, target } = container;
  if (kind === 'array' || kind === 'typed') return replaceRange(target as unknown[], 0, 0, contents);
  if (kind === 'date') return void Date.prototype.setTime.call(target, contents[0] as number);
  if (hasFields(kind)) {
    // Deleting a field makes an object slow to use, so those that are in place stay.
    let moved = false;
    Object.keys(target).forEach((key, i) => (moved ||= key !== contents[2 * i]) && Reflect.deleteProperty(target, key));
  } else (kind === 'map' ? Map : Set).prototype.clear.call(target);
  for (let i = 0; i < contents.length; i++) setOwn(container, contents[i], contents[kind === 'set' ? i : ++i]);
}
