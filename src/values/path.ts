import { equal } from './equal.ts';
import { formatValue, isIdentifier } from './format.ts';
import { hasFields, isObject, kindOf, type Fields } from './kind.ts';

/**
 * An index, a field's name, a Map's key or a Set's member. A field named like an index is held as a number.
 * In a change it is always an atom: a Map or Set that is keyed by objects changes as a whole.
 */
export type PathKey = unknown;
export type Path = readonly PathKey[];

/** The `[*]` of a query path. */
export const ANY_KEY = Symbol('*');

/** What `childAt` and `valueAt` give where there is nothing, as `undefined` is a value like any other. */
export const MISSING = Symbol('missing');

/** A field's name as a path holds it. */
export function fieldKey(name: string): string | number {
  const first = name.charCodeAt(0);
  if (!(first >= 48 && first <= 57)) return name;
  const index = Number(name) >>> 0;
  return String(index) === name && index < 2 ** 32 - 1 ? index : name;
}

/** A path as JavaScript would write it: `enemies[3].hp`, `stock["iron bar"]`. The root is the empty string. */
export function formatPath(path: Path): string {
  let text = '';
  for (const key of path) {
    if (typeof key === 'string' && isIdentifier(key)) text += text ? `.${key}` : key;
    else text += `[${key === ANY_KEY ? '*' : typeof key === 'number' ? key : formatValue(key, Infinity)}]`;
  }
  return text;
}

/** The path of the container that holds the value at `path`, as text. */
export const holderOf = (path: Path): string => formatPath(path.slice(0, -1));

/** One level of a path. It never follows a prototype. */
export function childAt(parent: unknown, key: PathKey): unknown {
  switch (kindOf(parent)) {
    case 'object':
    case 'instance': {
      const own = (typeof key === 'string' || typeof key === 'number') && Object.hasOwn(parent as Fields, key);
      return own ? (parent as Fields)[key] : MISSING;
    }
    case 'array':
    case 'typed':
      return isIndex(key, (parent as unknown[]).length) ? (parent as unknown[])[key] : MISSING;
    case 'map':
    case 'set': {
      const collection = parent as Map<unknown, unknown> | Set<unknown>;
      if (collection.has(key)) return collection instanceof Map ? collection.get(key) : key;
      if (isObject(key)) for (const [other, item] of collection.entries()) if (equal(key, other)) return item;
      return MISSING;
    }
    default:
      return MISSING;
  }
}

export function isIndex(key: PathKey, length: number): key is number {
  return Number.isInteger(key) && (key as number) >= 0 && (key as number) < length;
}

/** The value at a path, or `MISSING`. An array has a `length`, and a Map or Set a `size`. */
export function valueAt(root: unknown, path: Path): unknown {
  let value = root;
  for (const key of path) {
    const child = childAt(value, key);
    value = child === MISSING && isSizeKey(value, key) ? sizeOf(value) : child;
  }
  return value;
}

/** Whether `key` is the `length` of an array or the `size` of a Map or Set. */
export function isSizeKey(parent: unknown, key: PathKey): boolean {
  const kind = kindOf(parent);
  return key === 'length' ? kind === 'array' || kind === 'typed' : key === 'size' && (kind === 'map' || kind === 'set');
}

/** How many children a value has. */
export function sizeOf(value: unknown): number {
  const kind = kindOf(value);
  if (kind === 'array' || kind === 'typed') return (value as unknown[]).length;
  if (kind === 'map' || kind === 'set') return (value as Set<unknown>).size;
  return hasFields(kind) ? Object.keys(value as Fields).length : 0;
}

/** A value's children in order, each with its path key. */
export function entriesOf(value: unknown): Iterable<[PathKey, unknown]> {
  const kind = kindOf(value);
  if (hasFields(kind)) {
    return Object.entries(value as Fields).map(([name, item]) => [fieldKey(name), item]);
  }
  return kind === 'atom' || kind === 'date' || kind === 'foreign' ? [] : (value as unknown[]).entries();
}
