import { invertChange, type Change } from '../values/change.ts';
import { diff } from '../values/diff.ts';
import type { ChangeRow, ChangeScope, Cursor, Page } from './answers.ts';
import type { History } from './history.ts';
import { previewOf } from './state-tree.ts';

/** Past this many characters of steps, comparing the two states is likely to give fewer changes for less work. */
const NEARBY_TEXT = 2 ** 19;

/** The difference between the states at two moments, whatever happened on the way. */
export function netChanges(history: History, from: Cursor, to: Cursor): Change[] {
  return diff(history.stateAt(from), history.stateAt(to));
}

/** Changes that turn the state at `from` into the state at `to`. Nearby, their cost does not follow the state's size. */
export function changesBetween(history: History, from: Cursor, to: Cursor): Change[] {
  const inFailure = ({ step, effect }: Cursor): boolean => effect !== undefined && history.failed(step);
  const { textEnds } = history.catalog;
  const isFar =
    Math.abs(to.step - from.step) > 1 && Math.abs(textEnds.at(to.step) - textEnds.at(from.step)) > NEARBY_TEXT;
  if (isFar || inFailure(from) || inFailure(to) || !history.reversible) return netChanges(history, from, to);
  const [start, end] = [history.tickOf(from), history.tickOf(to)];
  const changes: Change[] = [];
  for (let tick = Math.min(start, end) + 1; tick <= Math.max(start, end); tick++) {
    if (history.failed(history.catalog.stepOfTick(tick))) continue;
    for (const change of history.changesAt(tick)) changes.push(change);
  }
  return start <= end ? changes : changes.reverse().map(invertChange);
}

function changeRow({ op, path, before, after }: Change, effect?: number): ChangeRow {
  const row: ChangeRow = { op, path };
  if (op !== 'insert') row.before = previewOf(before);
  if (op !== 'remove') row.after = previewOf(after);
  if (effect !== undefined) row.effect = effect;
  return row;
}

export function changePage(changes: readonly Change[], start: number, count: number): Page<ChangeRow> {
  return { total: changes.length, rows: changes.slice(start, start + count).map((change) => changeRow(change)) };
}

/** A page of the changes that one effect or one step recorded. */
export function recordedChanges(
  history: History,
  scope: Exclude<ChangeScope, { from: Cursor }>,
  start: number,
  count: number,
): Page<ChangeRow> {
  const { catalog } = history;
  const last = history.tickOf('effect' in scope ? history.cursorOf(scope.effect) : scope);
  const first = catalog.changeStarts.at('effect' in scope ? last : catalog.tickEnds.at(Math.max(0, scope.step - 1)));
  const end = catalog.changeStarts.at(last + 1);
  const rows: ChangeRow[] = [];
  for (let change = first + Math.max(0, start); change < end && rows.length < count; change++) {
    rows.push(changeRow(history.change(change), history.cursorAt(catalog.tickOfChange(change)).effect));
  }
  return { total: end - first, rows };
}
