import { formatValue } from '../values/format.ts';
import { isObject, kindOf } from '../values/kind.ts';
import { keyNames } from '../match/match.ts';
import { entriesOf, formatPath, MISSING, sizeOf, valueAt, type Path } from '../values/path.ts';
import { didYouMean } from '../values/suggest.ts';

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
export function noSuchPath(what: string, { path, parent }: Reached): string {
  const lead = `The ${what} has no ${formatPath(path)}.`;
  const above = formatPath(path.slice(0, -1)) || `The ${what}`;
  const kind = kindOf(parent);
  const key = String(path.at(-1));
  const list = kind === 'array' || kind === 'typed';
  const sizeKey = list ? ['length'] : kind === 'map' || kind === 'set' ? ['size'] : [];
  const names = [...(list ? [] : keyNames(parent)), ...sizeKey];
  const meant = /"(.*)"/.exec(typeof path.at(-1) === 'string' ? didYouMean(key, names) : '')?.[1];
  if (meant !== undefined && meant !== key)
    return `${lead} Did you mean "${formatPath([...path.slice(0, -1), meant])}"?`;
  if (list) return `${lead} ${above} has a length of ${sizeOf(parent)}.`;
  const keys = Array.from(entriesOf(parent), ([name]) => name);
  return `${lead} ${above} ${keys.length > 0 ? `has the keys ${formatValue(keys, 160)}` : `is ${formatValue(parent)}`}.`;
}
