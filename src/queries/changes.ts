import { invertChange, type Change } from '../values/change.ts';
import { diff } from '../values/diff.ts';
import { isIndex } from '../values/path.ts';
import type { ChangeRoot, ChangeRow, ChangeScope, Cursor, Page } from './answers.ts';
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
const lastNetChanges = remember(1, (history, range) => netChanges(history, ...(JSON.parse(range) as [Cursor, Cursor])));

function netChangesOf(history: History, { from, to }: { from: Cursor; to: Cursor }): Change[] {
  return lastNetChanges(history, JSON.stringify([from, to]));
}

export function changes(history: History, scope: ChangeScope, start: number, count: number): Page<ChangeRow> {
  if ('from' in scope) return changePage(netChangesOf(history, scope), start, count);
  const [first, end] = numbersOf(history, scope);
  const rows: ChangeRow[] = [];
  for (let change = first + Math.max(0, start); change < end && rows.length < count; change++) {
    rows.push(changeRow(history.change(change), history.cursorAt(history.stepIndex.positionOfChange(change)).effect));
  }
  return { total: end - first, rows };
}

/** A tree that holds nothing but one side of a change, at the change's path. */
export function changeTree(history: History, { changes: scope, index, side }: ChangeRoot): unknown {
  let change: Change | undefined;
  if ('from' in scope) change = netChangesOf(history, scope)[index];
  else {
    const [first, end] = numbersOf(history, scope);
    if (isIndex(index, end - first)) change = history.change(first + index);
  }
  return change?.path.reduceRight((inner, key) => new Map([[key, inner]]), change[side]);
}

/** The number of the scope's first change in the log, and the number after its last. */
function numbersOf(history: History, scope: { effect: number } | { step: number }): [number, number] {
  const { positionEnds, changeStarts } = history.stepIndex;
  const last = history.positionOf('effect' in scope ? history.cursorOf(scope.effect) : scope);
  const first = 'effect' in scope ? last : positionEnds.at(Math.max(0, scope.step - 1));
  return [changeStarts.at(first), changeStarts.at(last + 1)];
}
