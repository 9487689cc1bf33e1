import { idOf, sameEntity } from '../values/entity.ts';
import { identical } from '../values/equal.ts';
import { isObject } from '../values/kind.ts';
import { childAt, MISSING, type Path } from '../values/path.ts';
import { keyIn } from '../values/reach.ts';

/** Which of `candidates` is the object `element` from before it moved, or -1: an equal one, else one with its `id`. */
function findElement(candidates: readonly unknown[], element: unknown, likely: number): number {
  if (!isObject(element)) return -1;
  for (const same of [identical, sameEntity]) {
    const index = same(element, candidates[likely]) ? likely : candidates.findIndex((each) => same(element, each));
    if (index >= 0) return index;
  }
  return -1;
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
      else if (idOf(element) !== undefined) return undefined;
    }
    [before, after] = [childAt(before, keyIn(before, origin[depth])), element];
  }
  return origin;
}
