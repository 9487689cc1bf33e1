import { basename, resolve } from 'node:path';
import { isGameFile } from '../node/file-kinds.ts';
import { isScenarioFile } from '../node/find-scenarios.ts';
import type { TraceInput } from '../node/traces/reader.ts';
import type { Start } from '../sandbox/replay.ts';
import type { Operation } from '../session/activity.ts';
import { attachGame, chooseGame, isMendable, loadGame } from '../session/reload.ts';
import type { Session } from '../session/session.ts';
import { begin } from '../session/start.ts';
import { fail, problemOf } from '../values/user-error.ts';
import { writableExample } from './examples.ts';
import { shownPath } from './picker.ts';
import { addTrace, readScript } from './reading.ts';
import { traceScenario } from './scenarios.ts';
import type { WatchedGame } from './watched-game.ts';
import type { Workspace } from './workspace.ts';

export interface Opening {
  path: string;
  /** How a game begins. */
  start?: Start;
  /** A script to load. */
  commands?: string;
  /** The game to attach to a trace or a save. */
  game?: string;
}

/** Opens a game module or a scenario by its extension, and otherwise a trace or a save. It ends once a first screen can be shown. */
export async function openPath(workspace: Workspace, opening: Opening): Promise<void> {
  const path = writableExample(workspace.home, resolve(opening.path));
  const game = isGameFile(path) ? workspace.watchGame(path) : undefined;
  const session = workspace.newSession(game ? 'game' : 'trace', shownPath(path));
  // A game that does not load opens by itself once it is mended, unless something else is open by then.
  // In that case its error is only removed from the window, as it may no longer be true.
  if (game)
    game.onSave = () => {
      if (!workspace.session) return void openPath(workspace, opening).catch(() => {});
      if (workspace.activity.failure?.game === game) workspace.activity.setFailure(undefined);
      workspace.publish();
    };
  const fill = async (op: Operation): Promise<void> => {
    if (opening.commands !== undefined) session.script = await readScript(opening.commands);
    if (game) {
      const start = opening.start ?? { seed: '0' };
      session.add('main', await loadGame(session, op, game, (client) => begin(session, client, start)));
    } else if (isScenarioFile(path)) {
      const played = await traceScenario(workspace, session, path, op);
      const branch = session.add('main', played.history, { origin: { kind: 'scenario', path } });
      await attachGame(session, op, workspace.watchGame(played.game));
      branch.version = session.game!.version;
    } else await addTrace(workspace, session, 'main', path);
    workspace.settings.opened(path);
  };
  const before = workspace.session;
  await showWhenFilled(workspace, session, fill, game);
  const chosen = opening.game ?? gameForSave(session, before);
  if (chosen !== undefined && !game) await chooseGame(session, workspace.watchGame(chosen));
}

export async function openContent(workspace: Workspace, input: Exclude<TraceInput, string>): Promise<void> {
  const session = workspace.newSession('trace', input.name);
  const before = workspace.session;
  await showWhenFilled(workspace, session, () => addTrace(workspace, session, 'main', input));
  const game = gameForSave(session, before);
  if (game !== undefined) await chooseGame(session, workspace.watchGame(game));
}

/** A save that is opened over its own game goes on with that game. */
function gameForSave({ saves, current }: Session, before: Session | undefined): string | undefined {
  const { header } = current.history;
  return saves.has(header) && before?.game?.client.outline.name === header.game ? before.game.host.path : undefined;
}

/** Shows a session once `fill` has given it a branch. If that fails, what was open stays open. */
export function showWhenFilled(
  workspace: Workspace,
  session: Session,
  fill: (op: Operation) => Promise<unknown>,
  game?: WatchedGame,
): Promise<void> {
  const { activity, log, opening: earlier } = workspace;
  earlier?.controller.abort();
  const work = async (op: Operation): Promise<void> => {
    await earlier?.settled;
    const firstLine = log.nextId;
    try {
      await fill(op);
      if (op.signal.aborted && session.game) fail('CANCELLED', 'Cancelled.');
    } catch (error) {
      const problem = problemOf(error);
      if (problem.code !== 'CANCELLED') activity.setFailure({ problem, game });
      if (!isMendable(problem)) game?.close();
      await session.close(false);
      throw error;
    }
    log.dropBefore(firstLine);
    await workspace.show(session);
  };
  const controller = new AbortController();
  const opened = activity.run(`Opening ${basename(session.opened.path)}`, work, undefined, controller);
  workspace.opening = { controller, settled: opened.catch(() => {}) };
  return opened;
}
