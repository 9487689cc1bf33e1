import { basename, resolve } from 'node:path';
import { isGameFile } from '../node/file-kinds.ts';
import { fail, problemOf } from '../values/user-error.ts';
import { parseSeed } from '../values/seed.ts';
import { isScenarioFile } from '../node/find-scenarios.ts';
import type { TraceInput } from '../node/traces/reader.ts';
import type { Outcome } from './api.ts';
import { attachGame, isMendable, watchForSaves } from './attaching.ts';
import { discardKept, readKept } from './kept.ts';
import { attemptAsync } from './outcome.ts';
import { shownPath } from './picker.ts';
import { beginRun } from './play.ts';
import { addTrace } from './reading.ts';
import { traceScenario } from './scenario-api.ts';
import { Session } from './session.ts';
import type { Task } from './tasks.ts';
import type { Workspace } from './workspace.ts';

/** `prepare` is given the session before it is shown, and again whenever a game that would not load is tried anew. */
export function openPath(
  workspace: Workspace,
  given: string,
  seed = '0',
  prepare?: (session: Session) => void,
): Promise<Outcome> {
  const path = resolve(given);
  const session = new Session(workspace.home, isGameFile(path) ? 'game' : 'trace', shownPath(path));
  prepare?.(session);
  const retry = (): unknown => workspace.session ?? openPath(workspace, path, seed, prepare);
  const fill = async (task: Task): Promise<void> => {
    if (isScenarioFile(path)) {
      const { trace, game } = await traceScenario(workspace, path, task);
      const branch = await addTrace(workspace, session, 'main', trace);
      await branch.loading;
      await attachGame(workspace, session, task, game);
    } else if (session.kind === 'trace') await addTrace(workspace, session, 'main', path);
    else {
      const start = { seed: parseSeed(seed) };
      const game = (session.game = workspace.link(path));
      session.add('main', await game.load(task.signal, (stage) => beginRun(session, stage, start)));
    }
    workspace.settings.opened(path);
  };
  return open(workspace, session, fill, retry);
}

export function openContent(workspace: Workspace, input: Exclude<TraceInput, string>): Promise<Outcome> {
  const session = new Session(workspace.home, 'trace', input.name);
  return open(workspace, session, async () => void (await addTrace(workspace, session, 'main', input)));
}

/** Copies a kept session into a new one, and only then lets go of the old. */
export function recover(workspace: Workspace, id: string): Promise<Outcome> {
  const session = new Session(workspace.home, 'trace', 'recovered history');
  return open(workspace, session, async (task) => {
    const record = readKept(workspace.home, id);
    for (const { name, file, current, fixed } of record.branches) {
      const branch = await addTrace(workspace, session, name, file, true);
      await branch.loading;
      if (task.signal.aborted) fail('CANCELLED', 'Cancelled.');
      session.drop(branch.swap(await session.forkRun(branch.run, branch.history.stepCount, task)));
      if (fixed) branch.version = undefined;
      if (current) session.current = branch;
    }
    try {
      if (record.game) await attachGame(workspace, session, task, record.game);
      if (record.game) Object.assign(session, { kind: 'game', path: shownPath(record.game) });
    } catch (error) {
      if (task.signal.aborted) throw error;
      session.notices.push(`The game did not load, so the history was opened without it. ${problemOf(error).message}`);
    }
    session.describe();
    discardKept(workspace.home, id);
    workspace.kept();
  });
}

/** Shows a session once `fill` has given it a branch. If that fails, what was open stays open. */
function open(
  workspace: Workspace,
  session: Session,
  fill: (task: Task) => Promise<void>,
  retry?: () => void,
): Promise<Outcome> {
  const controller = new AbortController();
  const earlier = workspace.opening;
  earlier?.controller.abort();
  const work = async (task: Task): Promise<undefined> => {
    await earlier?.settled;
    const { mark } = workspace.log;
    try {
      await fill(task);
      if (task.signal.aborted && session.game) fail('CANCELLED', 'Cancelled.');
    } catch (error) {
      const { game } = session;
      const problem = problemOf(error);
      const mendable = game && retry && isMendable(problem);
      if (mendable) [game.onSave, session.game] = [retry, undefined];
      if (problem.code !== 'CANCELLED') workspace.setFailure({ problem, game: mendable ? game : undefined });
      await session.close();
      throw error;
    }
    if (session.game) watchForSaves(workspace, session.game);
    workspace.log.dropBefore(mark);
    await workspace.replace(session);
  };
  const settled = attemptAsync(() =>
    workspace.tasks.run(`Opening ${basename(session.path)}`, work, new AbortController().signal, controller),
  );
  workspace.opening = { controller, settled };
  return settled;
}
