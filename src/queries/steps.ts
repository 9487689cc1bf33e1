import { formatValue } from '../values/format.ts';
import { isObject } from '../values/kind.ts';
import { entriesOf } from '../values/path.ts';
import type { EffectDetail, StepDetail, StepRows } from './answers.ts';
import type { EffectRecord } from '../trace/step.ts';
import type { History } from '../history/history.ts';
import { searchOn } from './filters.ts';

const MOST_VALUES = 2000;

/** Rows by their place in the list, from 0. Without a filter, row `i` is step `i + 1`. */
export function steps(history: History, start: number, count: number, filter = ''): StepRows {
  const search = searchOn(history, filter);
  const { turnStarts } = history.stepIndex;
  const total = search?.steps.length ?? history.stepCount;
  const stepIn = (row: number): number => (search ? search.steps.at(row) : row + 1);
  const answer: StepRows = { total, hidden: history.stepCount - total, rows: [] };
  for (let row = Math.max(0, start); row < Math.min(total, start + count); row++) {
    const number = stepIn(row);
    const summary = history.summary(number);
    const startsTurn = row === 0 || turnStarts.countUpTo(stepIn(row - 1)) !== turnStarts.countUpTo(number);
    answer.rows.push({ step: number, ...summary, startsTurn, firstEffect: history.firstEffect(number) });
  }
  if (search && !search.done) answer.partial = true;
  return answer;
}

/** The place of a step among those rows, or of the nearest row before it. */
export function rowOf(history: History, number: number, filter = ''): number {
  return Math.max(0, (searchOn(history, filter)?.steps.countUpTo(number) ?? number) - 1);
}

export function step(history: History, number: number): StepDetail {
  const { step: whole, firstEffect, restoredTo } = history.placed(number);
  const { rng, edit, effects, ...rest } = whole;
  const detail: StepDetail = {
    ...rest,
    step: number,
    firstEffect,
    effects: effects.map(effectDetail),
  };
  if (edit) detail.edit = { ...edit, changes: edit.changes.length };
  if (restoredTo !== undefined) detail.restoredTo = restoredTo;
  return detail;
}

function effectDetail({ effect, call, changes }: EffectRecord): EffectDetail {
  const detail: EffectDetail = { effect, call, changes: changes.length };
  if (roomAfter(effect, MOST_VALUES) >= 0) return detail;
  const fields = Object.entries(effect).map(([key, value]) => [
    key,
    roomAfter(value, MOST_VALUES) < 0 ? formatValue(value) : value,
  ]);
  return { ...detail, effect: Object.fromEntries(fields), cut: true };
}

/** What is left of `room` once every value inside `value` has taken one. It stops counting below zero. */
export function roomAfter(value: unknown, room: number): number {
  if (!isObject(value)) return room;
  for (const [, child] of entriesOf(value)) {
    room = roomAfter(child, room - 1);
    if (room < 0) break;
  }
  return room;
}
