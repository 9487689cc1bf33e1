import { existsSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Failure, Run } from '../../scenario/model.ts';
import { errorFailure } from '../../scenario/outcome.ts';
import { bundleGame, type Bundle } from '../bundle.ts';
import type { SuiteParent, SuiteWorker } from '../child/suite-worker.ts';
import { Pool, type PoolOptions } from '../pool.ts';
import { hideFromGit } from '../scratch-folder.ts';
import { shown } from '../../node/find-scenarios.ts';
import type { GoldenMode } from './golden.ts';
import { runJobs } from './jobs.ts';
import type { Plan } from './plan.ts';

/** Paths are as `shown` gives them, those in failures too. */
export interface ScenarioResult {
  file: string;
  name: string;
  game?: string;
  ms: number;
  /** None, where it passed. */
  failures: Failure[];
  /** What was played, where it failed or `keepSteps` was set. */
  run?: Run;
  /** The trace that it left, where it failed or `keepTraces` was set. */
  trace?: string;
  /** The golden trace that it wrote. */
  wrote?: string;
}

interface SuiteOptions {
  goldens: GoldenMode;
  /** About how many plans there will be. */
  count: number;
  keepSteps?: boolean;
  keepTraces?: boolean;
  signal?: AbortSignal;
  onResult(result: ScenarioResult): void;
}

/** One run of some scenarios, on their games as they are now. Making it starts a process, so `close` it. */
export class Suite {
  /** The text of each file of the games, by absolute path. */
  readonly sources = new Map<string, string>();
  private readonly bundles = new Map<string, Promise<Bundle>>();
  private readonly pool: Pool<SuiteWorker>;

  constructor(options: PoolOptions) {
    this.pool = new Pool('suite-worker', { bundle: (game) => this.bundle(game) } satisfies SuiteParent, options);
  }

  async run(plans: Iterable<Plan>, options: SuiteOptions): Promise<void> {
    const { signal, keepSteps = false, keepTraces = false } = options;
    const report = (plan: Plan, { failures, ...rest }: Omit<ScenarioResult, 'file' | 'name'>): void => {
      const { file, name, game } = plan;
      const placed = failures.map((failure) => inWorkingFolder(failure, game));
      if (!signal?.aborted)
        options.onResult({ file, name, ...(game && { game: shown(game) }), failures: placed, ...rest });
    };
    function* runnable(): Generator<Plan & { failure?: undefined }, void> {
      for (const plan of plans) {
        if (plan.failure) report(plan, { ms: 0, failures: [plan.failure] });
        else yield plan;
      }
    }

    await runJobs(this.pool, {
      jobs: runnable(),
      count: options.count,
      signal,
      perform: async (call, plan) => {
        const { file, game, script, golden } = plan;
        const trace = tracePathOf(file);
        if (existsSync(trace)) rmSync(trace);
        const [{ ms, ...run }] = await Promise.all([
          call.run(game, script, keepSteps || keepTraces || !!golden),
          this.bundle(game),
        ]);
        const result: Omit<ScenarioResult, 'file' | 'name'> = { ms, failures: run.failures };
        if (golden && run.failures.length === 0) {
          const { checkGolden } = await import('./golden.ts');
          const verdict = await checkGolden(golden, run.header!, run.steps, options.goldens);
          if (verdict === 'written') result.wrote = shown(golden.value);
          else if (verdict !== 'same') run.failures.push(verdict);
        }
        const failed = run.failures.length > 0;
        if (run.header && (failed || keepSteps)) result.run = run;
        if (run.header && (failed || keepTraces) && (await leaveTrace(trace, run))) result.trace = shown(trace);
        report(plan, result);
      },
      failed: (plan, problem) => report(plan, { ms: 0, failures: [errorFailure(problem, plan.script.at)] }),
    });
  }

  close(): void {
    void this.pool.close();
  }

  private bundle(game: string): Promise<Bundle> {
    if (!this.bundles.has(game)) this.bundles.set(game, bundleGame(game, this.sources));
    return this.bundles.get(game)!;
  }
}

function tracePathOf(file: string): string {
  return join(dirname(file), '.vera', `${basename(file).replace(/\.scenario\.yaml$/, '')}.vera.jsonl`);
}

/** False in a folder that cannot be written, where the failure is still worth reporting. */
async function leaveTrace(path: string, run: Run): Promise<boolean> {
  const { traceLines } = await import('./golden.ts');
  const { withFailures } = await import('../../scenario/run.ts');
  const { exportTrace } = await import('../../node/traces/writer.ts');
  try {
    await exportTrace(path, traceLines(run.header!, withFailures(run.header!, run)));
    hideFromGit(dirname(path));
    return true;
  } catch {
    return false;
  }
}

function inWorkingFolder(failure: Failure, game: string | undefined): Failure {
  const { source } = failure;
  return source && game
    ? { ...failure, source: { ...source, file: shown(join(dirname(game), source.file)) } }
    : failure;
}
