// An exported page has no game, but may hold its views. src/game-client/record-views.ts says how.
import type { GameClient } from '../game-client/game-client.ts';
import type { Scene } from '../game-client/protocol.ts';
import { howReplayDiffers, recordViews, type Picture } from '../game-client/record-views.ts';
import type { Cursor, History } from '../history/history.ts';
import type { TaskControl } from '../history/task.ts';
import { assertFitsPage } from '../reading/page.ts';
import { fail, UserError } from '../values/user-error.ts';
import type { Operation } from './activity.ts';
import type { Branch, BranchId } from './branch.ts';
import type { Session } from './session.ts';

/** The stored view after the cursor's step, where the branch has views and no game is open to give a better one. */
export function storedScene(session: Session, id: BranchId, { step }: Cursor): Promise<Scene> | undefined {
  const { history, loading } = session.branch(id);
  const read = session.game ? undefined : session.views.get(history);
  if (!read) return undefined;
  // The trace itself is read first.
  return Promise.resolve(loading)
    .then(read)
    .then((views) => ({ ...(views.stateAt({ step }) as Picture), moves: [], moveCount: 0 }));
}

/** The views that a page of a branch's first `steps` holds, or a note on why the open game gives none. */
export async function viewsToExport(
  session: Session,
  op: Operation,
  { history, version }: Branch,
  steps: number,
): Promise<{ views?: History | undefined; note?: string }> {
  const { game } = session;
  if (!game?.client.outline.hasView || history.header.imported) return { views: await session.views.get(history)?.() };
  try {
    return { views: await viewsOf(game.client, history, steps, op, version === game.version) };
  } catch (error) {
    if (!(error instanceof UserError) || op.signal.aborted) throw error;
    return { note: `The page has no views. ${error.message}` };
  }
}

/** Unless the game is known to have `madeIt`, this first replays the history, and throws the code `DIFFERS` if it must. */
export async function viewsOf(
  client: GameClient,
  history: History,
  steps: number,
  op: TaskControl,
  madeIt = false,
): Promise<History> {
  const [recorded, running] = [history.header.game, client.outline.name];
  if (recorded !== running) fail('DIFFERS', `The trace is of "${recorded}", but the game is "${running}".`);
  assertFitsPage('The trace', history);
  const share = (from: number, size: number) => ({ ...op, report: (done: number) => op.report(from + done * size) });
  const difference = madeIt ? undefined : await howReplayDiffers(client, history, steps, share(0, 0.2));
  if (difference) fail('DIFFERS', `The game ${difference}`);
  return recordViews(client, history, steps, share(0.2, 0.8), (views) =>
    assertFitsPage('The trace with its views', history, views),
  );
}
