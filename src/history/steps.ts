import { formatPayload, formatValue } from '../values/format.ts';
import { isObject } from '../values/kind.ts';
import { entriesOf } from '../values/path.ts';
import type { EffectDetail, StepDetail, StepRow } from './answers.ts';
import type { EffectRecord } from '../tracefile/step.ts';
import type { History } from './history.ts';

const MOST_VALUES = 2000;

/** `above` is the step of the row above, or 0. */
export function stepRow(history: History, number: number, above: number): StepRow {
  const { turn, command, edit, effects, calls, rejected, error, unmet } = history.step(number);
  const row: StepRow = {
    step: number,
    turn,
    kind: command ? 'command' : edit ? 'edit' : 'imported',
    name: command?.type ?? edit?.label ?? calls[0]?.name ?? effects[0]?.effect.type ?? '',
    payload: command ? formatPayload(command) : '',
    startsTurn: above === 0 || history.catalog.turns.at(above) !== turn,
    firstEffect: history.firstEffect(number),
    effects: effects.length,
  };
  if (edit?.gap !== undefined) row.gap = edit.gap;
  if (rejected !== undefined) row.rejected = rejected;
  if (error) row.error = error;
  if (unmet) row.unmet = true;
  return row;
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
function roomAfter(value: unknown, room: number): number {
  if (!isObject(value)) return room;
  for (const [, child] of entriesOf(value)) {
    room = roomAfter(child, room - 1);
    if (room < 0) break;
  }
  return room;
}
