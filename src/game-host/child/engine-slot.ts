import type { CheckedStore } from '../../core/checked/checked-store.ts';
import { machineOf, type Engine } from '../../core/engine.ts';
import type { Input, Played } from '../../game-client/protocol.ts';
import { landmarksOf } from '../../history/follow-edit.ts';
import { captureReads } from '../../record/reads.ts';
import { Replayer, type Start, type StepInput } from '../../sandbox/replay.ts';
import { TimedOut, type Instance } from '../../sandbox/sandbox.ts';
import type { Step, StepError } from '../../trace/step.ts';
import { JsonWriter } from '../../trace/json-writer.ts';
import { writeStep } from '../../trace/write.ts';
import { placedAt } from '../../trace/step-error.ts';
import { diff } from '../../values/diff.ts';
import { identical } from '../../values/equal.ts';
import { UserError } from '../../values/user-error.ts';
import { explain, placeOfChain } from './explain.ts';
import { describeWorkWith, limited, limitedBatch } from './time-limit.ts';

const lines = new JsonWriter();

/** Runs game code under the time limit. Whatever it throws becomes a `UserError`, placed in the function `kind`. */
export function runGameCode<T>(instance: Instance, kind: string, job: () => T): T {
  const chain = [{ kind, name: String(instance.game.name ?? 'game') }];
  describeWorkWith(() => chain);
  try {
    return limited(job);
  } catch (thrown) {
    throw new UserError(explain(thrown, instance, chain));
  }
}

/** One engine in the game's process, which the parent moves about a history. */
export class EngineSlot {
  readonly engine: Engine;
  readonly replayer: Replayer;
  readonly instance: Instance;

  constructor(instance: Instance, start: Start) {
    this.instance = instance;
    this.replayer = runGameCode(instance, 'save' in start ? 'save' : 'setup', () => new Replayer(instance.game, start));
    this.engine = this.replayer.engine;
  }

  /** Plays what `next` gives for a few milliseconds. Without `record`, steps are only counted. */
  play(next: () => Input | undefined, record: boolean): Played {
    const played: Played = { bulk: '', steps: 0, effects: 0, rejected: 0 };
    // The time limit may go off in the middle of a line, so this is where the last whole one ends.
    let end = 0;
    const keep = (step: Step): void => {
      if (record) end = writeStep(end > 0 ? lines.clear(end).char('\n') : lines.clear(), step).length;
      played.steps++;
      played.effects += step.effects.length;
      if (step.rejected !== undefined) played.rejected++;
    };
    const { replayer, instance } = this;
    const choosing = [{ kind: 'moves', name: String(instance.game.name) }];
    let failed: Step | undefined;
    let thrown: unknown;
    describeWorkWith(
      () => replayer.watch.interrupted('', '')?.error?.chain,
      (chain) => placeOfChain(instance, chain),
    );
    try {
      limitedBatch(() => {
        const input = next();
        if (input && this.hasMoved(input)) played.awaitsEdit = true;
        const step = input && !played.awaitsEdit ? replayer.play(this.aimed(input)) : undefined;
        if (step?.error) [failed, thrown] = [step, replayer.error];
        else if (step) keep(step);
        return step !== undefined && !failed;
      });
    } catch (error) {
      thrown = error;
      failed = error instanceof TimedOut ? replayer.watch.interrupted('TIMEOUT', error.message) : undefined;
      // No step was running. The steps before it are handed over first, and the next batch meets the fault again.
      if (!failed && played.steps === 0) throw new UserError(explain(error, instance, choosing));
    }
    if (!failed) return { ...played, bulk: lines.clear(end).text() };
    if (thrown) failed.error = { ...failed.error, ...explain(thrown, instance, failed.error!.chain) } as StepError;
    const error = failed.error!;
    keep(
      thrown instanceof TimedOut ? { ...failed, error: placedAt(error, placeOfChain(instance, error.chain)) } : failed,
    );
    return { ...played, bulk: lines.clear(end).text(), error };
  }

  /** Plays an input with its reads on record. */
  playWithReads(input: StepInput): Step {
    captureReads(this.engine);
    try {
      return runGameCode(this.instance, 'command', () => this.replayer.play(input));
    } finally {
      (machineOf(this.engine).store as CheckedStore).onRead = undefined;
    }
  }

  private hasMoved(input: Input): boolean {
    if (!input.landmarks || !('edit' in input)) return false;
    return !identical(input.landmarks, landmarksOf(machineOf(this.engine).store.raw, input.edit.changes));
  }

  /** Gives a restore that has a `target` the changes that lead there from where the engine is now. */
  private aimed(input: Input): StepInput {
    if (input.target === undefined || !('edit' in input)) return input;
    const changes = diff(machineOf(this.engine).store.raw, this.replayer.revive(input.target));
    return { ...input, edit: { ...input.edit, changes } };
  }
}
