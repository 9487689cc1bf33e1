import { describeTarget } from '../trace/describe.ts';
import type { PlacedStep } from '../trace/entries.ts';
import { lapsedRolls } from '../trace/forced-rolls.ts';
import type { StepError } from '../trace/step.ts';
import { formatPayload } from '../values/format.ts';

/** What a list of steps says of one, wherever it stands. */
export interface StepSummary {
  turn: number;
  kind: 'command' | 'edit' | 'restore' | 'imported';
  /** The command's type, or the edit's label. */
  name: string;
  /** The command's fields, cut to one line, or where a restore went. */
  payload: string;
  effects: number;
  /** On an edit that stands for steps which were not received: how many. */
  gap?: number;
  rejected?: string;
  error?: StepError;
  /** A scenario's check failed at this step. */
  unmet?: true;
  /** The code of the fault, where that is what is unmet. */
  fault?: string;
  /** A value that a roll was forced to no longer applies. */
  lapsed?: true;
}

export function summaryOf({ step, restoredTo }: PlacedStep): StepSummary {
  const { turn, command, edit, effects, calls, rejected, error, unmet } = step;
  const summary: StepSummary = {
    turn,
    kind: command ? 'command' : !edit ? 'imported' : edit.restore === undefined ? 'edit' : 'restore',
    name: command?.type ?? edit?.label ?? calls[0]?.name ?? effects[0]?.effect.type ?? '',
    payload: command ? formatPayload(command) : describeTarget(restoredTo),
    effects: effects.length,
  };
  if (edit?.gap !== undefined) summary.gap = edit.gap;
  if (rejected !== undefined) summary.rejected = rejected;
  if (error) summary.error = error;
  if (unmet) summary.unmet = true;
  if (unmet?.[0]?.fault) summary.fault = unmet[0].fault;
  if (lapsedRolls(step).length > 0) summary.lapsed = true;
  return summary;
}
