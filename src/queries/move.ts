import type { Cursor, Unit } from './answers.ts';
import type { PositionTest } from '../history/filter/match.ts';
import type { History } from '../history/history.ts';
import { findPosition, positionBeyond } from '../history/search.ts';
import type { Task } from '../history/task.ts';

/**
 * One unit on or back, or the same cursor at either end. By effect, a step that has none is a stop too.
 * With a filter, effects and steps go by its matches.
 */
export function* move(
  history: History,
  from: Cursor,
  unit: Unit,
  direction: 1 | -1,
  filter?: PositionTest,
): Task<Cursor> {
  const { positionEnds, turns } = history.stepIndex;
  let start = positionBeyond(history, from, direction);
  if (unit === 'turn') {
    const isFirst = (step: number): boolean => step <= 1 || turns.at(step) !== turns.at(step - 1);
    let step = from.step + direction;
    if (step < 0 || step > history.stepCount) return from;
    while (step < history.stepCount && !isFirst(step)) step += direction;
    return { step };
  }
  if (unit === 'step')
    start = direction > 0 ? positionEnds.at(from.step) : positionEnds.at(Math.max(0, from.step - 1)) - 1;
  const hit = yield* findPosition(history, start, direction, [filter ?? (() => true)]);
  if (!hit) return direction < 0 && !filter ? { step: 0 } : from;
  const cursor = history.cursorAt(hit.position);
  return unit === 'step' ? { step: cursor.step } : cursor;
}
