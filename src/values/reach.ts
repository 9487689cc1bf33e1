// Following a path that a user typed, which may hold `[*]` and may spell a key in more than one way.
import { isObject } from './kind.ts';
import { ANY_KEY, entriesOf, fieldKey, MISSING, valueAt, type Path, type PathKey } from './path.ts';

/** One place that a path stands for. Where `value` is `MISSING`, the path ends at the first key that is not there. */
export interface Reached {
  path: Path;
  value: unknown;
  parent: unknown;
}

/** A key as the name of a field or an index, where JavaScript takes `["7"]` for `[7]`, and `[-1]` for `["-1"]`. */
export function asField(key: PathKey): PathKey {
  return key === ANY_KEY || isObject(key) ? key : fieldKey(String(key));
}

/** A key as `parent` holds it. Only a Map or a Set tells `"7"` from `7`. */
export function keyIn(parent: unknown, key: PathKey): PathKey {
  return parent instanceof Map || parent instanceof Set || !isObject(parent) ? key : asField(key);
}

/** Every place that a path stands for, with each `[*]` filled in, including those that are not there. */
export function reach(root: unknown, query: Path): Reached[] {
  let reached: Reached[] = [{ path: [], value: root, parent: undefined }];
  for (const typed of query) {
    reached = reached.flatMap((place) => {
      const { path, value: parent } = place;
      if (parent === MISSING) return [place];
      const key = keyIn(parent, typed);
      const children = key === ANY_KEY ? [...entriesOf(parent)] : [[key, valueAt(parent, [key])]];
      return children.map(([name, value]) => ({ path: [...path, name], value, parent }));
    });
  }
  return reached;
}

/** The places that are there. */
export function placesAt(root: unknown, query: Path): Reached[] {
  return reach(root, query).filter(({ value }) => value !== MISSING);
}

/** The value at a path, or `MISSING`. With `[*]` in the path, it is the list of all the values that it stands for. */
export function lookUp(root: unknown, query: Path): unknown {
  if (!query.includes(ANY_KEY)) return query.reduce((parent, key) => valueAt(parent, [keyIn(parent, key)]), root);
  const values = placesAt(root, query).map(({ value }) => value);
  return values.length > 0 ? values : MISSING;
}
