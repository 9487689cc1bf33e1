import { firstDivergence, type Comparable } from '../history/compare.ts';
import { finishInSlices } from '../history/task.ts';
import type { Change } from '../values/change.ts';
import { diff as diffValues } from '../values/diff.ts';
import type { Comparison, TraceDiff } from './answers.ts';

/** Where two runs first differ, in brief. */
export async function compare(a: Comparable, b: Comparable): Promise<Comparison> {
  const found = await finishInSlices(firstDivergence(a, b));
  return found
    ? { step: found.step, summary: found.summary, effect: found.effect }
    : { summary: 'The two are the same.' };
}

/** The same in full, with both steps and the difference in state. The steps before `from` are known to agree. */
export async function diff(a: Comparable, b: Comparable, from = 0): Promise<TraceDiff> {
  const found = await finishInSlices(firstDivergence(a, b, from));
  if (!found) return { same: true, steps: a.stepCount, effects: a.effectCount };
  const { step } = found;
  const sides = [a, b].map((run) => (step > 0 && step <= run.stepCount ? run.placed(step) : undefined));
  return { same: false, ...found, sides, state: compareState(a, b, step) };
}

/** From `a`'s state to `b`'s, each after `step` or at its end if it is shorter. */
export function compareState(a: Comparable, b: Comparable, step: number): Change[] {
  const stateOf = (run: Comparable): unknown => run.stateAt({ step: Math.min(step, run.stepCount) });
  return diffValues(stateOf(a), stateOf(b));
}
