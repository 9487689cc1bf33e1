import { lostStep, type StepInput } from '../sandbox/replay.ts';
import type { Step } from '../trace/step.ts';
import { encodeStep } from '../trace/write.ts';
import type { GameCalls } from './child/main.ts';
import type { Played } from './child/seat.ts';
import { placedAt } from '../trace/step-error.ts';
import { problemOf } from '../values/user-error.ts';
import type { Worker } from './worker.ts';

/** A run of inputs, and where to play it. */
export interface Performance {
  /** Gives a process whose `play` seat stands after every step that has been yielded, starting a new one if need be. */
  ready(): Promise<Worker<GameCalls>>;
  count: number;
  /** Input `index`, from 0. Without it, the game plays random moves. */
  inputAt?: ((index: number) => StepInput) | undefined;
  /** How many steps came before these. */
  before?: number;
  /** False where the steps' lines are not wanted. */
  record?: boolean;
}

const FIRST_BATCH = 64;
const LARGEST_BATCH = 3000;
const BATCHES_AHEAD = 2;

/** Whether a step ended in a way that leaves its engine, or its whole process, unusable. */
export function isFatal(error: { code: string } | undefined): boolean {
  return error !== undefined && ['TIMEOUT', 'OUT_OF_MEMORY', 'CRASH'].includes(error.code);
}

/** For a question that may have gone to a process that something else had just ended. */
export function againIfCrashed<T>(ask: () => Promise<T>): Promise<T> {
  return ask().catch((error: unknown) => (problemOf(error).code === 'CRASH' ? ask() : Promise.reject(error)));
}

/** A batch that has been asked for. */
interface Asked {
  worker: Worker<GameCalls>;
  end: number;
  answer: Promise<Played>;
}

/**
 * Plays inputs in batches, with the next one waiting in the game's process while the caller handles the last. If the
 * process dies, the batch is played again one input at a time, which loses no finished step and gives the fatal one a
 * failed step of its own.
 */
export async function* perform(performance: Performance): AsyncGenerator<Played, void> {
  const { count, inputAt, before = 0, record = true } = performance;
  let done = 0;
  let size = FIRST_BATCH;
  let singlyUntil = count === 1 ? 1 : 0;
  let ahead: Asked[] = [];

  function askAhead(worker: Worker<GameCalls>): void {
    for (let start = ahead.at(-1)?.end ?? done; start < count && ahead.length < BATCHES_AHEAD;) {
      const length = Math.min(size, count - start);
      const inputs = inputAt ? Array.from({ length }, (_, i) => inputAt(start + i)) : length;
      const answer = worker.call.play(inputs, before + start, record, ahead.length > 0);
      // The caller may stop before it is awaited.
      answer.catch(() => {});
      ahead.push({ worker, end: (start += length), answer });
    }
  }

  while (done < count) {
    if (done < singlyUntil) {
      const { worker, standing } = await againIfCrashed(async () => {
        const worker = await performance.ready();
        return { worker, standing: await worker.call.standing() };
      });
      const input = inputAt ? inputAt(done) : await worker.call.choose();
      if (!input) return;
      yield await playOne(worker, standing, input, before + done++);
      continue;
    }
    if (ahead.length === 0) askAhead(await performance.ready());
    const { worker, end, answer } = ahead.shift()!;
    const played = await answer.catch((error: unknown) => {
      if (!isFatal(worker.death)) throw error;
    });
    if (!played) {
      [singlyUntil, ahead] = [ahead.at(-1)?.end ?? end, []];
      continue;
    }
    if (played.steps === 0) return;
    done += played.steps;
    // The process passes over whatever was waiting behind a batch that ended early.
    const whole = done === end && !played.error;
    if (!whole) ahead = [];
    size = Math.min(Math.ceil(whole ? 1.25 * size : 0.75 * played.steps), LARGEST_BATCH);
    if (!played.error) askAhead(worker);
    yield played;
  }
}

async function playOne(
  worker: Worker<GameCalls>,
  standing: Pick<Step, 'turn' | 'rng'>,
  input: StepInput,
  before: number,
): Promise<Played> {
  try {
    return await worker.call.play([input], before, true, false);
  } catch (thrown) {
    if (!isFatal(worker.death)) throw thrown;
    const {
      start,
      chain = 'command' in input ? [{ kind: 'command', name: input.command.type }] : [],
      ...death
    } = worker.death!;
    const error = { ...death, chain };
    const bulk = encodeStep(lostStep(standing, input, placedAt(error, start)));
    return { bulk, steps: 1, effects: 0, rejected: 0, error };
  }
}
