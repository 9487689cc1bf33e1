import { TimedOut, type Instance, type Sandbox, type Script, type Work } from '../sandbox/sandbox.ts';
import { ask } from '../sandbox/questions.ts';
import { Replayer } from '../sandbox/replay.ts';
import type { Hooks } from '../stepping/hooks.ts';
import { UserError } from '../values/user-error.ts';
import { VeraError } from '../core/errors.ts';
import type { BatchResult } from './batch.ts';
import { BlockCounter } from './block-counter.ts';
import { countingDerives } from './playthrough.ts';
import { Tally } from './wiring.ts';

/**
 * What given games reach, such as a game's scenarios. Their failures are their own business. They are numbered below
 * zero. `moves`, `label` and `view` are asked at each end, so that a derive which only they read counts as read.
 */
export async function follow(sandbox: Sandbox, hooks: Hooks, scripts: readonly Script[]): Promise<BatchResult> {
  const tally = new Tally();
  const games = new Map<number, Script>();
  const blocks = new BlockCounter(hooks);

  function* play(instance: Instance, { start, inputs }: Script, game: number): Work<void> {
    sandbox.environment.seek(0, 0);
    const replayer = new Replayer(instance.game, start);
    for (const [index, input] of inputs.entries()) {
      yield;
      sandbox.environment.seek(0, index + 1);
      tally.add(replayer.play(input), game, index + 1);
    }
    for (const question of ['outcome', 'moves', 'label', 'view'] as const) {
      // What only these three run, the scenario has not reached.
      if (question === 'moves') blocks.collect();
      yield;
      try {
        ask(question, instance, replayer.engine);
      } catch {
        // The check itself reports this.
      }
    }
    hooks.counts.fill(0);
  }

  for (const [index, script] of scripts.entries()) {
    const number = index - scripts.length;
    // As when it is tested, each scenario has the module to itself.
    const instance = await sandbox.fresh();
    try {
      sandbox.run(
        play({ ...instance, game: countingDerives(instance.game, (name) => tally.computed(name)) }, script, number),
      );
    } catch (thrown) {
      if (!(thrown instanceof TimedOut || thrown instanceof VeraError || thrown instanceof UserError)) throw thrown;
    }
    if (tally.hasExampleIn(number)) games.set(number, script);
  }
  blocks.collect();
  return { runs: scripts.length, wiring: tally.wiring(), faults: [], games, counts: [...blocks.totals], outcomes: [] };
}
