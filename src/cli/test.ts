import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { UserError } from '../values/user-error.ts';
import { isGameFile } from '../node/file-kinds.ts';
import { FileWatcher } from '../node/file-watcher.ts';
import { findScenarios, foldersUnder, isSearched, SCENARIO, shown, unusedGoldens } from '../node/find-scenarios.ts';
import type { ScenarioPlan, Planner } from '../node/plan-scenarios.ts';
import { goldenMode, select, whyNone, type Selection } from '../node/select-scenarios.ts';
import type { InspectorPort } from '../game-host/inspector-port.ts';
import { fromHere, hasFailed, runSuite, withSuiteHost } from '../game-host/suite.ts';
import type { ScenarioResult, SuiteHost, SuiteOptions } from '../game-host/suite.ts';
import type { MutationReport } from '../mutate/mutate.ts';
import { printable } from '../values/format.ts';
import { inspectorFor, limitsOf, type GameFlags, type InspectFlags } from './games.ts';
import { printError, printNote, progress } from './output.ts';
import { chooseReporters, type ReporterFlags, type Summary } from './reporters/index.ts';

interface TestFlags extends GameFlags, InspectFlags, ReporterFlags {
  filter?: string;
  bail?: boolean;
  mutate?: boolean;
  shard?: { index: number; count: number };
  update?: boolean;
  watch?: boolean;
}

const NOT_MUTATED = 'Nothing was mutated: a suite that fails already cannot tell a mutant from the game.';

export async function test(given: string[], flags: TestFlags): Promise<number> {
  const paths = given.length > 0 ? given : ['.'];
  const inspector = await inspectorFor(flags);
  if (!flags.watch) return (await round(paths, flags, inspector)).summary.ok ? 0 : 1;
  let changed = (): void => {};
  let read: string[] | undefined;
  const watcher = new FileWatcher(() => changed());
  try {
    for (;;) {
      const change = new Promise<void>((done) => (changed = done));
      const readAt = Date.now();
      const folders = await foldersUnder(paths);
      // A new scenario, a module that was missing and a folder that may come to hold either count too.
      const isNew = (path: string): boolean =>
        isGameFile(path) || SCENARIO.test(path) || (isSearched(path) && !folders.includes(path));
      watcher.track(read ?? [], readAt, isNew, folders);
      try {
        read = (await round(paths, flags, inspector)).read.map((file) => resolve(file));
      } catch (error) {
        // A file that is being moved comes back; a wrong option does not mend itself.
        if (!read || !(error instanceof UserError)) throw error;
        printError(error.message);
      }
      watcher.track(read, readAt, isNew, folders);
      printNote('Watching for changes. Press Ctrl+C to stop.');
      await change;
    }
  } finally {
    watcher.close();
  }
}

async function round(
  paths: string[],
  flags: TestFlags,
  inspector?: InspectorPort,
): Promise<{ summary: Summary; read: string[] }> {
  const began = performance.now();
  const reporter = chooseReporters(flags);
  const selection: Selection = { names: [], matching: 0, chosen: 0, plans: [] };
  const sources = new Map<string, string>();
  const bail = new AbortController();
  let planner!: Planner;
  // The reader of scenarios is loaded only now, so that the game's process starts meanwhile.
  const planning = import('../node/plan-scenarios.ts').then(async ({ Planner }) => {
    planner = new Planner();
    return select(planner.plan(await findScenarios(paths, printNote)), flags, selection);
  });
  const options: SuiteOptions = {
    limits: limitsOf(flags),
    // A debugger follows one process.
    ...(inspector && { inspector, workers: 1 }),
    onOutput: (line) => process.stderr.write(`${printable(line)}\n`),
    goldens: goldenMode(flags),
    keepSteps: reporter.needsCoverage,
    sources,
    signal: bail.signal,
    onResult(result) {
      reporter.result(result);
      if (flags.bail && hasFailed(result)) bail.abort();
    },
  };
  const { results, mutants } = await withSuiteHost(options, async (host) => {
    const results = await runSuite(planning, options, host);
    const green = results.length > 0 && !results.some(hasFailed);
    return { results, mutants: flags.mutate && green ? await mutated(host, selection.plans) : undefined };
  });

  // After a bail, the rest are only counted.
  for (const plans = await planning; !plans.next().done;);
  for (const file of await unusedGoldens(paths, planner.files, planner.goldens))
    printNote(`No scenario here has ${file} as its golden. If its scenario is gone, delete it.`);
  const error = selection.chosen === 0 ? whyNone(selection, paths, flags) : undefined;
  const failed = results.filter(hasFailed).length;
  const summary: Summary = {
    ok: !error && failed === 0 && !mutants?.missed.length,
    passed: results.length - failed,
    failed,
    skipped: selection.chosen - results.length,
    coverage: reporter.needsCoverage ? await covered(results, flags) : undefined,
    ms: performance.now() - began,
    error,
    mutants,
    notMutated: flags.mutate && failed > 0 ? NOT_MUTATED : undefined,
  };
  if (error) printError(error);
  reporter.end(summary, results);
  return { summary, read: [...planner.files, ...sources.keys()] };
}

/** The mutants of every game that the plans name. */
async function mutated(host: SuiteHost, plans: ScenarioPlan[]): Promise<MutationReport> {
  const { mutateGame } = await import('../game-host/mutate-game.ts');
  const total: MutationReport = { caught: 0, missed: [], harmless: 0 };
  // Two scenarios may name one game by different paths.
  const gameOf = ({ game }: ScenarioPlan): string => realpathSync(game!);
  for (const game of [...new Set(plans.map(gameOf))].sort()) {
    const own = plans.filter((plan) => gameOf(plan) === game);
    const report = await mutateGame(host, own[0]!.game!, own, progress(`Mutating ${shown(game)}`));
    total.caught += report.caught;
    total.harmless += report.harmless;
    total.missed.push(...report.missed.map((mutant) => fromHere(game, mutant)));
  }
  return total;
}

async function covered(results: ScenarioResult[], flags: TestFlags): Promise<Summary['coverage']> {
  const { coverageOf } = await import('../game-host/scenario-coverage.ts');
  return coverageOf(results, { limits: limitsOf(flags) }).catch((error: unknown) => {
    throw error instanceof UserError ? new UserError(`Cannot measure coverage: ${error.message}`) : error;
  });
}
