import type { BranchInfo } from '../../src/server/api.ts';
import type { SessionState } from './session.svelte.ts';

export interface Marks {
  /** The branch that this one was made from, by a reload or by a change to the past. */
  readonly baseline: BranchInfo | undefined;
  /** How a step plays differently than it does there, if it does. */
  of(step: number): string | undefined;
}

/** Keeps track of which of some steps of the current branch play differently than they did. */
export function marksFor(session: SessionState, steps: () => number[]): Marks {
  const baseline = (): BranchInfo | undefined => {
    const { reloaded, forkedFrom } = session.branch;
    return session.branchById(reloaded?.old ?? -1) ?? session.branchById(forkedFrom?.branch ?? -1);
  };
  const answer = session.ask(
    'playedDifferently',
    () => baseline() && [baseline()!.id, session.branch.id, steps()],
    () => baseline()?.revision,
  );
  return {
    get baseline() {
      return baseline();
    },
    of(step) {
      const { id, reloaded } = session.branch;
      const summary = answer.args?.[1] === id ? answer.value?.get(step) : undefined;
      // A reload's first difference may lie in no more than the turn's number.
      return (
        summary ?? (reloaded?.firstDifference === step ? 'It is the first step that the new code changed.' : undefined)
      );
    },
  };
}
