import { compareHeaders, compareLengths, compareSteps, type Divergence } from '../trace/divergence.ts';
import type { Step } from '../trace/step.ts';
import type { Change } from '../values/change.ts';
import { identical } from '../values/equal.ts';
import { ValueError } from '../values/kind.ts';
import { Draft } from './draft.ts';
import type { History } from './history.ts';
import type { Task } from './task.ts';

/** What comparing needs of a run. A trace that is being streamed has it too, for its newest step. */
export type Comparable = Pick<History, 'header' | 'stepCount' | 'effectCount' | 'line' | 'placed' | 'stateAt'>;

export type PlacedDivergence = Divergence & { step: number };

/**
 * Compares two steps that start from the same state. One write can be recorded in several ways: taking either of two
 * equal elements from a list, say. So two lists of changes that leave the same state are not a difference.
 */
export function compareStepsFrom(start: () => unknown, a: Step, b: Step): Divergence | undefined {
  const found = compareSteps(a, b);
  if (found?.kind !== 'change') return found;
  const [first, second] = [new Draft(start()), new Draft(start())];
  let agreed = true;
  // Gives the second step the first one's changes, for as long as both lead to the same state.
  const adopt = <T extends { changes: Change[] }>(theirs: T, ours: { changes: Change[] } | undefined): T => {
    if (!ours || !fit(first, ours.changes) || !fit(second, theirs.changes)) agreed = false;
    else agreed &&= identical(ours.changes, theirs.changes) || identical(first.root, second.root);
    return agreed ? { ...theirs, changes: ours!.changes } : theirs;
  };
  if (b.edit) return compareSteps(a, { ...b, edit: adopt(b.edit, a.edit) });
  return compareSteps(a, { ...b, effects: b.effects.map((each, i) => (agreed ? adopt(each, a.effects[i]) : each)) });
}

/** Applies changes, and tells whether each found what it says was there. */
function fit(draft: Draft, changes: readonly Change[]): boolean {
  try {
    return changes.every(
      (change) => draft.apply(change) && (change.op === 'insert' || identical(draft.replaced, change.before)),
    );
  } catch (error) {
    if (error instanceof ValueError) return false;
    throw error;
  }
}

/** The first divergence from step `from` on, among the steps that both runs have so far. Step 0 is the header. */
export function* divergenceFrom(a: Comparable, b: Comparable, from: number): Task<PlacedDivergence | undefined> {
  for (let step = from; step <= Math.min(a.stepCount, b.stepCount); step++) {
    const start = (): unknown => a.stateAt({ step: step - 1 });
    const found =
      step === 0
        ? compareHeaders(a.header, b.header)
        : a.line(step) !== b.line(step) && compareStepsFrom(start, a.placed(step).step, b.placed(step).step);
    if (found) return { ...found, step };
    if (step % 64 === 63) yield;
  }
  return undefined;
}

/** For two runs that have ended, so that it is a divergence if one is longer. */
export function* firstDivergence(a: Comparable, b: Comparable, from = 0): Task<PlacedDivergence | undefined> {
  const length = compareLengths(a.stepCount, b.stepCount);
  return (yield* divergenceFrom(a, b, from)) ?? (length && { ...length, step: Math.min(a.stepCount, b.stepCount) + 1 });
}
