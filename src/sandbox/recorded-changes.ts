import { nodeBehind } from '../core/store/keys.ts';
import { joinPaths } from '../core/store/sharing.ts';
import { applyChange, putKey, type Change } from '../values/change.ts';
import { clone } from '../values/clone.ts';
import { identical } from '../values/equal.ts';
import { ValueError, type Fields } from '../values/kind.ts';
import { childAt, formatPath, type Path } from '../values/path.ts';

/**
 * Applies a trace's changes to the state that a checked edit is given. Gives whether each found there the value that it
 * had replaced. Throws a `ValueError` at one that does not fit at all.
 */
export function applyRecorded(state: object, changes: readonly Change[]): boolean {
  let exact = true;
  for (const change of changes) {
    let parent: unknown = state;
    for (const key of change.path.slice(0, -1)) {
      // A change is to one path, so an object that stands at several gets a copy of its own there.
      const child = childAt(parent, key);
      if (nodeBehind(child) && nodeBehind(child)!.refs > 1) putKey(parent as object, key, clone(child));
      parent = childAt(parent, key);
    }
    if (change.op !== 'insert') exact &&= identical(childAt(parent, change.path.at(-1)), change.before);
    applyChange(state, change);
  }
  return exact;
}

/**
 * The same, in any edit, for changes that come with the paths that hold one object afterwards. With `strict`, it throws
 * a `ValueError` where those paths now hold different values.
 */
export function applyShared(state: Fields, changes: readonly Change[], shared: Path[][], strict = false): boolean {
  const next = clone(nodeBehind(state)?.target ?? state) as Fields;
  const exact = applyRecorded(next, changes);
  const misfit = joinPaths(next, shared);
  if (misfit && strict) {
    throw new ValueError(`${formatPath(misfit)} no longer holds the object that it shared when this edit was recorded`);
  }
  for (const key of Object.keys(state)) delete state[key];
  for (const [key, value] of Object.entries(next)) putKey(state, key, value);
  return exact;
}
