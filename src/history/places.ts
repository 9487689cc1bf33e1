import { formatValue } from '../values/format.ts';
import { kindOf } from '../values/kind.ts';
import { entriesOf, formatPath, MISSING, sizeOf, type Path } from '../values/path.ts';
import { lookUp, placesAt } from '../values/reach.ts';
import { didYouMean } from '../values/suggest.ts';

/** Says where a path leaves the state, and what is there instead. */
export function explainMissing(state: unknown, path: Path): string {
  let depth = 0;
  while (depth < path.length - 1 && lookUp(state, path.slice(0, depth + 1)) !== MISSING) depth++;
  const { path: place, value: parent } = placesAt(state, path.slice(0, depth))[0]!;
  const name = formatPath(place) || 'the state';
  const kind = kindOf(parent);
  if (kind === 'atom' || kind === 'date') return `${name} is ${formatValue(parent)}.`;
  if (kind === 'array' || kind === 'typed') return `${name} is a list of length ${sizeOf(parent)}.`;
  const keys = Array.from(entriesOf(parent), ([key]) => key);
  const names = keys.filter((key) => typeof key === 'string');
  return `${name} has the keys ${formatValue(keys)}.${didYouMean(String(path[depth]), names)}`;
}

export function noSuchPlace(state: unknown, path: Path): string {
  return `There is no ${formatPath(path)}: ${explainMissing(state, path)}`;
}
