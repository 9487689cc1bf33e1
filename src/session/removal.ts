import { fail } from '../values/user-error.ts';
import type { Operation } from './activity.ts';
import type { BranchId } from './branch.ts';
import { selectBranch } from './reload.ts';
import type { Session } from './session.ts';

/** Takes a branch off show. `restoreBranch` undoes it, also after a recovery. */
export async function removeBranch(session: Session, op: Operation, id: BranchId): Promise<void> {
  const branch = session.branch(id);
  if (session.branches.length === 1) fail('BAD_INPUT', 'The only branch cannot be removed.');
  await branch.loading;
  const { store, current } = session;
  if (!store.owns(branch.history))
    session.replaceHistory(branch, await store.fork(branch.history, branch.history.stepCount, op));
  session.remove(branch, 'user');
  if (branch === current) await selectBranch(session, op, session.current.id);
}

/** Brings a removed branch back as it was, and shows it. */
export async function restoreBranch(session: Session, op: Operation, id: BranchId): Promise<void> {
  const removed = session.removed.find((each) => each.id === id) ?? fail('BAD_INPUT', 'That branch is back already.');
  const { file, save, steps, by, ...data } = removed;
  await session.store.takeBack(file, op, (history) => {
    if (save !== undefined) session.saves.set(history.header, save);
    session.removed.splice(session.removed.indexOf(removed), 1);
    session.insert({ ...data, history, revision: data.revision + 1 });
    session.store.record(session);
  });
  await selectBranch(session, op, id);
}
