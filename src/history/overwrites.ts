// When a card with no id takes the place of another in a list, the changes say that the fields of that element were set.
// It is known for another card by being equal to one that the same effect removed.
import { clone } from '../values/clone.ts';
import { Draft } from '../values/draft.ts';
import { stringify } from '../values/encode.ts';
import { idOf } from '../values/entity.ts';
import { getOrAdd } from '../values/get-or-add.ts';
import { isObject } from '../values/kind.ts';
import { formatPath, MISSING, valueAt, type Path } from '../values/path.ts';
import type { History } from './history.ts';
import type { LoggedChange } from './passages.ts';

const startsWith = (path: Path, prefix: Path): boolean => prefix.every((key, i) => Object.is(key, path[i]));

/** One effect's changes, in which each run that overwrites an element has become one `set` of that element. */
export function withOverwrites(history: History, step: number, changes: LoggedChange[]): LoggedChange[] {
  const removed = changes.flatMap(({ op, before }) =>
    op === 'remove' && isObject(before) && idOf(before) === undefined ? [before] : [],
  );
  if (removed.length === 0) return changes;

  // A list of thousands may be rewritten in one effect, so neither of these does its work twice.
  const removedTexts = new Map<string, Set<string>>();
  /** Whether a removed object held this value at this path. */
  const wasRemoved = (inner: Path, value: unknown): boolean => {
    const texts = getOrAdd(removedTexts, formatPath(inner), () => {
      const held = removed.map((each) => valueAt(each, inner)).filter((each) => each !== MISSING);
      return new Set(held.map(stringify));
    });
    return texts.size > 0 && value !== MISSING && texts.has(stringify(value));
  };
  let draft: Draft | undefined;
  let applied = 0;
  /** The state before the change at an index, which must not be less than the last. It is written to by later calls. */
  const stateBefore = (index: number): unknown => {
    draft ??= new Draft(history.stateBefore(changes[0]!.number, step));
    while (applied < index) draft.apply(changes[applied++]!);
    return draft.root;
  };

  /** The `set` that stands for the changes from `first` on, and the index after them. */
  const overwriteFrom = (first: number): [LoggedChange, number] | undefined => {
    const { op, path, after, number } = changes[first]!;
    for (let depth = 1; op !== 'remove' && depth < path.length; depth++) {
      if (typeof path[depth - 1] !== 'number') continue;
      const element = path.slice(0, depth);
      const isInside = (change?: LoggedChange): boolean =>
        !!change && change.path.length > depth && startsWith(change.path, element);
      // These two tests spare nearly every change the cost of a state.
      if (isInside(changes[first - 1]) || !wasRemoved(path.slice(depth), after)) continue;
      const then = valueAt(stateBefore(first), element);
      if (!isObject(then)) continue;
      const now = new Draft(then);
      let end = first;
      for (; isInside(changes[end]); end++) now.apply({ ...changes[end]!, path: changes[end]!.path.slice(depth) });
      if (wasRemoved([], now.root))
        return [{ op: 'set', path: element, before: clone(then), after: clone(now.root), number, inList: true }, end];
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
