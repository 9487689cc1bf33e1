// When a card with no id takes the place of another in a list, the changes say that the fields of that element were set.
// It is known for another card by being equal to one that the same effect removed.
import { idOf } from '../values/entity.ts';
import { identical } from '../values/equal.ts';
import { isObject } from '../values/kind.ts';
import { valueAt, type Path } from '../values/path.ts';
import type { History } from './history.ts';
import type { LoggedChange } from './passages.ts';

const startsWith = (path: Path, prefix: Path): boolean => prefix.every((key, i) => Object.is(key, path[i]));

/** One effect's changes, in which each run that overwrites an element has become one `set` of that element. */
export function withOverwrites(history: History, step: number, changes: LoggedChange[]): LoggedChange[] {
  const removed = changes.flatMap(({ op, before }) =>
    op === 'remove' && isObject(before) && idOf(before) === undefined ? [before] : [],
  );
  if (removed.length === 0) return changes;

  /** The `set` that stands for the changes from `first` on, and the index after them. */
  const overwriteFrom = (first: number): [LoggedChange, number] | undefined => {
    const { op, path, after, number } = changes[first]!;
    for (let depth = 1; op !== 'remove' && depth < path.length; depth++) {
      if (typeof path[depth - 1] !== 'number') continue;
      const element = path.slice(0, depth);
      const isInside = (change?: LoggedChange): boolean =>
        !!change && change.path.length > depth && startsWith(change.path, element);
      // These two tests spare nearly every change the cost of a state.
      if (isInside(changes[first - 1]) || !removed.some((each) => identical(valueAt(each, path.slice(depth)), after)))
        continue;
      let end = first + 1;
      while (isInside(changes[end])) end++;
      const [then, now] = [number, number + end - first].map((at) => valueAt(history.stateBefore(at, step), element));
      if (removed.some((each) => identical(each, now)))
        return [{ op: 'set', path: element, before: then, after: now, number, inList: true }, end];
    }
    return undefined;
  };

  const result: LoggedChange[] = [];
  for (let index = 0; index < changes.length;) {
    const [change, end] = overwriteFrom(index) ?? [changes[index]!, index + 1];
    result.push(change);
    index = end;
  }
  return result;
}
