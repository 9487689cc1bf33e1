import { firstDivergence } from '../history/compare.ts';
import { finish } from '../history/task.ts';
import { replayOf } from '../game-host/extend.ts';
import { UserError } from '../values/user-error.ts';
import type { Stage } from '../game-host/stage.ts';
import { startOf } from '../sandbox/replay.ts';
import type { Outcome } from './api.ts';
import { dropRun, type Branch, type Run } from './branch.ts';
import type { GameLink } from './game-link.ts';
import { beginRun, extendRun } from './play.ts';
import type { Session } from './session.ts';
import type { Task } from './tasks.ts';
import type { Workspace } from './workspace.ts';

const reloading = new WeakMap<GameLink, AbortController>();

/** Loads the game afresh and replays the current branch on it. If either fails, the last good run and code stay. */
export function reload(workspace: Workspace): Promise<Outcome> {
  const game = workspace.session?.game;
  // A newer save makes the reload in hand pointless, and may be the mending of a loop that it is stuck in.
  const controller = new AbortController();
  if (game) {
    reloading.get(game)?.abort();
    reloading.set(game, controller);
  }
  const work = async (session: Session, task: Task): Promise<undefined> => {
    session.playing();
    const { current } = session;
    const link = session.game!;
    const { problem } = link;
    try {
      const run = await link.load(task.signal, async (stage) =>
        current.version === undefined ? undefined : replay(session, current, stage, task),
      );
      if (run) adopt(session, current, run);
    } catch (error) {
      if (reloading.get(link) !== controller) link.problem = problem;
      throw error;
    }
  };
  return workspace.act('Reloading', work, controller);
}

/** Makes a branch the current one. One that older code made is replayed, since only the current one is on a save. */
export async function selectBranch(session: Session, task: Task, branch: Branch): Promise<undefined> {
  const { game } = session;
  session.current = branch;
  if (!game?.running || branch.version === undefined || branch.version === game.version) return;
  adopt(session, branch, await replay(session, branch, game.running.stage, task));
}

async function replay(session: Session, branch: Branch, stage: Stage, task: Task): Promise<Run> {
  await branch.loading;
  const old = branch.history;
  const steps = replayOf(old, 0);
  return stage.queue.run(async () => {
    const run = await beginRun(session, stage, startOf(old.header));
    try {
      const done = await extendRun(stage, run, steps, task);
      const error = run.hangs?.get(done);
      if (!steps.stop(done, error)) return run;
      const { effect, call, ...problem } = error!;
      throw new UserError({ ...problem, message: `At step ${done} of the replay: ${problem.message}` });
    } catch (error) {
      dropRun(run);
      throw error;
    }
  });
}

/** The run that is replaced stays as a branch if the outcome has changed, in place of any kept from an earlier reload. */
function adopt(session: Session, branch: Branch, run: Run): void {
  const divergence = finish(firstDivergence(branch.history, run.history));
  const old = branch.swap(run);
  branch.revision++;
  branch.version = session.game!.version;
  if (!divergence) return session.drop(old);
  // A trace that the user opened may be the only record of its run.
  const earlier = branch.reloaded && session.branch(branch.reloaded.old);
  if (earlier?.run.own) session.remove(earlier);
  const kept = session.add(`${branch.name} before reload`, old);
  kept.version = undefined;
  branch.reloaded = { old: kept.id, firstDifference: divergence.step };
}
