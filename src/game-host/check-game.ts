import { check, type Checked, type CheckListener } from '../check/check.ts';
import type { FindResult } from '../check/find/find.ts';
import { LONGEST_PLAY, type CheckOptions } from '../check/plan.ts';
import { searchBudget } from '../check/work.ts';
import { isFatal } from '../game-client/protocol.ts';
import { isWithin } from '../node/find-scenarios.ts';
import { inputOf, startOf } from '../sandbox/replay.ts';
import type { Script } from '../sandbox/sandbox.ts';
import { readLineBreakpoint } from '../values/line-breakpoint.ts';
import { withCheckWorkers, type BundledGame } from './check-workers.ts';
import type { PoolOptions } from './pool.ts';
import { gameFile } from './stepping-bundle.ts';
import { runSuite, type ScenarioResult } from './suite.ts';

interface CheckGameOptions extends CheckOptions, CheckListener, PoolOptions {
  /** A folder whose scenarios do not count, as they are the check's own. */
  ignore?: string;
}

interface FindOptions extends PoolOptions, Pick<CheckOptions, 'origin' | 'steps' | 'search'> {
  /** The text of a breakpoint. A line's file is named from the working folder or from the game's. */
  condition: string;
  /** Without it, the game may begin with any seed. */
  seed?: string | undefined;
  onProgress: (fraction: number) => void;
}

/** Checks a game. Throws a `UserError` where it cannot be loaded or played, or is cancelled. */
export function checkGame(
  module: string,
  game: BundledGame | Promise<BundledGame>,
  options: CheckGameOptions,
): Promise<Checked> {
  return withCheckWorkers(game, options, (workers) =>
    check(workers, options, playScenarios(module, options).then(workers.follow), options),
  );
}

/** Searches for a short play that meets a condition. It throws as `checkGame` does, and for a condition that is no good. */
export async function findInGame(game: BundledGame | Promise<BundledGame>, options: FindOptions): Promise<FindResult> {
  const { origin, seed = '0', steps = LONGEST_PLAY, search = 1 } = options;
  return withCheckWorkers(game, { ...options, workers: 1 }, async ({ findPlay, codeMap }) => {
    const [{ bundle }, line] = [await game, readLineBreakpoint(options.condition)];
    const condition = line
      ? options.condition.replace(line.file, () => gameFile(bundle.entry, codeMap, line.file))
      : options.condition;
    const seeds = { first: seed, only: options.seed !== undefined };
    return findPlay({ ...searchBudget(search), seed, index: 0, origin, steps, seeds, condition }, options.onProgress);
  });
}

/** Runs the scenarios of a game, but for those under `ignore`, and gives what each played. */
async function playScenarios(module: string, { ignore, limits, workers, signal }: CheckGameOptions): Promise<Script[]> {
  const { scenariosOf } = await import('../node/plan-scenarios.ts');
  const isIgnored = (file: string): boolean => !!ignore && isWithin(ignore, file) && !isWithin(ignore, module);
  const plans = (await scenariosOf(module)).flatMap((plan) =>
    plan.failure || isIgnored(plan.file)
      ? []
      : [{ ...plan, script: { ...plan.script, verify: [] }, golden: undefined }],
  );
  if (plans.length === 0) return [];
  return scriptsOf(await runSuite(plans.values(), { limits, workers, signal, keepSteps: true }));
}

export function scriptsOf(results: readonly ScenarioResult[]): Script[] {
  return results.flatMap(({ run }) =>
    run?.header
      ? [{ start: startOf(run.header), inputs: run.steps.filter(({ error }) => !isFatal(error)).map(inputOf) }]
      : [],
  );
}
