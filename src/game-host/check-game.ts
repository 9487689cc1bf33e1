import { check, type Checked, type Phase } from '../check/check.ts';
import type { CheckOptions } from '../check/plan.ts';
import { isFatal } from '../game-client/protocol.ts';
import { isWithin } from '../node/find-scenarios.ts';
import { inputOf, startOf } from '../sandbox/replay.ts';
import type { Script } from '../sandbox/sandbox.ts';
import { fail } from '../values/user-error.ts';
import { withCheckWorkers, type BundledGame } from './check-workers.ts';
import type { PoolOptions } from './pool.ts';
import { runSuite, type ScenarioResult } from './suite.ts';

interface CheckGameOptions extends CheckOptions, PoolOptions {
  /** A folder whose scenarios do not count, as they are the check's own. */
  ignore?: string;
  onProgress: (phase: Phase, fraction: number) => void;
}

const NOTHING_TO_PLAY = `The game has neither "moves" nor "schemas", so there is no way to tell what to send. Add either:
  moves: (ctx) => [{ type: 'EndTurn' }, …],      the commands worth offering now
  schemas: { Move: z.object({ dx: z.int() }) },  each command's payload, in any Standard Schema library`;

/** Checks a game. Throws a `UserError` where it cannot be loaded or played, or is cancelled. */
export function checkGame(
  module: string,
  game: BundledGame | Promise<BundledGame>,
  options: CheckGameOptions,
): Promise<Checked> {
  return withCheckWorkers(game, options, async (workers) => {
    if (!workers.declared.hasMoves && workers.declared.schemas.length === 0) fail('BAD_INPUT', NOTHING_TO_PLAY);
    return check(workers, options, playScenarios(module, options).then(workers.follow), options.onProgress);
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
