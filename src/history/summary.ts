import type { Step } from '../trace/step.ts';
import { formatPayload } from '../values/format.ts';
import type { StepRow } from '../queries/answers.ts';

/** What a list of steps says of one, wherever it stands. */
export type StepSummary = Omit<StepRow, 'step' | 'startsTurn' | 'firstEffect'>;

export function summaryOf({ turn, command, edit, effects, calls, rejected, error, unmet }: Step): StepSummary {
  const summary: StepSummary = {
    turn,
    kind: command ? 'command' : edit ? 'edit' : 'imported',
    name: command?.type ?? edit?.label ?? calls[0]?.name ?? effects[0]?.effect.type ?? '',
    payload: command ? formatPayload(command) : '',
    effects: effects.length,
  };
  if (edit?.gap !== undefined) summary.gap = edit.gap;
  if (rejected !== undefined) summary.rejected = rejected;
  if (error) summary.error = error;
  if (unmet) summary.unmet = true;
  return summary;
}
