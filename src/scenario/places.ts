import { formatValue } from '../values/format.ts';
import { isObject, kindOf } from '../values/kind.ts';
import { keyNames } from '../match/match.ts';
import { ANY_KEY, entriesOf, formatPath, sizeOf, type Path } from '../values/path.ts';
import { reach, type Reached } from '../values/reach.ts';
import { nearestName } from '../values/suggest.ts';

/** Follows a check's path, in which an object stands for `[*]`. */
export function reachChecked(root: unknown, path: Path): Reached[] {
  const query = path.map((key) => (isObject(key) ? ANY_KEY : key));
  return reach(root, query);
}

/** Says that a path leads nowhere, and what is there instead. */
export function noSuchPath(what: string, place: Reached): string {
  const { path, parent } = place;
  const lead = `The ${what} has no ${formatPath(path)}.`;
  const above = formatPath(path.slice(0, -1)) || `The ${what}`;
  const hint = spellingHint(place);
  if (hint) return lead + hint;
  if (isList(parent)) return `${lead} ${above} has a length of ${sizeOf(parent)}.`;
  const keys = Array.from(entriesOf(parent), ([name]) => name);
  return `${lead} ${above} ${keys.length > 0 ? `has the keys ${formatValue(keys, 160)}` : `is ${formatValue(parent)}`}.`;
}

/** A sentence that names the path which was probably meant, if one is spelt nearly like this missing one. */
export function spellingHint({ path, parent }: Reached): string | undefined {
  const key = path.at(-1);
  const sizeKey = parent instanceof Map || parent instanceof Set ? ['size'] : [];
  const meant =
    typeof key === 'string' && nearestName(key, isList(parent) ? ['length'] : [...keyNames(parent), ...sizeKey]);
  return meant && meant !== key ? ` Did you mean "${formatPath([...path.slice(0, -1), meant])}"?` : undefined;
}

const isList = (value: unknown): boolean => ['array', 'typed'].includes(kindOf(value));
