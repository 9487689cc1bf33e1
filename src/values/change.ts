import { clone } from './clone.ts';
import { hasFields, isAtom, kindOf, setField, ValueError, type Fields } from './kind.ts';
import { childAt, fieldKey, formatPath, isIndex, MISSING, type Path, type PathKey } from './path.ts';

/** One measured difference. Changes apply in order: each path is as the changes before it left things. */
export interface Change {
  op: 'set' | 'insert' | 'remove';
  path: Path;
  before?: unknown;
  after?: unknown;
  /**
   * Where an inserted or removed key stands among the keys of a Map or Set, or among an object's fields that are
   * not named like indexes. Without it, the key is the last.
   */
  at?: number;
}

/** What `tryChange` gives where the state has no place for a change, such as an index past the end of its list. */
export const NO_PLACE = Symbol('no place');

/** The change that undoes `change`. */
export function invertChange({ op, path, before, after, at }: Change): Change {
  if (op === 'set') return { op, path, before: after, after: before };
  const inverse: Change =
    op === 'insert' ? { op: 'remove', path, before: after } : { op: 'insert', path, after: before };
  if (at !== undefined) inverse.at = at;
  return inverse;
}

/** Applies changes in place, storing copies of their values. Throws a `ValueError` at one that does not fit. */
export function applyChanges(root: unknown, changes: readonly Change[]): void {
  for (const change of changes) applyChange(root, change);
}

/** Undoes, in place, what `applyChanges` did. */
export function revertChanges(root: unknown, changes: readonly Change[]): void {
  for (let i = changes.length - 1; i >= 0; i--) applyChange(root, invertChange(changes[i]!));
}

/** Throws a `ValueError` if the state has no place for the change. */
export function applyChange(root: unknown, change: Change): void {
  if (tryChange(root, change) === NO_PLACE) throw new ValueError(noPlaceFor(change));
}

export function noPlaceFor({ op, path }: Change): string {
  return `cannot ${op} ${formatPath(path) || 'the whole state'}: the state has no such place`;
}

/** Gives what stood at the path before, or `MISSING`. If it gives `NO_PLACE`, it has written nothing. */
export function tryChange(root: unknown, change: Change): unknown {
  const { path } = change;
  let parent = root;
  for (let i = 0; i < path.length - 1; i++) parent = childAt(parent, path[i]);
  return tryChangeIn(parent, change);
}

/** The same, given what stands at all but the last key of the path. */
export function tryChangeIn(parent: unknown, { op, path, after, at }: Change): unknown {
  const key = path[path.length - 1];
  if (path.length === 0 || !hasPlace(parent, op, key, after)) return NO_PLACE;
  const replaced = op === 'insert' ? MISSING : childAt(parent, key);
  const value = isAtom(after) ? after : clone(after);
  if (Array.isArray(parent) && op !== 'set') {
    if (op === 'remove') parent.splice(key as number, 1);
    else if (key === parent.length) parent.push(value);
    else parent.splice(key as number, 0, value);
  } else if (op === 'remove') removeKey(parent as object, key);
  else if (op === 'insert' && at !== undefined) insertKeys(parent as object, [{ key, value, at }]);
  else putKey(parent as object, key, value);
  return replaced;
}

function hasPlace(parent: unknown, op: Change['op'], key: PathKey, after: unknown): boolean {
  const kind = kindOf(parent);
  if (kind === 'array') return isIndex(key, (parent as unknown[]).length + (op === 'insert' ? 1 : 0));
  const child = childAt(parent, key);
  if (kind === 'typed') return op === 'set' && typeof child === typeof after;
  if (op !== 'insert') return child !== MISSING;
  const keyed = hasFields(kind) ? typeof key === 'string' || typeof key === 'number' : false;
  return child === MISSING && (keyed || kind === 'map' || kind === 'set');
}

export function putKey(parent: object, key: PathKey, value: unknown): void {
  if (parent instanceof Map) parent.set(key, value);
  else if (parent instanceof Set) parent.add(key);
  else setField(parent, key as string, value);
}

function removeKey(parent: object, key: PathKey): void {
  if (parent instanceof Map || parent instanceof Set) parent.delete(key);
  else delete (parent as Fields)[key as string];
}

/** The keys whose order the parent remembers: an object sorts those named like indexes by itself. */
export function orderedKeys(parent: object): PathKey[] {
  if (parent instanceof Map || parent instanceof Set) return [...parent.keys()];
  return Object.keys(parent).filter((name) => fieldKey(name) === name);
}

/** Puts new keys at their positions, given in ascending order, by adding again every key that comes after them. */
function insertKeys(parent: object, entries: readonly { key: PathKey; value: unknown; at: number }[]): void {
  const keys = orderedKeys(parent);
  let next = entries[0]?.at ?? keys.length;
  const moveUpTo = (end: number): void => {
    for (; next < Math.min(end, keys.length); next++) {
      const value = childAt(parent, keys[next]);
      removeKey(parent, keys[next]);
      putKey(parent, keys[next], value);
    }
  };
  entries.forEach(({ key, value, at }, inserted) => {
    moveUpTo(at - inserted);
    putKey(parent, key, value);
  });
  moveUpTo(keys.length);
}
