import { lostStep, type StepInput } from '../sandbox/replay.ts';
import { placedAt } from '../trace/step-error.ts';
import { encodeStep } from '../trace/write.ts';
import { SUSPENDED, type GameProcess, type Played, type RandomPlay } from './protocol.ts';
import { orDeath } from './supervisor.ts';

interface BatchOptions {
  /** Runs a job on a process whose `play` engine stands after every step that has been yielded. */
  withEngine<T>(job: (process: GameProcess) => Promise<T>): Promise<T>;
  count: number;
  /** Input `index`, from 0. It is `caughtUp` if every step before it has been handled. Without it, moves are random. */
  inputAt?: ((index: number, caughtUp: boolean) => StepInput) | undefined;
  /** Random moves end once the game has an outcome, even if it offers more. */
  untilOutcome?: boolean;
  /** How many steps came before these. */
  before?: number;
  /** False where the steps' lines are not wanted. */
  record?: boolean;
}

const FIRST_BATCH = 64;
const LARGEST_BATCH = 3000;

/**
 * Plays inputs in batches, with the next one running in the game's process while the caller handles the last. If the
 * process dies, the batch is played again one input at a time, which loses no finished step and gives the fatal one a
 * failed step of its own.
 */
export async function* playBatches(options: BatchOptions): AsyncGenerator<Played, void> {
  const { withEngine, count, inputAt, before = 0, record = true, untilOutcome = false } = options;
  // Play that goes on from a later step must not repeat the first steps' choices.
  const random: RandomPlay = { drawn: before, untilOutcome };
  let done = 0;
  let size = FIRST_BATCH;
  let singlyUntil = count === 1 ? 1 : 0;
  let pending: ReturnType<typeof send> | undefined;

  function send(process: GameProcess, caughtUp: boolean) {
    const length = Math.min(size, count - done);
    const inputs = inputAt
      ? Array.from({ length }, (_, i) => inputAt(done + i, caughtUp && i === 0))
      : { ...random, count: length };
    const answer = orDeath(process, process.call.play({ inputs, before: before + done, record }));
    // The caller may stop before it is awaited.
    answer.catch(() => {});
    return { process, length, answer };
  }

  while (done < count) {
    if (done < singlyUntil) {
      const played = await withEngine((process) => playOne(process, inputAt?.(done, true), random, before + done));
      if (!played) return;
      done++;
      random.drawn = played.drawn ?? random.drawn;
      yield played;
      continue;
    }
    const { process, length, answer } = pending ?? (await withEngine(async (process) => send(process, true)));
    const played = await answer.catch((error: unknown) => {
      if (process.death?.code !== SUSPENDED) throw error;
    });
    pending = undefined;
    if (!played) continue;
    if ('died' in played) {
      singlyUntil = done + length;
      continue;
    }
    if (played.steps === 0 && played.awaitsEdit) continue;
    if (played.steps === 0) return;
    done += played.steps;
    random.drawn = played.drawn ?? random.drawn;
    // The process answers after a few milliseconds, and the inputs that it had no time for are sent again.
    size = Math.min(Math.ceil(1.25 * played.steps), LARGEST_BATCH);
    if (!played.error && !played.awaitsEdit && done < count) pending = send(process, false);
    yield played;
  }
}

/** Plays one input, or a random move if there is one to make. If that kills the process, it becomes a failed step. */
async function playOne(
  process: GameProcess,
  given: StepInput | undefined,
  random: RandomPlay,
  before: number,
): Promise<Played | undefined> {
  const { call } = process;
  const standing = await call.standing();
  const { input, drawn } = given ? { input: given, drawn: random.drawn } : await call.randomMove(random);
  if (!input) return undefined;
  const played = await orDeath(process, call.play({ inputs: [input], before, record: true }));
  if (!('died' in played)) return { ...played, drawn };
  const sent = 'command' in input ? [{ kind: 'command', name: input.command.type }] : [];
  const { start, chain = sent, ...death } = played.died;
  const error = { ...death, chain };
  const bulk = encodeStep(lostStep(standing, input, placedAt(error, start)));
  return { bulk, steps: 1, effects: 0, rejected: 0, drawn, error };
}
