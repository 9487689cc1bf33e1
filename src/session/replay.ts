import type { GameClient } from '../game-client/game-client.ts';
import { replayOf } from '../game-client/input-source.ts';
import { noteAgreement } from '../history/agreement.ts';
import { divergenceFrom, firstDivergence } from '../history/compare.ts';
import type { History } from '../history/history.ts';
import { finish } from '../history/task.ts';
import { UserError } from '../values/user-error.ts';
import type { Operation } from './activity.ts';
import { append } from './append.ts';
import type { Branch } from './branch.ts';
import { sameStepOn } from './origins.ts';
import type { Session } from './session.ts';
import { beginAgain } from './start.ts';

/** Plays a branch's inputs, or the first `steps` of them, into a new history. A new hang or crash makes it fail. */
export async function replay(
  session: Session,
  op: Operation,
  client: GameClient,
  branch: Branch,
  steps?: number,
): Promise<History> {
  await branch.loading;
  const inputs = {
    ...replayOf(branch.history, 0, { findEdit: editFinder(session, branch) }),
    count: steps ?? branch.history.stepCount,
  };
  const history = await beginAgain(session, client, branch.history.header);
  try {
    const done = await append(session, op, client, history, inputs);
    const error = session.hangAt(history, done);
    if (!inputs.stop(done, error)) return history;
    const { effect, call, ...problem } = error!;
    throw new UserError({ ...problem, message: `At step ${done} of the replay: ${problem.message}` });
  } catch (error) {
    session.store.discard(history);
    throw error;
  }
}

/** An edit that no longer fitted on a branch may fit again after another change, so it is looked for where it did. */
export function editFinder(session: Session, branch: Branch) {
  return (step: number): { history: History; step: number } | undefined => {
    for (const other of session.branches.toReversed()) {
      const same = sameStepOn(other, branch, step);
      if (same !== undefined && !other.history.failed(same)) return { history: other.history, step: same };
    }
    return undefined;
  };
}

/** The first step at which a replay went differently. With `partial`, it is no difference that the replay is shorter. */
export function firstDifferingStep(old: History, replayed: History, partial = false): number | undefined {
  const step = finish((partial ? divergenceFrom : firstDivergence)(old, replayed, 0))?.step;
  noteAgreement(old, replayed, Math.min((step ?? Infinity) - 1, old.stepCount, replayed.stepCount));
  return step;
}
