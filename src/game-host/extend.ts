import type { History } from '../history/history.ts';
import { inputOf, type Start, type StepInput } from '../sandbox/replay.ts';
import { decodeHeader } from '../trace/read.ts';
import type { Header, StepError } from '../trace/step.ts';
import { isFatal, perform } from './perform.ts';
import { fail } from '../values/user-error.ts';
import type { Stage } from './stage.ts';

/** Inputs to play at the end of a history. */
export interface Extension {
  count: number;
  inputAt(index: number): StepInput;
  /** Asked after each batch of steps, which a failure ends. `done` counts the inputs played so far. */
  stop?(done: number, error: StepError | undefined): boolean;
  signal?: AbortSignal | undefined;
}

/** Starts a game, and gives the history that `make` builds on its header. Run it in the stage's queue. */
export async function beginHistory(stage: Stage, start: Start, make: (header: Header) => History): Promise<History> {
  const { call } = await stage.worker();
  stage.forget('play');
  await call.start('play', start);
  const history = make(decodeHeader((await call.header()).bulk));
  stage.reached(history);
  return history;
}

/** Plays inputs and appends their steps. Gives how many were played. Run it in the stage's queue. */
export async function extendHistory(stage: Stage, history: History, extension: Extension): Promise<number> {
  const { count, inputAt, stop, signal } = extension;
  const before = history.stepCount;
  const ready = () =>
    signal?.aborted ? fail('CANCELLED', 'Cancelled.') : stage.seat('play', history, { step: history.stepCount });
  signal?.addEventListener('abort', stage.interrupt);
  try {
    for await (const { bulk, error } of perform({ ready, count, inputAt, before })) {
      for (const line of bulk.split('\n')) history.append(line);
      if (isFatal(error)) stage.forget('play');
      else stage.reached(history);
      if (!stop?.(history.stepCount - before, error)) continue;
      // The next batch has been asked for already, unless this one ended in a failure.
      if (!error) stage.forget('play');
      break;
    }
    return history.stepCount - before;
  } catch (error) {
    stage.forget('play');
    throw error;
  } finally {
    signal?.removeEventListener('abort', stage.interrupt);
  }
}

/**
 * The steps of `old` after its first `after`, with `first` put before them. It stops at an endless loop or a crash that
 * the old step did not have, since each later step might cost the whole time limit again.
 */
export function replayOf(old: History, after: number, first: StepInput[] = []): Required<Omit<Extension, 'signal'>> {
  const stepFor = (index: number): number => after + 1 + index - first.length;
  return {
    count: first.length + old.stepCount - after,
    inputAt: (index) => first[index] ?? inputOf(old.step(stepFor(index))),
    stop: (done, error) => isFatal(error) && !(done > first.length && isFatal(old.step(stepFor(done - 1)).error)),
  };
}

/** Refuses a trace that has nothing to run. */
export function assertPlayable({ header }: History): void {
  if (header.imported) fail('BAD_INPUT', 'A trace imported from Rust has no state or commands, so no game can run it.');
}
