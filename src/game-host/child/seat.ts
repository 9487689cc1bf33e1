import type { CheckedStore } from '../../core/checked/checked-store.ts';
import { machineOf, type Engine } from '../../core/engine.ts';
import { captureReads } from '../../record/reads.ts';
import { Replayer, type Start, type StepInput } from '../../sandbox/replay.ts';
import type { Step, StepError } from '../../trace/step.ts';
import { encodeHeader, StepLines } from '../../trace/write.ts';
import { applyChanges, type Change } from '../../values/change.ts';
import { placedAt } from '../../trace/step-error.ts';
import { UserError } from '../../values/user-error.ts';
import { explain, placeOfChain, type LoadedGame } from './load-game.ts';
import { describeWorkWith, limited, limitedBatch, TimedOut } from './time-limit.ts';

/** What came of one batch of inputs. */
export interface Played {
  /** The steps' lines, joined by line breaks. */
  bulk: string;
  steps: number;
  effects: number;
  rejected: number;
  /**
   * The error of the batch's last step: a failure ends a batch. After `TIMEOUT` the seat must be started again.
   * The line of a hang is the sampled one here. It can differ between runs, so the step has that of its function.
   */
  error?: StepError;
}

/** Runs game code under the time limit. Whatever it throws becomes a `UserError`, placed in the function `kind`. */
export function guarded<T>(loaded: LoadedGame, kind: string, job: () => T): T {
  const chain = [{ kind, name: String(loaded.game.name ?? 'game') }];
  describeWorkWith(() => chain);
  try {
    return limited(job);
  } catch (thrown) {
    throw new UserError(explain(thrown, loaded, chain));
  }
}

/** One engine in the game's process, which the parent moves about a history. */
export class Seat {
  readonly engine: Engine;
  readonly replayer: Replayer;
  private readonly loaded: LoadedGame;
  private readonly lines = new StepLines();

  constructor(loaded: LoadedGame, start: Start) {
    this.loaded = loaded;
    this.replayer = guarded(loaded, 'setup', () => new Replayer(loaded.game, start));
    this.engine = this.replayer.engine;
  }

  headerLine(): string {
    return encodeHeader(this.replayer.watch.header);
  }

  /** Goes to another moment by its changes. No game code runs, and as this edit is no step the recorder is not told. */
  shift(changes: Change[], rng: number, dispatches: number): void {
    const machine = machineOf(this.engine);
    const { observer } = machine.pipeline;
    machine.pipeline.observer = undefined;
    try {
      if (changes.length > 0) this.engine.edit('move', (state) => applyChanges(state, this.replayer.revive(changes)));
    } finally {
      machine.pipeline.observer = observer;
    }
    machine.dice.position = rng;
    machine.dispatches = dispatches;
  }

  /** Plays what `next` gives for a few milliseconds. Without `record`, steps are only counted. */
  play(next: () => StepInput | undefined, record: boolean): Played {
    const played: Played = { bulk: '', steps: 0, effects: 0, rejected: 0 };
    const keep = (step: Step): void => {
      if (record) this.lines.add(step);
      played.steps++;
      played.effects += step.effects.length;
      if (step.rejected !== undefined) played.rejected++;
    };
    const { replayer, loaded } = this;
    const choosing = [{ kind: 'moves', name: String(loaded.game.name) }];
    let failed: Step | undefined;
    let thrown: unknown;
    describeWorkWith(
      () => replayer.watch.interrupted('', '')?.error?.chain,
      (chain) => placeOfChain(loaded, chain),
    );
    try {
      limitedBatch(() => {
        const input = next();
        const step = input && replayer.play(input);
        if (step?.error) [failed, thrown] = [step, replayer.error];
        else if (step) keep(step);
        return step !== undefined && !failed;
      });
    } catch (error) {
      thrown = error;
      failed = error instanceof TimedOut ? replayer.watch.interrupted('TIMEOUT', error.message) : undefined;
      // No step was running. The steps before it are handed over first, and the next batch meets the fault again.
      if (!failed && played.steps === 0) throw new UserError(explain(error, loaded, choosing));
    }
    if (!failed) return { ...played, bulk: this.lines.take() };
    if (thrown) failed.error = { ...failed.error, ...explain(thrown, loaded, failed.error!.chain) } as StepError;
    const error = failed.error!;
    keep(
      thrown instanceof TimedOut ? { ...failed, error: placedAt(error, placeOfChain(loaded, error.chain)) } : failed,
    );
    return { ...played, bulk: this.lines.take(), error };
  }

  /** Plays an input with its reads on record. */
  playWithReads(input: StepInput): Step {
    captureReads(this.engine);
    try {
      return guarded(this.loaded, 'command', () => this.replayer.play(input));
    } finally {
      (machineOf(this.engine).store as CheckedStore).guard.onRead = undefined;
    }
  }
}
