import { compareHeaders, compareLengths, compareSteps, type Divergence, type Outcome } from '../trace/divergence.ts';
import type { Step } from '../trace/step.ts';
import type { Change } from '../values/change.ts';
import { diff } from '../values/diff.ts';
import { identical } from '../values/equal.ts';
import { ValueError } from '../values/kind.ts';
import type { Comparison } from '../queries/answers.ts';
import { Draft } from './draft.ts';
import type { History } from './history.ts';
import type { Task } from './task.ts';

/**
 * Compares two steps that start from the same state. One write can be put in several ways: a plain engine cannot see
 * the order of writes, or which of two equal elements went. Changes that leave the same state are no difference.
 */
export function compareStepsFrom(start: () => unknown, a: Step, b: Step): Divergence | undefined {
  const found = compareSteps(a, b);
  if (found?.kind !== 'change') return found;
  const [first, second] = [new Draft(start()), new Draft(start())];
  let agreed = true;
  const reword = <T extends { changes: Change[] }>(theirs: T, ours: { changes: Change[] } | undefined): T => {
    if (!ours || !fit(first, ours.changes) || !fit(second, theirs.changes)) agreed = false;
    else agreed &&= identical(ours.changes, theirs.changes) || identical(first.root, second.root);
    return agreed ? { ...theirs, changes: ours!.changes } : theirs;
  };
  if (b.edit) return compareSteps(a, { ...b, edit: reword(b.edit, a.edit) });
  return compareSteps(a, { ...b, effects: b.effects.map((each, i) => (agreed ? reword(each, a.effects[i]) : each)) });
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

/** For two histories that agree before `step`. */
export function divergenceAt(a: History, b: History, step: number): Divergence | undefined {
  if (a.store.line(step) === b.store.line(step)) return undefined;
  return compareStepsFrom(() => a.stateAt({ step: step - 1 }), a.step(step), b.step(step));
}

/** The first divergence and its step, which is 0 where the starts differ. */
export function* firstDivergence(a: History, b: History): Task<(Divergence & { step: number }) | undefined> {
  const start = compareHeaders(a.header, b.header);
  if (start) return { ...start, step: 0 };
  let step = 1;
  for (; step <= Math.min(a.stepCount, b.stepCount); step++) {
    const found = divergenceAt(a, b, step);
    if (found) return { ...found, step };
    if (step % 64 === 0) yield;
  }
  const length = compareLengths(a.stepCount, b.stepCount);
  return length && { ...length, step };
}

export function* outcomeOf(a: History, b: History): Task<Outcome> {
  const found = yield* firstDivergence(a, b);
  if (!found) return { kind: 'same', steps: a.stepCount, effects: a.effectCount };
  const { step } = found;
  const sides = [a, b].map((history) => (step > 0 && step <= history.stepCount ? history.placed(step) : undefined));
  return { ...found, sides, state: compareStates(a, b, step) };
}

export function* compareHistories(a: History, b: History): Task<Comparison> {
  const found = yield* firstDivergence(a, b);
  if (!found) return { summary: 'The two are the same.' };
  const { step, summary, effect } = found;
  return effect === undefined ? { step, summary } : { step, summary, effect };
}

/** From `a`'s state to `b`'s, each after `step` or at its end if it is shorter. */
export function compareStates(a: History, b: History, step: number): Change[] {
  const stateOf = (history: History): unknown => history.stateAt({ step: Math.min(step, history.stepCount) });
  return diff(stateOf(a), stateOf(b));
}
