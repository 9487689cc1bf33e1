import { assertPlayable, replayOf } from '../game-client/input-source.ts';
import type { GameClient } from '../game-client/game-client.ts';
import { firstDivergence } from '../history/compare.ts';
import type { History } from '../history/history.ts';
import { finish } from '../history/task.ts';
import { fail, problemOf, UserError, type Problem } from '../values/user-error.ts';
import type { Operation } from './activity.ts';
import type { Branch, BranchId } from './branch.ts';
import type { GameHost } from './hosts.ts';
import { append } from './play.ts';
import type { Session } from './session.ts';
import { beginAgain } from './start.ts';

/** Loads a game's code as it is now. It becomes the session's game only if `trial` succeeds on it. */
export function loadGame<T>(
  session: Session,
  op: Operation,
  host: GameHost,
  trial: (client: GameClient) => Promise<T>,
): Promise<T> {
  return host.load(op.signal, async (client) => {
    const result = await trial(client);
    if (session.closed.aborted) fail('CANCELLED', 'Cancelled.');
    const old = session.game;
    session.game = { host, client, version: (old?.version ?? 0) + 1 };
    void old?.client.close();
    if (old?.host !== host) old?.host.close();
    // The window shows a failure as the game's `problem`.
    host.onSave = () => void reload(session).catch(() => {});
    return result;
  });
}

/** Lets a trace be viewed and played on. Its steps stay as recorded until the game is next saved. */
export async function attachGame(session: Session, op: Operation, host: GameHost): Promise<void> {
  const { current } = session;
  const { history } = current;
  assertPlayable(history);
  if (session.awaited !== host) session.awaited?.close();
  session.awaited = undefined;
  try {
    await loadGame(session, op, host, async (client) => {
      if (history.stepCount > 0 || !session.saves.has(history.header)) return client.attach(history);
      // So far the save has only been read. The game loads it as a player's game would, with `migrate` and invariants.
      session.replaceHistory(current, await beginAgain(session, client, history.header));
      current.revision++;
    });
  } catch (error) {
    const problem = problemOf(error);
    if (isMendable(problem) && !session.closed.aborted) {
      session.awaited = host;
      host.onSave = () => void chooseGame(session, host).catch(() => {});
    } else host.close();
    if (problem.code !== 'CANCELLED') session.activity.setFailure({ problem });
    throw error;
  }
  const { client, version } = session.game!;
  const { name } = client.outline;
  const notice = `This trace is of "${history.header.game}", but the game is "${name}".`;
  if (name !== history.header.game && !session.notices.includes(notice)) session.notices.push(notice);
  for (const branch of session.branches) if (branch.version !== undefined) branch.version = version;
}

/** Attaches a game as an action of its own. A caller need not wait for a failure, as the window shows it anyway. */
export function chooseGame(session: Session, host: GameHost): Promise<void> {
  return session.act('Loading the game', (op) => attachGame(session, op, host));
}

/** Whether a change to the game's files could put it right. */
export function isMendable({ code }: Problem): boolean {
  return !['CANCELLED', 'BAD_INPUT', 'INTERNAL'].includes(code);
}

/** Loads the game afresh and replays the current branch on it. If either fails, the last good run and code stay. */
export function reload(session: Session): Promise<void> {
  // A newer save makes the reload in hand pointless, and may be the mending of a loop that it is stuck in.
  session.reloading?.abort();
  const controller = (session.reloading = new AbortController());
  const work = async (op: Operation): Promise<void> => {
    const game = session.playing();
    const { current } = session;
    try {
      const history = await loadGame(session, op, game.host, async (client) =>
        current.version === undefined ? undefined : replay(session, op, client, current),
      );
      if (history) adopt(session, current, history);
    } catch (error) {
      if (session.reloading === controller) game.problem = problemOf(error);
      throw error;
    }
  };
  return session.act('Reloading', work, controller);
}

/** Makes a branch the current one. A save replays only the current one, so any other is replayed now if it is stale. */
export async function selectBranch(session: Session, op: Operation, id: BranchId): Promise<void> {
  const { game } = session;
  const branch = (session.current = session.branch(id));
  if (!game || branch.version === undefined || branch.version === game.version) return;
  adopt(session, branch, await replay(session, op, game.client, branch));
}

export async function removeBranch(session: Session, op: Operation, id: BranchId): Promise<void> {
  const branch = session.branch(id);
  if (session.branches.length === 1) fail('BAD_INPUT', 'The only branch cannot be removed.');
  await branch.loading;
  session.remove(branch);
  return selectBranch(session, op, session.current.id);
}

async function replay(session: Session, op: Operation, client: GameClient, branch: Branch): Promise<History> {
  await branch.loading;
  const inputs = replayOf(branch.history, 0);
  const history = await beginAgain(session, client, branch.history.header);
  try {
    const done = await append(session, op, client, history, inputs);
    const error = session.hangs.get(history)?.get(done);
    if (!inputs.stop(done, error)) return history;
    const { effect, call, ...problem } = error!;
    throw new UserError({ ...problem, message: `At step ${done} of the replay: ${problem.message}` });
  } catch (error) {
    session.store.discard(history);
    throw error;
  }
}

/** Gives a branch its replay. If the outcome has changed, the old run stays as a branch, in place of any earlier one. */
function adopt(session: Session, branch: Branch, history: History): void {
  const old = branch.history;
  const divergence = finish(firstDivergence(old, history));
  branch.revision++;
  branch.version = session.game!.version;
  if (!divergence) return session.replaceHistory(branch, history);
  branch.history = history;
  const earlier = branch.reloaded && session.branch(branch.reloaded.old);
  // A trace that the user opened stays, as it may be the only record of its run.
  if (earlier && session.store.owns(earlier.history)) session.remove(earlier);
  const { id } = session.add(`${branch.name} before reload`, old, { version: undefined });
  branch.reloaded = { old: id, firstDifference: divergence.step };
}
