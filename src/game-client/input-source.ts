import type { History } from '../history/history.ts';
import { inputOf, type StepInput } from '../sandbox/replay.ts';
import type { StepError } from '../trace/step.ts';
import { fail } from '../values/user-error.ts';
import { isFatal, type Input } from './protocol.ts';

/** Inputs to play at the end of a history. */
export interface InputSource {
  count: number;
  inputAt(index: number): Input;
  /** Asked after each batch of steps, which a failure ends. `done` counts the inputs played so far. */
  stop?(done: number, error: StepError | undefined): boolean;
  signal?: AbortSignal | undefined;
}

/**
 * The steps of `old` after its first `after`, with `first` put before them. `mark` is that of a step which these replace.
 * It stops at an endless loop or a crash that the old step did not have, since each later step might cost the whole
 * time limit again.
 */
export function replayOf(
  old: History,
  after: number,
  first: StepInput[] = [],
  mark?: number,
): Required<Omit<InputSource, 'signal'>> {
  const stepFor = (index: number): number => after + 1 + index - first.length;
  const recorded = (step: number): Input => {
    const input = inputOf(old.step(step));
    if (!('edit' in input) || input.edit.restore === undefined) return input;
    // The engine takes only the marks of the steps that it plays. For any other, even one from before the trace began,
    // the recorded changes will not do: they undo the old steps, and some of those may now go differently.
    const playsMark = (old.stepIndex.restoredTo.get(step) ?? -1) >= after;
    return playsMark ? input : { ...input, target: old.stateAt({ step }) };
  };
  return {
    count: first.length + old.stepCount - after,
    inputAt: (index) => ({
      ...(index === 0 && mark !== undefined && { mark }),
      ...(first[index] ?? recorded(stepFor(index))),
    }),
    stop: (done, error) => isFatal(error) && !(done > first.length && isFatal(old.step(stepFor(done - 1)).error)),
  };
}

/** Refuses a trace that has nothing to run. */
export function assertPlayable({ header }: History): void {
  if (header.imported) fail('BAD_INPUT', 'A trace imported from Rust has no state or commands, so no game can run it.');
}
