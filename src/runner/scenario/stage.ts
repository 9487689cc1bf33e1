import type { AnyTypes, Game } from '../../core/game.ts';
import type { Step, StepError } from '../../tracefile/step.ts';
import type { Replayer, StepInput } from '../replay.ts';

/** What a scenario needs from whoever runs it. */
export interface Stage {
  /** The game, with its module-level state as new. */
  load(): Promise<Game<AnyTypes>>;
  /** Calls `next` until it returns false, and throws if one call takes too long. No `finally` inside it runs then. */
  repeat(next: () => boolean): void;
  /** What was thrown, with its place in the game's code. */
  explain(thrown: unknown, chain?: StepError['chain']): Omit<StepError, 'chain'> & Partial<StepError>;
  /** Told of each engine that is about to play. */
  playing?(replayer: Replayer): void;
}

/** Runs game code that pauses with `yield`, each stretch within the time limit. */
export function drive<T>(stage: Stage, work: Generator<void, T>): T {
  let last: IteratorResult<void, T> | undefined;
  stage.repeat(() => !(last = work.next()).done);
  return last!.value as T;
}

/** A step whose error, if it has one, is placed in the game's code. */
export function playStep(stage: Stage, replayer: Replayer, input: StepInput): Step {
  const step = replayer.play(input);
  if (!step.error) return step;
  const { chain: _, ...explained } = stage.explain(replayer.error);
  return { ...step, error: { ...step.error, ...explained } };
}
