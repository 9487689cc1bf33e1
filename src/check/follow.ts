import { TimedOut, type Sandbox, type Script, type Work } from '../sandbox/sandbox.ts';
import type { Explored } from './lane.ts';
import { Sitting } from './sitting.ts';
import { Tally } from './wiring.ts';

/**
 * What given games reach, such as a game's scenarios. Their failures are their own business. They are numbered from
 * `first`. `moves` and `view` are asked at each end, so that a derive which only they read counts as read.
 */
export async function follow(sandbox: Sandbox, scripts: readonly Script[], first: number): Promise<Explored> {
  const tally = new Tally();
  const games = new Map<number, Script>();
  const instance = await sandbox.fresh();

  function* play({ start, inputs }: Script, game: number): Work<void> {
    const sitting = new Sitting(sandbox, instance, tally);
    if (sitting.begin(start)) return;
    for (const [index, input] of inputs.entries()) {
      yield;
      tally.add(sitting.play(input), game, index + 1);
    }
    for (const question of ['moves', 'view'] as const) {
      yield;
      sitting.ask(question);
    }
  }

  for (const [index, script] of scripts.entries()) {
    try {
      sandbox.run(play(script, first + index));
    } catch (thrown) {
      if (!(thrown instanceof TimedOut)) throw thrown;
    }
    if (tally.hasExampleIn(first + index)) games.set(first + index, script);
  }
  return { runs: scripts.length, wiring: tally.wiring(), faults: [], games };
}
