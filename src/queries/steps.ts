import { formatValue } from '../values/format.ts';
import { isObject } from '../values/kind.ts';
import { entriesOf } from '../values/path.ts';
import type { EffectDetail, StepDetail, StepRow } from './answers.ts';
import type { EffectRecord } from '../trace/step.ts';
import type { History } from '../history/history.ts';

const MOST_VALUES = 2000;

/** `above` is the step of the row above, or 0. */
export function stepRow(history: History, number: number, above: number): StepRow {
  const summary = history.summary(number);
  const startsTurn = above === 0 || history.stepIndex.turns.at(above) !== summary.turn;
  return { step: number, ...summary, startsTurn, firstEffect: history.firstEffect(number) };
}

export function stepDetail(history: History, number: number): StepDetail {
  const { rng, edit, effects, ...rest } = history.step(number);
  const detail: StepDetail = {
    ...rest,
    step: number,
    firstEffect: history.firstEffect(number),
    effects: effects.map(effectDetail),
  };
  if (edit) detail.edit = { ...edit, changes: edit.changes.length };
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
