import type { Replayer } from '../sandbox/replay.ts';
import type { Instance, Work } from '../sandbox/lab.ts';

/** Where a scenario is played: on a module of its own, with the real clock and `Math.random`. */
export interface Venue extends Pick<Instance, 'game' | 'explain'> {
  /** Does the work. If game code runs too long it is cut short, with no `finally` run, and this throws. */
  run<T>(work: Work<T>): T;
  /** Told of the engine that is about to play. */
  playing?(replayer: Replayer): void;
}
