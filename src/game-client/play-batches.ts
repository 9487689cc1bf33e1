import { lostStep, type StepInput } from '../sandbox/replay.ts';
import { placedAt } from '../trace/step-error.ts';
import { encodeStep } from '../trace/write.ts';
import type { Death, GameProcess, Played } from './protocol.ts';
import { orDeath } from './supervisor.ts';

interface PlayOptions {
  /** Runs a job on a process whose `play` engine stands after every step that has been yielded. */
  withEngine<T>(job: (process: GameProcess) => Promise<T>): Promise<T>;
  count: number;
  /** Input `index`, from 0. Without it, the game plays random moves. */
  inputAt?: ((index: number) => StepInput) | undefined;
  /** How many steps came before these. */
  before?: number;
  /** False where the steps' lines are not wanted. */
  record?: boolean;
}

/** A batch that has been sent. `end` is the index after its last input. */
interface Pending {
  process: GameProcess;
  end: number;
  answer: Promise<Played | { died: Death }>;
}

const FIRST_BATCH = 64;
const LARGEST_BATCH = 3000;
const BATCHES_AHEAD = 2;

/**
 * Plays inputs in batches, with the next one waiting in the game's process while the caller handles the last. If the
 * process dies, the batch is played again one input at a time, which loses no finished step and gives the fatal one a
 * failed step of its own.
 */
export async function* playBatches(options: PlayOptions): AsyncGenerator<Played, void> {
  const { withEngine, count, inputAt, before = 0, record = true } = options;
  let done = 0;
  let size = FIRST_BATCH;
  let singlyUntil = count === 1 ? 1 : 0;
  let pending: Pending[] = [];

  function sendAhead(process: GameProcess): void {
    for (let start = pending.at(-1)?.end ?? done; start < count && pending.length < BATCHES_AHEAD;) {
      const length = Math.min(size, count - start);
      const inputs = inputAt ? Array.from({ length }, (_, i) => inputAt(start + i)) : length;
      const batch = { inputs, before: before + start, record, follows: pending.length > 0 };
      const answer = orDeath(process, process.call.play(batch));
      // The caller may stop before it is awaited.
      answer.catch(() => {});
      pending.push({ process, end: (start += length), answer });
    }
  }

  while (done < count) {
    if (done < singlyUntil) {
      const played = await withEngine((process) => playOne(process, inputAt?.(done), before + done));
      if (!played) return;
      done++;
      yield played;
      continue;
    }
    if (pending.length === 0) await withEngine(async (process) => sendAhead(process));
    const { process, end, answer } = pending.shift()!;
    const played = await answer;
    if ('died' in played) {
      [singlyUntil, pending] = [pending.at(-1)?.end ?? end, []];
      continue;
    }
    if (played.steps === 0) return;
    done += played.steps;
    // The process skips whatever was waiting behind a batch that ended early.
    const whole = done === end && !played.error;
    if (!whole) pending = [];
    size = Math.min(Math.ceil(whole ? 1.25 * size : 0.75 * played.steps), LARGEST_BATCH);
    if (!played.error) sendAhead(process);
    yield played;
  }
}

/** Plays one input, or a random move if there is one to make. If that kills the process, it becomes a failed step. */
async function playOne(
  process: GameProcess,
  given: StepInput | undefined,
  before: number,
): Promise<Played | undefined> {
  const { call } = process;
  const standing = await call.standing();
  const input = given ?? (await call.randomMove());
  if (!input) return undefined;
  const played = await orDeath(process, call.play({ inputs: [input], before, record: true, follows: false }));
  if (!('died' in played)) return played;
  const {
    start,
    chain = 'command' in input ? [{ kind: 'command', name: input.command.type }] : [],
    ...death
  } = played.died;
  const error = { ...death, chain };
  const bulk = encodeStep(lostStep(standing, input, placedAt(error, start)));
  return { bulk, steps: 1, effects: 0, rejected: 0, error };
}
