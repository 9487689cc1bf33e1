import type { History } from '../history/history.ts';
import { inputOf, type StepInput } from '../sandbox/replay.ts';
import type { StepError } from '../trace/step.ts';
import { fail } from '../values/user-error.ts';
import { EditAimer } from './edit-aimer.ts';
import { isFatal, type Input } from './protocol.ts';

/** Inputs to play at the end of a history. Without `inputAt` they are random moves, up to any outcome. */
export interface InputSource {
  count: number;
  /** Most inputs are asked for ahead of time. `soFar` is given only if it holds every step before this one. */
  inputAt?(index: number, soFar?: History): Input;
  /** Asked after each batch of steps, which a failure ends. `done` counts the inputs played so far. */
  stop?(done: number, error: StepError | undefined): boolean;
  signal?: AbortSignal | undefined;
}

interface ReplayOptions {
  /** Inputs to put before the old steps. */
  first?: StepInput[];
  /** That of a step which these replace. */
  mark?: number | undefined;
  /** For an edit that was left out of `old`: the same edit in a history where it did fit, to try it again. */
  findEdit?: (step: number) => { history: History; step: number } | undefined;
}

/** An input can be asked for more than once, and going back to an earlier state is slow. */
const KEPT_STATES = 64;

/**
 * The steps of `old` after its first `after`. It stops at an endless loop or a crash that the old step did not have,
 * since each later step might cost the whole time limit again.
 */
export function replayOf(
  old: History,
  after: number,
  { first = [], mark, findEdit }: ReplayOptions = {},
): Required<Omit<InputSource, 'signal'>> {
  const stepFor = (index: number): number => after + 1 + index - first.length;
  const states = new Map<number, unknown>();
  const aimer = new EditAimer();

  function recorded(index: number, soFar: History | undefined): Input {
    const step = stepFor(index);
    const input = inputOf(old.step(step));
    if (!('edit' in input)) return input;
    if (input.edit.restore !== undefined) {
      // The engine takes only the marks of the steps that it plays. For any other, even one from before the trace began,
      // the recorded changes will not do: they undo the old steps, and some of those may now go differently.
      const playsMark = (old.stepIndex.restoredTo.get(step) ?? -1) >= after;
      return playsMark ? input : { ...input, target: old.stateAt({ step }) };
    }
    const made = (input.threw && findEdit?.(step)) || { history: old, step };
    const { threw, ...rest } = input;
    const edit = made.history.step(made.step).edit!;
    if (edit.changes.length === 0) return input;

    if (!states.has(step)) states.set(step, made.history.stateAt({ step: made.step - 1 }));
    if (states.size > KEPT_STATES) states.delete(states.keys().next().value!);
    return aimer.aim(index, { ...rest, edit }, states.get(step), soFar);
  }

  function inputAt(index: number, soFar: History | undefined): Input {
    if (soFar) aimer.forget();
    const given = first[index];
    if (!given) return aimer.planned(index) ?? recorded(index, soFar);
    // The steps before a new edit may have been played again too, if they were made by other code.
    return 'edit' in given ? aimer.aim(index, given, old.stateAt({ step: after }), soFar) : given;
  }

  return {
    count: first.length + old.stepCount - after,
    inputAt: (index, soFar) => ({
      ...(index === 0 && mark !== undefined && { mark }),
      ...inputAt(index, soFar),
    }),
    stop: (done, error) => isFatal(error) && !(done > first.length && isFatal(old.step(stepFor(done - 1)).error)),
  };
}

/** Refuses a trace that has nothing to run. */
export function assertPlayable({ header }: History): void {
  if (header.imported) fail('BAD_INPUT', 'A trace imported from Rust has no state or commands, so no game can run it.');
}
