import type { Change } from '../values/change.ts';
import { identical } from '../values/equal.ts';
import { isObject } from '../values/kind.ts';
import { childAt, MISSING, type Path } from '../values/path.ts';
import { keyIn } from '../values/reach.ts';

/**
 * Which of `candidates` is `element` from before it moved, or -1: an equal one, else one with its `id`.
 * Atoms have no identity, so they are never found.
 */
function findElement(candidates: readonly unknown[], element: unknown, likely = -1): number {
  if (!isObject(element)) return -1;
  if (identical(candidates[likely], element)) return likely;
  const twin = candidates.findIndex((candidate) => identical(candidate, element));
  const id = childAt(element, 'id');
  if (twin >= 0 || id === MISSING) return twin;
  const hasId = (candidate: unknown): boolean => Object.is(childAt(candidate, 'id'), id);
  return hasId(candidates[likely]) ? likely : candidates.findIndex(hasId);
}

/** The index among one effect's changes of the `remove` that makes this `insert` a move within its array, or -1. */
export function findMove(changes: readonly Change[], insert: Change): number {
  const array = insert.path.slice(0, -1);
  const removed = changes.map(({ op, path, before }) =>
    op === 'remove' && identical(path.slice(0, -1), array) ? before : undefined,
  );
  return findElement(removed, insert.after);
}

/** Where the value at `path` in `after` stood in the value that `after` replaced; `undefined` if it is new. */
export function originOf(before: unknown, after: unknown, path: Path): Path | undefined {
  const origin = [...path];
  for (const [depth, typed] of path.entries()) {
    const key = keyIn(after, typed);
    const element = childAt(after, key);
    if (Array.isArray(before) && Array.isArray(after) && element !== MISSING) {
      const index = findElement(before, element, key as number);
      if (index >= 0) origin[depth] = index;
      else if (childAt(element, 'id') !== MISSING) return undefined;
    }
    [before, after] = [childAt(before, keyIn(before, origin[depth])), element];
  }
  return origin;
}
