import { formatValue } from '../values/format.ts';
import { isObject, kindOf } from '../values/kind.ts';
import { keyNames } from '../match/match.ts';
import { entriesOf, formatPath, MISSING, sizeOf, valueAt, type Path } from '../values/path.ts';
import { nearestName } from '../values/suggest.ts';

/** One place that a path stands for. Where `value` is `MISSING`, the path ends at the first key that is not there. */
export interface Reached {
  path: Path;
  value: unknown;
  parent: unknown;
}

/** Follows a check's path, in which an object stands for `[*]`. Unlike a query, it passes over nothing in silence. */
export function reach(root: unknown, query: Path): Reached[] {
  let reached: Reached[] = [{ path: [], value: root, parent: undefined }];
  for (const key of query) {
    reached = reached.flatMap((place) => {
      const { path, value: parent } = place;
      if (parent === MISSING) return [place];
      const children = isObject(key) ? [...entriesOf(parent)] : [[key, valueAt(parent, [key])]];
      return children.map(([name, value]) => ({ path: [...path, name], value, parent }));
    });
  }
  return reached;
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
