import { compareHeaders, compareSteps, type Divergence } from '../tracefile/divergence.ts';
import type { Change } from '../values/change.ts';
import { diff } from '../values/diff.ts';
import type { Comparison } from './answers.ts';
import type { History } from './history.ts';
import type { Task } from './task.ts';

/** The first divergence and its step, which is 0 where the starts differ. */
export function* firstDivergence(a: History, b: History): Task<(Divergence & { step: number }) | undefined> {
  const start = compareHeaders(a.header, b.header);
  if (start) return { ...start, step: 0 };
  let step = 1;
  for (; step <= Math.min(a.stepCount, b.stepCount); step++) {
    const found = a.store.line(step) === b.store.line(step) ? undefined : compareSteps(a.step(step), b.step(step));
    if (found) return { ...found, step };
    if (step % 64 === 0) yield;
  }
  if (a.stepCount === b.stepCount) return undefined;
  const [shorter, longer] = a.stepCount < b.stepCount ? ['first', 'second'] : ['second', 'first'];
  const summary = `The ${shorter} ends after step ${step - 1}, and the ${longer} goes on to step ${Math.max(a.stepCount, b.stepCount)}.`;
  return { kind: 'length', summary, a: a.stepCount, b: b.stepCount, step };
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
