import { compareHeaders, compareSteps, describeEnds, type Divergence, type Names } from '../trace/divergence.ts';
import { decodeStep } from '../trace/read.ts';
import type { Step } from '../trace/step.ts';
import type { Change } from '../values/change.ts';
import { Draft } from '../values/draft.ts';
import { identical } from '../values/equal.ts';
import { fits, sameWrites } from '../values/same-writes.ts';
import type { History } from './history.ts';
import type { Task } from './task.ts';

/** What comparing needs of a run. A trace that is being streamed has it too, for the steps that it holds. */
export interface Comparable extends Pick<
  History,
  'header' | 'stepCount' | 'effectCount' | 'line' | 'placed' | 'stateAt'
> {
  /** More steps may follow those that it has. */
  unfinished?: boolean;
}

export type PlacedDivergence = Divergence & { step: number };

/** Is given the changes of each effect of two steps in turn, and gives those that count as different, if any do. */
export type ChangeComparer = (ours: Change[], theirs: Change[]) => [Change[], Change[]] | undefined;

/** Compares two steps, with `compareChanges` deciding which of their changes differ. */
export function compareStepsWith(
  a: Step,
  b: Step,
  compareChanges: ChangeComparer,
  names?: Names,
): Divergence | undefined {
  const found = compareSteps(a, b, names);
  if (found?.kind !== 'change') return found;
  const [ours, theirs] = [a, b].map((step) => (step.edit ? [step.edit] : step.effects));
  let at = 0;
  let left: ReturnType<ChangeComparer>;
  while (ours![at] && theirs![at] && !(left = compareChanges(ours![at]!.changes, theirs![at]!.changes))) at++;
  const keeping = (step: Step, changes: Change[] = []): Step => ({
    ...step,
    ...(step.edit && { edit: { ...step.edit, changes } }),
    effects: step.effects.map((each, index) => ({ ...each, changes: index === at ? changes : [] })),
  });
  return compareSteps(keeping(a, left?.[0]), keeping(b, left?.[1]), names);
}

/** Compares two steps that start from the same state. Two lists of changes that leave the same state are no difference. */
export function compareStepsFrom(start: () => unknown, a: Step, b: Step, names?: Names): Divergence | undefined {
  let state: Draft | undefined;
  const compareChanges: ChangeComparer = (ours, theirs) => {
    state ??= new Draft(start());
    const same = identical(ours, theirs) || sameWrites(state.root, ours, theirs);
    return same && fits(state, ours) ? undefined : [ours, theirs];
  };
  return compareStepsWith(a, b, compareChanges, names);
}

/** Compares a step of two runs that agree before it. Step 0 is the header. */
export function divergenceAt(a: Comparable, b: Comparable, step: number, names?: Names): Divergence | undefined {
  if (step === 0) return compareHeaders(a.header, b.header, names);
  if (a.line(step) === b.line(step)) return undefined;
  return compareStepsFrom(() => a.stateAt({ step: step - 1 }), a.placed(step).step, b.placed(step).step, names);
}

/** Compares a step of a run with the same step played again, given as its line. An equal line is not decoded. */
export function divergenceOfLine(run: Comparable, step: number, line: string, names?: Names): Divergence | undefined {
  if (line === run.line(step)) return undefined;
  return compareStepsFrom(() => run.stateAt({ step: step - 1 }), run.placed(step).step, decodeStep(line), names);
}

/** The first divergence from step `from` on, among the steps that both runs have so far. It pairs steps by number. */
export function* divergenceFrom(a: Comparable, b: Comparable, from: number): Task<PlacedDivergence | undefined> {
  for (let step = from; step <= Math.min(a.stepCount, b.stepCount); step++) {
    const found = divergenceAt(a, b, step);
    if (found) return { ...found, step };
    if (step % 64 === 63) yield;
  }
  return undefined;
}

/** For two runs that have ended, so that it is a divergence if one is longer. */
export function* firstDivergence(a: Comparable, b: Comparable, from = 0): Task<PlacedDivergence | undefined> {
  const found = yield* divergenceFrom(a, b, from);
  if (found || a.stepCount === b.stepCount) return found;
  const step = Math.min(a.stepCount, b.stepCount) + 1;
  return { ...describeEnds(a.stepCount, b.stepCount, { only: step > a.stepCount ? 'b' : 'a', number: step }), step };
}
