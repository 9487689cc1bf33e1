import { isObject } from '../values/kind.ts';
import { describeHolder, spellingHint } from '../values/missing-path.ts';
import { ANY_KEY, formatPath, type Path } from '../values/path.ts';
import { reach, type Reached } from '../values/reach.ts';

/** Follows a check's path, in which an object stands for `[*]`. */
export function reachChecked(root: unknown, path: Path): Reached[] {
  const query = path.map((key) => (isObject(key) ? ANY_KEY : key));
  return reach(root, query);
}

/** Says that a path leads nowhere, and what is there instead. */
export function noSuchPath(what: string, place: Reached): string {
  const detail = spellingHint(place) ?? ` ${describeHolder(place, `The ${what}`)}`;
  return `The ${what} has no ${formatPath(place.path)}.${detail}`;
}
