import { existsSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fail } from '../values/user-error.ts';
import { shown } from '../node/find-scenarios.ts';
import { Planner, scenariosOf, type ScenarioPlan } from '../node/plan-scenarios.ts';
import { runSuite, tracePathOf, type ScenarioResult, type SuiteOptions } from '../game-host/suite.ts';
import { writeText } from '../node/write-text.ts';
import { missLines } from '../text/miss.ts';
import { withFailures } from '../scenario/run.ts';
import { writeScenario } from '../scenario/write.ts';
import type { ScenarioFailure } from '../scenario/model.ts';
import type { Operation } from '../session/activity.ts';
import type { History } from '../history/history.ts';
import { action } from '../session/api.ts';
import type { BranchId, StepRef } from '../session/branch.ts';
import { adopt } from '../session/reload.ts';
import type { Session } from '../session/session.ts';
import { encodeStep } from '../trace/write.ts';
import type { Workspace } from './workspace.ts';

/** One scenario file. It has `failures`, if only an empty list, once it has been run or found unreadable. */
export interface ScenarioRow {
  file: string;
  name: string;
  failures?: ScenarioFailure[];
  /** It failed after its game had started, so `openScenario` on its file lands on the failing step. */
  openable?: boolean;
}

type RowOptions = Pick<SuiteOptions, 'keepSteps' | 'goldens'>;

/** The scenarios of the open game: those that name it, in the nearest folder above it that has a `package.json`. */
export function scenarioApi(workspace: Workspace) {
  const game = (): string => resolve(workspace.opened().game?.host.path ?? fail('BAD_INPUT', 'Choose the game first.'));
  const runRows = async (plans: ScenarioPlan[], options?: RowOptions): Promise<ScenarioRow[]> => {
    const work = (op: Operation): Promise<ScenarioResult[]> => run(workspace, plans, op, options);
    const results = await workspace.activity.run('Running scenarios', work, workspace.opened().closed);
    return results.map(({ file, name, failures, run }) => ({ file, name, failures, openable: run !== undefined }));
  };
  return {
    scenarios: async (): Promise<ScenarioRow[]> =>
      (await scenariosOf(game())).map(({ file, name, failure }) => ({ file, name, failures: failure && [failure] })),
    /** By default, all of them. */
    runScenarios: async (files?: string[]) =>
      runRows((await scenariosOf(game())).filter(({ file }) => files?.includes(file) ?? true)),
    /** Runs a scenario, and shows it as a branch beside the others. Gives its failing step, or else its last. */
    openScenario: action(
      workspace.opened,
      'Running the scenario',
      async (session, op, file: string): Promise<StepRef> => {
        const { problem, host } = session.playing();
        if (problem) fail('BAD_INPUT', 'The last save of the game did not load. Mend it, then open the scenario.');
        const path = resolve(file);
        const history = await rerunScenario(workspace, session, path, op);
        host.watchToo(path);
        const earlier = session.branches.find(({ origin }) => origin.kind === 'scenario' && origin.path === path);
        if (earlier) adopt(session, earlier, { history, notes: [] });
        const name = basename(path).replace(/\.scenario\.\w+$/, '');
        session.current = earlier ?? session.add(name, history, { origin: { kind: 'scenario', path } });
        return { branch: session.current.id, step: history.firstFailure ?? history.stepCount };
      },
    ),
    /**
     * Writes a branch's first `count` steps to a new scenario in `tests` beside the game, with its golden trace and any save
     * that it starts from. Unless it passes at once, nothing is left.
     */
    async saveScenario(id: BranchId, count: number, name: string): Promise<ScenarioRow> {
      const session = workspace.opened();
      const { history } = session.branch(id);
      const { seed, options, from, dispatches } = history.header;
      const save =
        from || dispatches ? await session.playing().client.queries.ask(history, { step: 0 }, 'save') : undefined;
      const steps = Array.from({ length: count }, (_, index) => history.step(index + 1));
      const stem = stemFor(join(dirname(game()), 'tests'), name);
      const start = save === undefined ? { seed, options } : { from: `${basename(stem)}.save.json` };
      const draft = {
        name: name.trim(),
        game: `../${basename(game())}`,
        ...start,
        steps,
        stateAfter: (step: number) => history.stateAt({ step }),
      };
      const file = `${stem}.scenario.yaml`;
      const texts = {
        [file]: writeScenario({ ...draft, expect: 'results' }),
        ...(save && { [`${stem}.save.json`]: save }),
      };
      const files = [...Object.keys(texts), `${stem}.vera.jsonl`];
      const taken = files.find(existsSync);
      if (taken) fail('BAD_INPUT', `${taken} is there already. Choose another name.`);
      try {
        for (const [path, text] of Object.entries(texts)) writeText(path, text, 'wx');
        const [row = fail('CANCELLED', 'Cancelled.')] = await runRows([...new Planner().plan([file])], {
          goldens: 'create',
        });
        const [failure] = row.failures!;
        if (!failure) return row;
        const why = missLines(failure).join('\n');
        fail(
          'BAD_INPUT',
          `No test was saved, since the game as it is now does not play these steps the same way.\n${why}`,
        );
      } catch (error) {
        for (const path of [...files, tracePathOf(file)]) rmSync(path, { force: true });
        throw error;
      }
    },
  };
}

/** Runs the scenario of one of a session's branches again. */
export async function rerunScenario(
  workspace: Workspace,
  session: Session,
  path: string,
  op: Operation,
): Promise<History> {
  const { history, game } = await traceScenario(workspace, session, path, op);
  if (realpathSync(game) === resolve(session.playing().host.path)) return history;
  session.store.discard(history);
  fail('BAD_INPUT', `${shown(path)} is a scenario of another game.`);
}

/** Runs one scenario for a session to show, and gives its trace and the path of its game. */
export async function traceScenario(
  workspace: Workspace,
  session: Session,
  path: string,
  op: Operation,
): Promise<{ history: History; game: string }> {
  const [result] = await run(workspace, [...new Planner().plan([shown(path)])], op, { keepSteps: true });
  if (!result) fail('CANCELLED', 'Cancelled.');
  const { run: played, game, failures } = result;
  if (!played?.header || !game)
    fail('BAD_INPUT', failures.map(({ file, line, message }) => `${file}:${line}: ${message}`).join('\n'));
  // Not from the trace that a run leaves, since the scenario's folder may be read-only.
  const history = session.store.create(played.header);
  for (const step of withFailures(played.header, played)) history.append(encodeStep(step));
  session.store.flush(history);
  return { history, game: resolve(game) };
}

function run(
  workspace: Workspace,
  plans: ScenarioPlan[],
  op: Operation,
  options?: RowOptions,
): Promise<ScenarioResult[]> {
  let done = 0;
  const onResult = (): void => op.report(++done / plans.length);
  return runSuite(plans.values(), { ...workspace.gameOptions, ...options, signal: op.signal, onResult });
}

function stemFor(folder: string, name: string): string {
  const stem = name
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join('-')
    .slice(0, 60);
  if (!stem) fail('BAD_INPUT', 'Give the test a name that says what it proves.');
  return shown(join(folder, stem));
}
