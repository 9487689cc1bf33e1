import { resolve } from 'node:path';
import { assertPlayable } from '../game-host/extend.ts';
import { problemOf, type Problem } from '../values/user-error.ts';
import type { GameLink } from './game-link.ts';
import { reload } from './reload.ts';
import type { Session } from './session.ts';
import type { Task } from './tasks.ts';
import type { Workspace } from './workspace.ts';

/** The steps stay as they were recorded, until the game is next saved. A broken game attaches once it is mended. */
export async function attachGame(workspace: Workspace, session: Session, task: Task, path: string): Promise<undefined> {
  const { history } = session.current;
  assertPlayable(history);
  const game = workspace.link(resolve(path));
  game.version = session.game?.version ?? 0;
  void session.awaited?.close();
  session.awaited = undefined;
  try {
    await game.load(task.signal, async (stage) => {
      const { name } = stage.game.outline;
      await stage.seat('play', history, { step: history.stepCount });
      const notice = `This trace is of "${history.header.game}", but the game is "${name}".`;
      if (name !== history.header.game && !session.notices.includes(notice)) session.notices.push(notice);
    });
  } catch (error) {
    if (isMendable(problemOf(error)) && !session.ended.signal.aborted) {
      session.awaited = game;
      game.onSave = () => void (workspace.session === session && attachOrComplain(workspace, game.path));
    } else void game.close();
    throw error;
  }
  // The session may have closed meanwhile, and would not close this game again.
  if (session.ended.signal.aborted) return void (await game.close());
  void session.game?.close();
  session.game = game;
  for (const branch of session.branches) if (branch.version !== undefined) branch.version = game.version;
  watchForSaves(workspace, game);
}

/** For when no caller waits for the outcome. */
export async function attachOrComplain(workspace: Workspace, path: string): Promise<void> {
  const outcome = await workspace.act('Loading the game', (session, task) =>
    attachGame(workspace, session, task, path),
  );
  if (!outcome.ok && outcome.problem.code !== 'CANCELLED') workspace.setFailure({ problem: outcome.problem });
  workspace.publish();
}

/** Whether a change to the game's files could put it right. */
export function isMendable({ code }: Problem): boolean {
  return code !== 'CANCELLED' && code !== 'BAD_INPUT';
}

export function watchForSaves(workspace: Workspace, game: GameLink): void {
  game.onSave = () => void (workspace.session?.game === game && reload(workspace));
}
