// An edit is recorded by path, but is meant for an entity. When it is played on a state other than the one that it was
// made in, each of its paths is moved to where that entity is now. If one is gone, nothing is edited.
import { EDIT_DOES_NOT_FIT } from '../trace/step-error.ts';
import type { Edit, StepError } from '../trace/step.ts';
import type { Change } from '../values/change.ts';
import { clone } from '../values/clone.ts';
import { Draft } from '../values/draft.ts';
import { followIndex, followPath, idOf, namesOf } from '../values/entity.ts';
import { formatValue } from '../values/format.ts';
import { hasFields, kindOf } from '../values/kind.ts';
import { childAt, formatPath, MISSING, valueAt, type Path } from '../values/path.ts';

/**
 * What the paths of an edit pass through in a state. Where two states give the same, the edit means the same in both.
 * It is small and quick, so the game's process can check it without being sent the state that the edit was made in.
 */
export function landmarksOf(state: unknown, changes: readonly Change[]): unknown[] {
  const landmarks: unknown[] = [];
  const draft = new Draft(state);
  for (const change of changes) {
    let parent = draft.root;
    for (const [depth, key] of change.path.entries()) {
      const child = childAt(parent, key);
      const isLast = depth === change.path.length - 1;
      if (Array.isArray(parent)) landmarks.push(parent.length);
      if (child === MISSING) landmarks.push(null);
      else if (idOf(child) !== undefined) landmarks.push(idOf(child), namesOf(child));
      else if (Array.isArray(parent) && (isLast || hasFields(kindOf(child)))) landmarks.push([clone(child)]);
      parent = child;
    }
    if (change !== changes.at(-1) && !draft.apply(change)) break;
  }
  return landmarks;
}

/** The edit that does to the state `now` what `edit` did to the state `then`, or why there is none. */
export function followEdit(then: unknown, now: unknown, edit: Edit): { edit: Edit; threw?: StepError } {
  const [old, current] = [new Draft(then), new Draft(now)];
  const changes: Change[] = [];
  for (const change of edit.changes) {
    const path = followChange(old.root, current.root, change);
    if (!path || !current.apply({ ...change, path }))
      return { edit: { ...edit, changes: [] }, threw: noLongerFits(edit, change, old.root) };
    changes.push({ ...change, path });
    old.apply(change);
  }
  // An edit that was made in the debugger is labelled with its path.
  const [was, is] = [edit.changes[0], changes[0]].map((change) => change && formatPath(change.path));
  return { edit: { ...edit, label: edit.label === was ? is! : edit.label, changes } };
}

function followChange(then: unknown, now: unknown, { op, path }: Change): Path | undefined {
  const oldList = valueAt(then, path.slice(0, -1));
  if (op === 'set' || !Array.isArray(oldList)) return followPath(then, now, path);
  // To add to a list or take from it is about that list, so an element that has left it is not followed.
  const holder = followPath(then, now, path.with(-1, oldList.length))?.slice(0, -1);
  const list = holder && valueAt(now, holder);
  if (!Array.isArray(list)) return undefined;
  const old = path.at(-1) as number;
  const index = followIndex(oldList, list, old);
  if (op === 'insert') return [...holder!, index ?? Math.min(old, list.length)];
  return index === undefined ? undefined : [...holder!, index];
}

/** How many of a path's keys lead to the innermost entity on it: an object in a list, or one with an id. */
function entityDepth(state: unknown, path: Path): number {
  let [parent, found] = [state, 0];
  for (const [depth, key] of path.entries()) {
    const child = childAt(parent, key);
    const isEntity = Array.isArray(parent)
      ? hasFields(kindOf(child))
      : depth < path.length - 1 && idOf(child) !== undefined;
    if (isEntity) found = depth + 1;
    parent = child;
  }
  return found;
}

function noLongerFits({ label }: Edit, { op, path, after }: Change, then: unknown): StepError {
  const deed = op === 'remove' ? 'removed' : op === 'insert' ? 'added' : 'set';
  const value = op === 'set' ? ` to ${formatValue(after)}` : '';
  const depth = entityDepth(then, path);
  const meant = depth > 0 ? formatValue(valueAt(then, path.slice(0, depth))) : 'that place';
  return {
    code: EDIT_DOES_NOT_FIT,
    message:
      `This edit no longer fits, so nothing was edited. It ${deed} ${formatPath(path)}${value}, but ${meant} is gone, ` +
      'or cannot be told from others. Skip this step, or make the edit again.',
    chain: [{ kind: 'edit', name: label }],
  };
}
