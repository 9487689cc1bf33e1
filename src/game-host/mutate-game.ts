import { basename } from 'node:path';
import { isFatal, type Bundle, type GameCalls, type GameProcess } from '../game-client/protocol.ts';
import { mutate, type MutantWorkers, type MutationReport, type Passing } from '../mutate/mutate.ts';
import type { ScenarioPlan } from '../node/plan-scenarios.ts';
import { UserError } from '../values/user-error.ts';
import { addWorkersWhile } from './add-workers.ts';
import type { Pool } from './pool.ts';
import type { SuiteHost } from './suite.ts';

// A new process starts cold, and has to play each scenario on the whole game again. Less work than this does not repay it.
const WORTH_SHARING_MS = 3000;
const LOOK_EVERY_MS = 500;

/**
 * Mutates one game, on the processes that have just run its scenarios. `plans` are those scenarios, which all passed.
 * The game's files are relative to its module's folder.
 */
export async function mutateGame(
  { pool, bundleOf }: SuiteHost,
  game: string,
  plans: readonly ScenarioPlan[],
  onProgress: (fraction: number) => void,
): Promise<MutationReport> {
  const scenarios = plans.flatMap((plan): Passing[] =>
    plan.failure ? [] : [{ file: plan.file, script: plan.script, hasGolden: plan.golden !== undefined }],
  );
  scenarios.sort((a, b) => (a.file < b.file ? -1 : 1));
  return mutate(workersOn(pool, await bundleOf(game), scenarios), scenarios, onProgress);
}

function workersOn(pool: Pool, bundle: Bundle, scenarios: Passing[]): MutantWorkers {
  const scripts = new Map(scenarios.map(({ file, script }) => [file, script]));
  const ready = new WeakSet<GameProcess>();
  const ask = <T>(question: (call: GameCalls) => Promise<T>): Promise<T> =>
    pool.run(bundle, async (process) => {
      if (!ready.has(process)) await process.call.keepScenarios(scripts);
      ready.add(process);
      return question(process.call);
    });
  return {
    mutantsOfTables: () => ask((call) => call.mutantsOfTables()),
    survey: (files) => ask((call) => call.survey(files)),
    tryMutant: (mutant, files) =>
      ask((call) => call.tryMutant(mutant, files)).catch((error: unknown) =>
        error instanceof UserError && isFatal(error.problem) ? 'caught' : Promise.reject(error),
      ),
    async placeMutants(mutants) {
      const places = mutants.length > 0 ? await ask((call) => call.placeMutants(mutants)) : [];
      // A function from a library has no line of the user's.
      return places.map((place) => place ?? { file: basename(bundle.entry), line: 1 });
    },
    map: (items, job) => mapShared(items, job, pool.size),
  };
}

/** Starts with one job at a time, and runs one more, up to `most`, whenever plenty of work seems to be left. */
async function mapShared<T, R>(items: readonly T[], job: (item: T) => Promise<R>, most: number): Promise<R[]> {
  const began = performance.now();
  const results: R[] = [];
  let taken = 0;
  async function work(): Promise<void> {
    while (taken < items.length) {
      const index = taken++;
      results[index] = await job(items[index]!);
    }
  }
  const leftMs = (): number => ((performance.now() - began) / taken) * (items.length - taken);
  await addWorkersWhile((started) => started < most && leftMs() >= WORTH_SHARING_MS, LOOK_EVERY_MS, work);
  return results;
}
