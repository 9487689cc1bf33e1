import { formatValue } from '../values/format.ts';
import { isObject, kindOf } from '../values/kind.ts';
import { expandPath } from '../values/parse-path.ts';
import { ANY_KEY, entriesOf, fieldKey, formatPath, MISSING, sizeOf, valueAt, type Path } from '../values/path.ts';
import { didYouMean } from '../values/suggest.ts';

/** A typed path with its keys as changes hold them. In an object `["7"]` is `[7]`, and `[-1]` is `["-1"]`. */
export function resolvePath(state: unknown, path: Path): Path {
  let parent = state;
  return path.map((key) => {
    const named = ['object', 'instance'].includes(kindOf(parent)) || Array.isArray(parent);
    const held = named && key !== ANY_KEY && !isObject(key) ? fieldKey(String(key)) : key;
    parent = valueAt(parent, [held]);
    return held;
  });
}

/** The value at a path, or `MISSING`. With `[*]` in the path, it is the list of all the values that it stands for. */
export function lookUp(root: unknown, path: Path): unknown {
  if (!path.includes(ANY_KEY)) return valueAt(root, path);
  const values = expandPath(root, path).map((each) => valueAt(root, each));
  return values.length > 0 ? values : MISSING;
}

/** Says where a path leaves the state, and what is there instead. */
export function explainMissing(state: unknown, path: Path): string {
  let depth = 0;
  while (depth < path.length - 1 && lookUp(state, path.slice(0, depth + 1)) !== MISSING) depth++;
  const place = expandPath(state, path.slice(0, depth))[0] ?? [];
  const parent = valueAt(state, place);
  const name = formatPath(place) || 'the state';
  const kind = kindOf(parent);
  if (kind === 'atom' || kind === 'date') return `${name} is ${formatValue(parent)}.`;
  if (kind === 'array' || kind === 'typed') return `${name} is a list of length ${sizeOf(parent)}.`;
  const keys = Array.from(entriesOf(parent), ([key]) => key);
  const names = keys.filter((key) => typeof key === 'string');
  return `${name} has the keys ${formatValue(keys)}.${didYouMean(String(path[depth]), names)}`;
}
