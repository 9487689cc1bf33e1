import type { BranchId, SessionInfo } from '../../src/server/api.ts';
import type { SessionState } from './session.svelte.ts';

/** Goes to the tail of a run, from where the window follows it. */
export async function showRun(session: SessionState, id: BranchId): Promise<void> {
  const { workspace, selection } = session;
  await workspace.attempt(() => workspace.api.selectBranch(id));
  if (session.branch.id === id) selection.select({ step: session.branch.steps });
}

/** The run that `next` brings, if the user was only watching: at the tail of a live run, or in an unplayed game. */
export function runToShow({ info, branch, selection }: SessionState, next: SessionInfo): BranchId | undefined {
  const watching = branch.steps === 0 || (branch.feed && selection.atTail && selection.place.effect === undefined);
  const newest = info.branches.at(-1)!.id;
  return watching ? next.branches.findLast(({ id, feed }) => feed && id > newest)?.id : undefined;
}
