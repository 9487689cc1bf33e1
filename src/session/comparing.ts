import type { StepPair } from '../history/pair-steps.ts';
import { pacer } from '../history/task.ts';
import type { RunRelation } from '../queries/compare.ts';
import * as queries from '../queries/index.ts';
import { changePage } from '../queries/previews.ts';
import type { Branch, BranchId } from './branch.ts';
import { sameStepOn, sharedSteps } from './origins.ts';
import type { Session } from './session.ts';

/** The window's questions about two branches. Their steps are paired by origin, and they are called by their names. */
export function comparingApi(opened: () => Session) {
  const both = (a: BranchId, b: BranchId) => {
    const [first, second] = [opened().branch(a), opened().branch(b)];
    return [first.history, second.history, relationOf(first, second)] as const;
  };
  return {
    compare: (a: BranchId, b: BranchId) => queries.compare(...both(a, b)),
    /** As `vera diff`, with `most` of the later differences, among `reach` steps. */
    diff(a: BranchId, b: BranchId, most: number, reach?: number) {
      const [first, second, { shared = [] }] = both(a, b);
      return opened().activity.run('Comparing', ({ signal, report }) => {
        const pause = pacer(signal);
        const afterPair = (pair: StepPair) => (report(pair.b / (second.stepCount || 1)), pause());
        return queries.diff(first, second, { shared, most, reach, afterPair });
      });
    },
    compareAt(a: BranchId, b: BranchId, at: number | StepPair) {
      const [first, second, relation] = both(a, b);
      return queries.compareAt(first, second, at, relation);
    },
    compareState(a: BranchId, b: BranchId, pair: StepPair, start: number, count: number) {
      const [first, second] = both(a, b);
      return changePage(queries.compareState(first, second, pair), start, count);
    },
    /** Which of some steps of `b` play differently than they do on `a`, and how. */
    playedDifferently(a: BranchId, b: BranchId, steps: number[]) {
      const [first, second, relation] = both(a, b);
      return queries.playedDifferently(first, second, steps, relation);
    },
    /** The number on the branch `to` of a step of the branch `from`, if it has that step. */
    sameStep: (from: BranchId, step: number, to: BranchId) =>
      sameStepOn(opened().branch(to), opened().branch(from), step),
  };
}

function relationOf(a: Branch, b: Branch): RunRelation {
  return { shared: sharedSteps(a, b), names: [`“${a.name}”`, `“${b.name}”`] };
}
