import { resolve, sep } from 'node:path';
import { audit, type Audit } from '../../check/audit.ts';
import { inputOf } from '../../sandbox/replay.ts';
import type { Script } from '../../sandbox/lab.ts';
import { bundleGame } from '../bundle.ts';
import { isFatal } from '../perform.ts';
import { findScenarios, isSameFile, projectOf } from '../../node/find-scenarios.ts';
import type { ScenarioResult } from '../suite/suite.ts';
import { withCrew, type CrewOptions } from './crew.ts';

/** What one game's scenarios reach. */
export interface Coverage {
  game: string;
  scenarios: number;
  wiring: Audit;
}

/** Runs the scenarios of a game, but for those under `ignore`, and gives what each played. */
export async function playScenarios(module: string, options: CrewOptions & { ignore?: string }): Promise<Script[]> {
  const files = (await findScenarios([projectOf(module)])).filter(
    (file) => !options.ignore || !isWithin(options.ignore, file) || isWithin(options.ignore, module),
  );
  if (files.length === 0) return [];
  const [{ Planner }, { Suite }] = await Promise.all([import('../suite/plan.ts'), import('../suite/suite.ts')]);
  const plans = [...new Planner().plan(files)].flatMap((plan) => {
    return !plan.failure && isSameFile(plan.game, module)
      ? [{ ...plan, script: { ...plan.script, verify: [] }, golden: undefined }]
      : [];
  });
  if (plans.length === 0) return [];
  const results: ScenarioResult[] = [];
  const suite = new Suite({ ...options, onOutput: undefined });
  try {
    const { signal = new AbortController().signal } = options;
    const onResult = (result: ScenarioResult): number => results.push(result);
    await suite.run(plans, { goldens: 'compare', count: plans.length, keepSteps: true, signal, onResult });
  } finally {
    suite.close();
  }
  return scriptsOf(results);
}

/** The results must have their steps. A game that does not load is left out, as its scenarios have said why. */
export async function coverageOf(results: readonly ScenarioResult[], options: CrewOptions): Promise<Coverage[]> {
  const coverage: Coverage[] = [];
  for (const game of new Set(results.flatMap(({ game, run }) => (game && run ? [game] : [])).sort())) {
    const scripts = scriptsOf(results.filter((result) => result.game === game));
    await withCrew(bundleGame(game), { ...options, workers: 1 }, async (crew) => {
      coverage.push({
        game,
        scenarios: scripts.length,
        wiring: audit((await crew.follow(scripts)).wiring, crew.declared),
      });
    });
  }
  return coverage;
}

function scriptsOf(results: readonly ScenarioResult[]): Script[] {
  return results
    .toSorted((a, b) => (a.file < b.file ? -1 : 1))
    .flatMap(({ run }) => {
      if (!run?.header) return [];
      return {
        start: { seed: run.header.seed },
        inputs: run.steps.filter(({ error }) => !isFatal(error)).map(inputOf),
      };
    });
}

function isWithin(folder: string, path: string): boolean {
  return resolve(path).startsWith(resolve(folder) + sep);
}
