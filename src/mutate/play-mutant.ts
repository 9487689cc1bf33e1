import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Place, Run } from '../scenario/model.ts';
import { runScenario, type WholeScenario } from '../scenario/run.ts';
import type { SourceLocation } from '../values/user-error.ts';
import { breakGame, functionOf } from './break-game.ts';
import { firstDifference } from './difference.ts';
import { subjectOf, type Mutant } from './mutant.ts';

/** What a mutant got wrong with no scenario failing, at the line of the command after which it did. */
export interface Unnoticed extends Place {
  difference: string;
}

/**
 * Runs a scenario on a mutant, or without one on the whole game. Chance and the clock are faked, so that a game that
 * uses them gives the same result each time.
 */
export function playMutant(sandbox: Sandbox, script: WholeScenario, mutant?: Mutant, limitMs?: number): Promise<Run> {
  return runScenario(script, {
    ...sandbox,
    async fresh(world) {
      const instance = await sandbox.fresh(world);
      return mutant ? { ...instance, game: breakGame(instance.game, mutant) } : instance;
    },
    run: (work, options) => sandbox.run(work, { ...options, real: false, limitMs }),
  });
}

/** For two runs of the script that both passed. */
export function unnoticedIn({ steps }: WholeScenario, whole: Run, broken: Run): Unnoticed | undefined {
  const found = firstDifference(whole, broken);
  if (!found) return undefined;
  const places = steps.flatMap(({ at, writes, command }) => [
    ...(writes.length > 0 ? [at] : []),
    ...(command ? [command.at] : []),
  ]);
  return { ...places[found.step]!, difference: found.text };
}

/** The line in each mutant's function that makes its effect or follow-up. Where a helper does, the function's first. */
export async function placeMutants(sandbox: Sandbox, mutants: Mutant[]): Promise<(SourceLocation | undefined)[]> {
  const { game, placeOf } = await sandbox.fresh();
  return mutants.map((mutant) => {
    const subject = subjectOf(mutant);
    return placeOf(functionOf(game, mutant), subject && `type: ${JSON.stringify(subject)}`);
  });
}
