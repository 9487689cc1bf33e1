import { audit, type Audit } from '../check/audit.ts';
import { codeCoverage, type CodeCoverage } from '../check/coverage.ts';
import { isFatal } from '../game-client/protocol.ts';
import { scriptsOf } from './check-game.ts';
import { bundleWithSources } from './check-workers.ts';
import { Pool, type PoolOptions } from './pool.ts';
import { steppingBundle } from './stepping-bundle.ts';
import type { ScenarioResult } from './suite.ts';

/** What one game's scenarios reach. */
export interface Coverage {
  game: string;
  scenarios: number;
  wiring: Audit;
  code: CodeCoverage;
}

/** The results must have their steps. A game that does not load is left out, as its scenarios have said why. */
export async function coverageOf(
  results: readonly ScenarioResult[],
  { limits, signal }: PoolOptions,
): Promise<Coverage[]> {
  const started = results.filter(({ run }) => run);
  const coverage: Coverage[] = [];
  const pool = new Pool({ limits, signal, workers: 1 });
  try {
    for (const game of new Set(started.map(({ game }) => game!).sort())) {
      const own = started.filter((result) => result.game === game);
      // Lines are counted in the scenarios themselves, since their checks run code too, such as a derive.
      const scripts = own.flatMap(({ script, failures }) =>
        failures.some(({ code }) => code && isFatal({ code })) ? [] : { ...script!, verify: [] },
      );
      const plain = await bundleWithSources(game);
      const bundle = await steppingBundle(plain.bundle.entry, plain.sources);
      await pool.run(bundle, async ({ call }) => {
        const declared = await call.declared();
        const wiring = audit((await call.follow(scriptsOf(own))).wiring, declared);
        const { counts } = await call.countScenarios(scripts);
        coverage.push({ game, scenarios: own.length, wiring, code: codeCoverage(bundle.codeMap, counts, declared) });
      });
    }
    return coverage;
  } finally {
    await pool.close();
  }
}
