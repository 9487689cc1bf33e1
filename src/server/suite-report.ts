import { resolve } from 'node:path';
import type { Audit } from '../check/audit.ts';
import type { LineRange } from '../check/coverage.ts';
import { hasFailed, runSuite, withSuiteHost } from '../game-host/suite.ts';
import type { MutationReport } from '../mutate/mutate.ts';
import type { Operation } from '../session/activity.ts';
import type { CodeVersion } from '../session/branch.ts';
import type { Session } from '../session/session.ts';
import { fail, throwIfCancelled } from '../values/user-error.ts';
import { checkProgress } from './checking.ts';
import { watchScenarios } from './scenario-watch.ts';
import type { Workspace } from './workspace.ts';

/** How well a game's scenarios test it. The game's files are named from its module's folder. */
export interface SuiteReport {
  version: CodeVersion;
  /** How many checks had finished before it, which tells whether it or the last check is the newer. */
  checksBefore: number;
  /** A digest of the scenarios that it ran. The status has that of the files as they are now. */
  scenarioVersion: string;
  passed: number;
  failed: number;
  /** What they reached. Absent if none got as far as starting the game. */
  coverage?: { wiring: Audit; unreached: LineRange[] };
  /** Present if they were asked for. `null` if a scenario fails, as nothing is mutated then. */
  mutants?: MutationReport | null;
}

interface SuiteApi {
  /** Runs the open game's scenarios as `vera test --coverage` does, and with `mutate` as `--mutate` does too. */
  reportOnSuite(mutate: boolean): Promise<SuiteReport>;
  /** Waits for a run that is under way, so that a page that was reloaded gets its result. */
  lastSuiteReport(): Promise<SuiteReport | undefined>;
}

/** The share of the progress bar that the plain run takes, where mutants follow. */
const PLAIN_SHARE = 0.15;

const reports = new WeakMap<Session, Promise<SuiteReport | undefined>>();

export function suiteApi(workspace: Workspace): SuiteApi {
  const { opened, activity } = workspace;
  const { limits } = workspace.gameOptions;

  async function report(session: Session, mutate: boolean, op: Operation): Promise<SuiteReport> {
    const { host, version } = session.playing();
    const game = resolve(host.path);
    const { plans, version: scenarioVersion } = await watchScenarios(session, game, () => workspace.publish());
    if (plans.length === 0) fail('BAD_INPUT', 'This game has no scenarios yet. Play a few steps, then Save as test.');
    const [{ coverageOf }, { mutateGame }] = await Promise.all([
      import('../game-host/scenario-coverage.ts'),
      import('../game-host/mutate-game.ts'),
    ]);
    const share = mutate ? PLAIN_SHARE : 1;
    let done = 0;
    const onResult = (): void => op.report((share * ++done) / plans.length);
    const options = { limits, signal: op.signal, keepSteps: true, onResult };
    return withSuiteHost(options, async (suiteHost) => {
      const results = await runSuite(plans.values(), options, suiteHost);
      throwIfCancelled(op.signal);
      const failed = results.filter(hasFailed).length;
      const onProgress = (fraction: number): void => op.report(share + (1 - share) * fraction);
      const mutants = mutate && failed === 0 ? await mutateGame(suiteHost, plans[0]!.game!, plans, onProgress) : null;
      const [covered] = await coverageOf(results, options);
      // An example is a step of a scenario, which is on no branch to be shown.
      const parts = covered?.wiring.parts.map(({ example, ...part }) => part) ?? [];
      return {
        ...{ version, scenarioVersion, checksBefore: checkProgress(session).finished },
        ...{ passed: results.length - failed, failed },
        ...(covered && { coverage: { wiring: { ...covered.wiring, parts }, unreached: covered.code.unreached } }),
        ...(mutate && { mutants }),
      };
    });
  }

  return {
    reportOnSuite(mutate) {
      const session = opened();
      const label = mutate ? 'Mutating' : 'Measuring coverage';
      const running = activity.run(label, (op) => report(session, mutate, op), session.closed);
      const earlier = reports.get(session);
      const latest = running.catch(() => earlier);
      reports.set(session, latest);
      return running;
    },
    lastSuiteReport: async () => reports.get(opened()),
  };
}
