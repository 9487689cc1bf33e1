import { existsSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Bundle, ScenarioJob, TimedRun } from '../game-client/protocol.ts';
import { shown } from '../node/find-scenarios.ts';
import type { GoldenMode } from '../node/golden.ts';
import { isReplaceable, TRACE } from '../node/outputs.ts';
import type { ScenarioPlan } from '../node/plan-scenarios.ts';
import { hideFromGit } from '../node/write-text.ts';
import type { Place, ScenarioFailure, Run } from '../scenario/model.ts';
import { errorFailure } from '../scenario/acceptance.ts';
import type { WholeScenario } from '../scenario/run.ts';
import { getOrAdd } from '../values/get-or-add.ts';
import { problemOf, type Problem } from '../values/user-error.ts';
import { addWorkersWhile } from './add-workers.ts';
import { bundleGame } from './bundle.ts';
import { Pool, type PoolOptions } from './pool.ts';

/** Paths are as `shown` gives them, those in failures too. */
export interface ScenarioResult {
  file: string;
  name: string;
  game?: string;
  ms: number;
  /** None, where it passed. */
  failures: ScenarioFailure[];
  /** What was played, where it failed or `keepSteps` was set. */
  run?: Run;
  /** What was asked for, where `keepSteps` was set. */
  script?: WholeScenario;
  /** The trace that it left, where it failed. */
  trace?: string;
  /** The golden trace that it wrote. */
  wrote?: string;
}

export const hasFailed = ({ failures }: ScenarioResult): boolean => failures.length > 0;

export interface SuiteOptions extends PoolOptions {
  /** By default, `compare`. */
  goldens?: GoldenMode;
  keepSteps?: boolean;
  /** Filled with the text of each file of the games, by absolute path. */
  sources?: Map<string, string>;
  onResult?(result: ScenarioResult): void;
}

// About what it costs to start a process and load a game, so a short suite is quickest on one.
const ADD_PROCESS_MS = 500;
// A message costs as much as a short scenario, so short ones travel together.
const BATCH_MS = 50;
const LARGEST_BATCH = 16;

/** The processes that run a suite, and its games, each bundled when it is first asked for. */
export interface SuiteHost {
  pool: Pool;
  bundleOf(game: string): Promise<Bundle>;
}

/** Starts a process at once, and ends all of them when `work` is done. */
export async function withSuiteHost<T>(options: SuiteOptions, work: (host: SuiteHost) => Promise<T>): Promise<T> {
  // A timer or a promise can outlive its scenario, and must not fail the one that happens to be running.
  const strayError = ({ message, file, line }: Problem): void =>
    options.onOutput?.(`Outside any step${file ? `, at ${file}:${line}` : ''}: ${message}`, 'stderr');
  const pool = new Pool({ ...options, strayError });
  const bundles = new Map<string, Promise<Bundle>>();
  const bundleOf = (game: string): Promise<Bundle> => getOrAdd(bundles, game, () => bundleGame(game, options.sources));
  try {
    return await work({ pool, bundleOf });
  } finally {
    void pool.close();
  }
}

/**
 * Runs scenarios on their games as they are now, and gives the results in order of file. A process starts while
 * `planning` is under way, and each plan is taken while earlier ones run. Once `signal` aborts, no more are reported.
 * Without a `host`, it has one of its own.
 */
export async function runSuite(
  planning: Iterator<ScenarioPlan> | Promise<Iterator<ScenarioPlan>>,
  options: SuiteOptions,
  host?: SuiteHost,
): Promise<ScenarioResult[]> {
  if (!host) return withSuiteHost(options, (own) => runSuite(planning, options, own));
  const { pool, bundleOf } = host;
  const { signal, goldens = 'compare', keepSteps = false } = options;
  const results: ScenarioResult[] = [];

  /** Runs the first of these plans, and as many of the next as are of the same game, up to the first that fails. */
  async function play(plans: ScenarioPlan[]): Promise<TimedRun[]> {
    const first = plans[0]!;
    if (first.failure) return [{ ms: 0, steps: [], failures: [first.failure] }];
    const { game } = first;
    const jobs: ScenarioJob[] = [];
    for (const plan of plans) {
      if (plan.failure || plan.game !== game) break;
      jobs.push({ script: plan.script, keepSteps: keepSteps || !!plan.golden });
    }
    try {
      return await pool.run(bundleOf(game), ({ call }) => call.runScenarios(jobs));
    } catch (thrown) {
      if (jobs.length === 1)
        return [{ ms: 0, steps: [], failures: [errorFailure(problemOf(thrown), first.script.at)] }];
      // Only one of them ended the process, and running each alone tells which.
      const runs: TimedRun[] = [];
      for (const plan of plans.slice(0, jobs.length)) runs.push(...(await play([plan])));
      return runs;
    }
  }

  async function resultOf(
    plan: ScenarioPlan,
    { ms, ...run }: TimedRun,
  ): Promise<Omit<ScenarioResult, 'file' | 'name'>> {
    if (plan.failure) return { ms, failures: run.failures };
    const { file, golden } = plan;
    const trace = tracePathOf(file);
    const result: Omit<ScenarioResult, 'file' | 'name'> = { ms, failures: run.failures };
    if (golden && run.failures.length === 0) {
      const { checkGolden } = await import('../node/golden.ts');
      const checked = await checkGolden(golden, run.header!, run.steps, goldens);
      if (checked === 'written') result.wrote = shown(golden.value);
      else if (checked !== 'same') run.failures.push(checked);
    }
    const failed = run.failures.length > 0;
    if (run.header && (failed || keepSteps)) result.run = run;
    if (keepSteps) result.script = plan.script;
    if (await replaceTrace(trace, failed ? run : undefined)) result.trace = shown(trace);
    return result;
  }

  async function runInTurn(): Promise<void> {
    const waiting: ScenarioPlan[] = [];
    for (let size = 1; !signal?.aborted;) {
      for (let next; waiting.length < size && !(next = plans.next()).done;) waiting.push(next.value);
      if (waiting.length === 0) return;
      const runs = await play(waiting);
      size = Math.min(LARGEST_BATCH, Math.ceil(BATCH_MS / Math.max(...runs.map(({ ms }) => ms))));
      for (const run of runs) {
        if (signal?.aborted) return;
        const plan = waiting.shift()!;
        const { file, name, game } = plan;
        const { failures, ...rest } = await resultOf(plan, run);
        if (signal?.aborted) return;
        const placed = failures.map((failure) => inWorkingFolder(failure, game));
        results.push({ file, name, ...(game && { game: shown(game) }), failures: placed, ...rest });
        options.onResult?.(results.at(-1)!);
      }
    }
  }

  const plans = await planning;
  // With one more than there are processes, a plan has always been read by the time that a process comes free.
  await addWorkersWhile((started) => started <= pool.size, ADD_PROCESS_MS, runInTurn);
  return results.sort((a, b) => (a.file < b.file ? -1 : 1));
}

export function tracePathOf(file: string): string {
  return join(dirname(file), '.vera', `${basename(file).replace(/\.scenario\.yaml$/, '')}.vera.jsonl`);
}

/** Removes the last run's trace, and says whether it wrote this one's. A folder that cannot be written fails no test. */
async function replaceTrace(path: string, run: Run | undefined): Promise<boolean> {
  try {
    if (existsSync(path) && isReplaceable(path, TRACE)) rmSync(path);
    if (!run?.header) return false;
    const { traceLines } = await import('../node/golden.ts');
    const { withFailures } = await import('../scenario/run.ts');
    const { exportTrace } = await import('../node/traces/writer.ts');
    await exportTrace(path, traceLines(run.header, withFailures(run.header, run)));
    hideFromGit(dirname(path));
    return true;
  } catch {
    return false;
  }
}

function inWorkingFolder(failure: ScenarioFailure, game: string | undefined): ScenarioFailure {
  const { source, stack } = failure;
  if (!source || !game) return failure;
  return { ...failure, source: fromHere(game, source), ...(stack && { stack: stack.map((at) => fromHere(game, at)) }) };
}

/** A place in a game's code, with its file named from the working folder and not from the game's. */
export function fromHere<T extends Place>(game: string, place: T): T {
  return { ...place, file: shown(join(dirname(game), place.file)) };
}
