import type { Change } from '../values/change.ts';
import { followPath, sameEntity } from '../values/entity.ts';
import { identical } from '../values/equal.ts';
import { isObject } from '../values/kind.ts';
import { MISSING, valueAt, type Path } from '../values/path.ts';
import type { Cursor, History } from './history.ts';

/**
 * Where the value at `path` at a moment inside a step stands once that step is over, if it is still there. The step's
 * changes say exactly how lists shifted, which tells even equal twins apart.
 */
export function followToEndOfStep(history: History, cursor: Cursor, path: Path): Path | undefined {
  const { step } = cursor;
  const { changeStarts } = history.stepIndex;
  const end = history.stepIndex.changesUpTo(step);
  const byEntity = (from: unknown, place: Path): Path | undefined => {
    const state = history.stateAt({ step });
    const found = followPath(from, state, place);
    return found && (valueAt(state, found) !== MISSING || valueAt(from, place) === MISSING) ? found : undefined;
  };
  if (history.failed(step)) return byEntity(history.stateAt(cursor), path);

  let place = path;
  let isList = listsOn(history.stateAt(cursor), place);
  for (let at = changeStarts.at(history.positionOf(cursor) + 1); at < end; at++) {
    const change = history.change(at);
    const next = shifted(place, isList, change);
    if (next) {
      place = next;
      continue;
    }
    let arrival = change.op === 'remove' ? at + 1 : end;
    while (arrival < end && !puts(history.change(arrival), change.before)) arrival++;
    if (arrival === end) {
      const from = history.stateBefore(at, step);
      return change.op === 'remove' && hasTwin(from, change) ? undefined : byEntity(from, place);
    }
    place = [...history.change(arrival).path, ...place.slice(change.path.length)];
    isList = listsOn(history.stateBefore(arrival + 1, step), place);
    at = arrival;
  }
  return place;
}

/** For each key of a path, whether it is an index into a list. */
function listsOn(state: unknown, path: Path): boolean[] {
  return path.map((_, depth) => Array.isArray(valueAt(state, path.slice(0, depth))));
}

/** A path after one change, or nothing if that took away or replaced something on it. */
function shifted(path: Path, isList: boolean[], { op, path: written }: Change): Path | undefined {
  const depth = written.length - 1;
  if (depth >= path.length || !identical(written.slice(0, depth), path.slice(0, depth))) return path;
  const [key, own] = [written[depth] as number, path[depth] as number];
  if (isList[depth] && op === 'insert') return key <= own ? path.with(depth, own + 1) : path;
  if (isList[depth] && op === 'remove' && key < own) return path.with(depth, own - 1);
  return Object.is(key, own) ? undefined : path;
}

/** A counter that is set to 7 is not the card 7, so a bare id arrives only by being added to something. */
function puts({ op, after }: Change, value: unknown): boolean {
  return (op === 'insert' || (op === 'set' && isObject(value))) && identical(after, value);
}

/** Whether a removed element leaves one in its list that would be taken for it. */
function hasTwin(state: unknown, { path, before }: Change): boolean {
  const list = valueAt(state, path.slice(0, -1));
  return Array.isArray(list) && list.filter((item) => sameEntity(before, item)).length > 1;
}
