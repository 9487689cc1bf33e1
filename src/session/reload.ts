import { assertPlayable } from '../game-client/input-source.ts';
import type { GameClient } from '../game-client/game-client.ts';
import { History } from '../history/history.ts';
import { startOf } from '../sandbox/replay.ts';
import { problemOf, throwIfCancelled, type Problem } from '../values/user-error.ts';
import type { Operation } from './activity.ts';
import { dataOf, type Branch, type BranchId } from './branch.ts';
import { startConfirming } from './confirm.ts';
import type { GameHost } from './hosts.ts';
import { firstDifferingStep, replay } from './replay.ts';
import type { Session } from './session.ts';
import { beginAgain } from './start.ts';

/** Loads a game's code as it is now. It becomes the session's game only if `tryOut` succeeds on it. */
export async function loadGame<T>(
  session: Session,
  op: Operation,
  host: GameHost,
  tryOut: (client: GameClient) => Promise<T>,
): Promise<T> {
  const { client, result } = await host.load(op.signal, async (client) => {
    const result = await tryOut(client);
    throwIfCancelled(session.closed);
    return { client, result };
  });
  const old = session.game;
  session.game = { host, client, version: host.version, isReload: old?.host === host };
  void old?.client.close();
  if (old?.host !== host) old?.host.close();
  for (const { origin } of session.branches) if (origin.kind === 'scenario') host.watchToo(origin.path);
  // The window shows a failure as the game's `problem`.
  host.onSave = () => void reload(session).catch(() => {});
  return result;
}

/** Runs `setup` only to learn which files it reads. Those are part of the code's version, and are watched. */
async function runSetup(client: GameClient, { header }: History): Promise<undefined> {
  await client.begin(startOf(header), (made) => new History(made)).catch(() => {});
}

/** Lets a trace be viewed and played on. Its steps stay as recorded until the game is next saved. */
export async function attachGame(session: Session, op: Operation, host: GameHost): Promise<void> {
  const { current } = session;
  const { history } = current;
  if (session.awaited?.host !== host) session.awaited?.host.close();
  session.awaited = undefined;
  try {
    const loadedSave = await loadGame(session, op, host, async (client) => {
      // So far the save has only been read. The game loads it as a player's game would, with `migrate` and invariants.
      if (history.stepCount === 0 && session.saves.has(history.header) && !current.fixed)
        return beginAgain(session, client, history.header);
      if (history.header.imported) return undefined;
      await runSetup(client, history);
      await client.attach(history);
    });
    if (!loadedSave) return startConfirming(session);
    Object.assign(current, { version: host.version, revision: current.revision + 1 });
    session.replaceHistory(current, loadedSave);
  } catch (error) {
    const problem = problemOf(error);
    if (isMendable(problem) && !session.closed.aborted)
      host.onSave = () =>
        void session.act('Loading the game', (next) => attachGame(session, next, host)).catch(() => {});
    else host.close();
    if (problem.code === 'CANCELLED') throw error;
    session.awaited = { host, problem };
    session.activity.setFailure({ problem });
    throw error;
  }
}

/** Attaches a game as an action of its own. A caller need not wait for a failure, as the window shows it anyway. */
export function chooseGame(session: Session, host: GameHost): Promise<void> {
  return session.act('Loading the game', (op) => {
    assertPlayable(session.current.history);
    return attachGame(session, op, host);
  });
}

/** Whether a change to the game's files could put it right. */
export function isMendable({ code }: Problem): boolean {
  return !['CANCELLED', 'BAD_INPUT', 'INTERNAL'].includes(code);
}

/** Loads the game afresh and replays the current branch on it. If either fails, the last good run and code stay. */
export function reload(session: Session): Promise<void> {
  // A newer save makes the reload in hand pointless, and may fix an endless loop that it is stuck in.
  session.reloading?.abort();
  const controller = (session.reloading = new AbortController());
  const work = async (op: Operation): Promise<void> => {
    const game = session.game ?? session.playing();
    const { current } = session;
    try {
      const rerun = await loadGame(session, op, game.host, async (client) =>
        isReplayed(current) ? runAgain(session, op, client, current) : runSetup(client, current.history),
      );
      if (rerun) adopt(session, current, rerun);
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
  if (!game?.isReload || !isReplayed(branch) || branch.version === game.version) return;
  // A scenario is run on the files as they are, which are not the code that runs while they have a problem.
  if (branch.origin.kind !== 'scenario' || !game.problem)
    adopt(session, branch, await runAgain(session, op, game.client, branch));
}

/** A branch's run on newer code. With `notes`, those of the old run no longer hold. */
interface ReplayedRun {
  history: History;
  notes?: string[];
}

/** Replays a branch. That of a scenario is run as a scenario, so that what it expects is checked again. */
async function runAgain(session: Session, op: Operation, client: GameClient, branch: Branch): Promise<ReplayedRun> {
  const { origin } = branch;
  if (origin.kind !== 'scenario' || !session.runScenario) return { history: await replay(session, op, client, branch) };
  await runSetup(client, branch.history);
  try {
    return { history: await session.runScenario(origin.path, op), notes: [] };
  } catch (error) {
    if (op.signal.aborted) throw error;
    const note = `The scenario could not be run again, so nothing here was checked. ${problemOf(error).message}`;
    return { history: await replay(session, op, client, branch), notes: [note] };
  }
}

function isReplayed({ fixed, history }: Branch): boolean {
  return !fixed && !history.header.imported;
}

/** Gives a branch its run on the running code. If the outcome has changed, the old run stays as a branch. */
export function adopt(session: Session, branch: Branch, { history, notes }: ReplayedRun): void {
  const [old, data] = [branch.history, dataOf(branch)];
  const step = firstDifferingStep(old, history);
  branch.revision++;
  branch.version = session.game!.version;
  branch.notes = notes ?? branch.notes;
  if (step === undefined) return session.replaceHistory(branch, history);
  branch.history = history;
  const origin = { kind: 'reload', of: branch.id } as const;
  const { id } = session.add(`${branch.name} before reload`, old, {
    ...data,
    origin,
    fixed: true,
    reloaded: undefined,
  });
  const earlier = branch.reloaded?.old;
  branch.reloaded = { old: id, firstDifference: step };
  removeIfBetween(session, branch, earlier);
  session.store.record(session);
}

/** Of a branch's old runs, the first and the last stay on show, with any that was played on from. */
function removeIfBetween(session: Session, { id }: Branch, earlier: BranchId | undefined): void {
  const oldRuns = session.branches.filter(({ origin }) => origin.kind === 'reload' && origin.of === id);
  const between = oldRuns.slice(1).find((run) => run.id === earlier);
  if (between && !session.branches.some(({ forkedFrom }) => forkedFrom?.branch === earlier))
    session.remove(between, 'reload');
}
