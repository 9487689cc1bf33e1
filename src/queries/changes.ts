import { invertChange, type Change } from '../values/change.ts';
import { diff } from '../values/diff.ts';
import type { ChangeRow, ChangeScope, Cursor, Page } from './answers.ts';
import type { History } from '../history/history.ts';
import { changePage, changeRow } from './previews.ts';
import { remember } from './remember.ts';

/** Past this many characters of steps, comparing the two states is likely to give fewer changes for less work. */
const NEARBY_TEXT = 2 ** 19;

/** The difference between the states at two moments, whatever happened on the way. */
function netChanges(history: History, from: Cursor, to: Cursor): Change[] {
  return diff(history.stateAt(from), history.stateAt(to));
}

/** Changes that turn the state at `from` into the state at `to`. Nearby, their cost does not follow the state's size. */
export function changesBetween(history: History, from: Cursor, to: Cursor): Change[] {
  const inFailure = ({ step, effect }: Cursor): boolean => effect !== undefined && history.failed(step);
  const { textEnds } = history.stepIndex;
  const isFar =
    Math.abs(to.step - from.step) > 1 && Math.abs(textEnds.at(to.step) - textEnds.at(from.step)) > NEARBY_TEXT;
  if (isFar || inFailure(from) || inFailure(to) || !history.reversible) return netChanges(history, from, to);
  const [start, end] = [history.positionOf(from), history.positionOf(to)];
  const between: Change[] = [];
  for (let position = Math.min(start, end) + 1; position <= Math.max(start, end); position++) {
    if (history.failed(history.stepIndex.stepOfPosition(position))) continue;
    for (const change of history.changesAt(position)) between.push(change);
  }
  return start <= end ? between : between.reverse().map(invertChange);
}

/** The window pages through one net difference, which would otherwise be worked out again for each page. */
const netChangesOf = remember(1, (history, range) => netChanges(history, ...(JSON.parse(range) as [Cursor, Cursor])));

export function changes(history: History, scope: ChangeScope, start: number, count: number): Page<ChangeRow> {
  if ('from' in scope) return changePage(netChangesOf(history, JSON.stringify([scope.from, scope.to])), start, count);
  const { stepIndex } = history;
  const last = history.positionOf('effect' in scope ? history.cursorOf(scope.effect) : scope);
  const first = stepIndex.changeStarts.at(
    'effect' in scope ? last : stepIndex.positionEnds.at(Math.max(0, scope.step - 1)),
  );
  const end = stepIndex.changeStarts.at(last + 1);
  const rows: ChangeRow[] = [];
  for (let change = first + Math.max(0, start); change < end && rows.length < count; change++) {
    rows.push(changeRow(history.change(change), history.cursorAt(stepIndex.positionOfChange(change)).effect));
  }
  return { total: end - first, rows };
}
