import { fail } from '../values/user-error.ts';
import type { Operation } from './activity.ts';
import type { BranchId } from './branch.ts';
import { selectBranch } from './reload.ts';
import type { Session } from './session.ts';

export async function removeBranch(session: Session, op: Operation, id: BranchId): Promise<void> {
  const branch = session.branch(id);
  if (session.branches.length === 1) fail('BAD_INPUT', 'The only branch cannot be removed.');
  await branch.loading;
  session.remove(branch);
  return selectBranch(session, op, session.current.id);
}
