// Words for a path that leads nowhere, the same in a question, a breakpoint, an edit and a scenario.
import { formatValue } from './format.ts';
import { isObject, kindOf } from './kind.ts';
import { entriesOf, formatPath, holderOf, MISSING, sizeOf, type Path } from './path.ts';
import { lookUp, placesAt, type Reached } from './reach.ts';
import { nearestName } from './suggest.ts';

const isList = (value: unknown): boolean => ['array', 'typed'].includes(kindOf(value));

/** Says that the state has nothing at a path, and what is there instead. */
export function noSuchPlace(state: unknown, path: Path): string {
  return `There is no ${formatPath(path)}: ${explainMissing(state, path)}`;
}

/** Says where a path leaves the state, and what is there instead. */
export function explainMissing(state: unknown, path: Path): string {
  let depth = 0;
  while (depth < path.length - 1 && lookUp(state, path.slice(0, depth + 1)) !== MISSING) depth++;
  const holder = placesAt(state, path.slice(0, depth))[0]!;
  const place = { path: [...holder.path, path[depth]], parent: holder.value };
  return describeHolder(place, 'the state') + (spellingHint(place) ?? '');
}

/** Says what the holder of a missing place has. `root` is what to call the holder of everything. */
export function describeHolder({ path, parent }: Omit<Reached, 'value'>, root: string): string {
  const name = holderOf(path) || root;
  if (isList(parent)) return `${name} is a list of length ${sizeOf(parent)}.`;
  const keys = Array.from(entriesOf(parent), ([key]) => key);
  return `${name} ${keys.length > 0 ? `has the keys ${formatValue(keys, 160)}` : `is ${formatValue(parent)}`}.`;
}

/** A sentence that names the path which was probably meant, if one is spelt nearly like this missing one. */
export function spellingHint({ path, parent }: Omit<Reached, 'value'>): string | undefined {
  const key = path.at(-1);
  const sizeKey = parent instanceof Map || parent instanceof Set ? ['size'] : [];
  const meant =
    typeof key === 'string' && nearestName(key, isList(parent) ? ['length'] : [...keyNames(parent), ...sizeKey]);
  return meant && meant !== key ? ` Did you mean "${formatPath([...path.slice(0, -1), meant])}"?` : undefined;
}

/** The keys of a value as a person would type them. */
export function keyNames(value: unknown): string[] {
  return Array.from(entriesOf(value), ([key]) => (isObject(key) ? formatValue(key) : String(key)));
}
