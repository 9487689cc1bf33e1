// Questions whose answer is a moment.
import type { History } from '../history/history.ts';
import { findPosition } from '../history/search.ts';
import { finishInSlices } from '../history/task.ts';
import type { Cursor, Moment, Unit } from './answers.ts';
import { searchFor } from './filters.ts';

export function cursorFor(history: History, { step, effect, undone }: Moment): Cursor {
  if (effect === undefined) {
    const cursor = { step: step ?? history.stepCount };
    return undone ? beforeUndoing(history, cursor) : cursor;
  }
  const cursor = history.cursorOf(effect);
  return history.failed(cursor.step) && !undone ? { step: cursor.step } : cursor;
}

/** After a step that failed: the moment after the last of its effects. Any other cursor is given back. */
export function beforeUndoing(history: History, at: Cursor): Cursor {
  const position = history.positionOf(at);
  return history.failed(at.step) ? history.cursorAt(position) : at;
}

/**
 * One unit on or back, or the same cursor at either end. By effect, a step that has none is a stop too.
 * With a filter, effects and steps go by its matches.
 */
export async function move(
  history: History,
  from: Cursor,
  unit: Unit,
  direction: 1 | -1,
  filter = '',
): Promise<Cursor> {
  const { positionEnds, turnStarts } = history.stepIndex;
  let start = positionBeyond(history, from, direction);
  if (unit === 'turn') {
    const passed = turnStarts.countUpTo(direction > 0 ? from.step : from.step - 1);
    if (direction < 0) return { step: passed > 0 ? turnStarts.at(passed - 1) : 0 };
    if (passed < turnStarts.length) return { step: turnStarts.at(passed) };
    return from.step < history.stepCount ? { step: history.stepCount } : from;
  }
  if (unit === 'step')
    start = direction > 0 ? positionEnds.at(from.step) : positionEnds.at(Math.max(0, from.step - 1)) - 1;
  const test = searchFor(history, filter)?.test;
  const hit = await finishInSlices(findPosition(history, start, direction, [test ?? (() => true)]));
  if (!hit) return direction < 0 && !test ? { step: 0 } : from;
  const cursor = history.cursorAt(hit.position);
  return unit === 'step' ? { step: cursor.step } : cursor;
}

/** A cursor on a whole step stands after the step's last effect, so going back from it reaches that effect first. */
export function positionBeyond(history: History, from: Cursor, direction: 1 | -1): number {
  const position = history.positionOf(from);
  return direction < 0 && history.cursorAt(position).effect !== from.effect ? position : position + direction;
}
