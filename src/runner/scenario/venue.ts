import type { Step } from '../../tracefile/step.ts';
import type { Replayer, StepInput } from '../replay.ts';
import type { Instance, Work } from '../verify/lab.ts';

/** Where a scenario is played: on a module of its own, with the real clock and `Math.random`. */
export interface Venue extends Pick<Instance, 'game' | 'explain'> {
  /** Does the work. If game code runs too long it is cut short, with no `finally` run, and this throws. */
  run<T>(work: Work<T>): T;
  /** Told of the engine that is about to play. */
  playing?(replayer: Replayer): void;
}

/** A step whose error, if it has one, is placed in the game's code. */
export function playStep(venue: Venue, replayer: Replayer, input: StepInput): Step {
  const step = replayer.play(input);
  return step.error ? { ...step, error: { ...step.error, ...venue.explain(replayer.error, step.error.chain) } } : step;
}
