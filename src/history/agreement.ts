// Two long runs mostly differ near their ends, and to read both up to there takes a third of a second for a million
// effects. So how far they agree is remembered. A history only grows, so that stays true.
import { getOrAdd } from '../values/get-or-add.ts';

/** For each run, the groups that it is in. The runs of a group all agree, each up to the step that it is listed with. */
const groupsOf = new WeakMap<object, Map<symbol, number>>();
const groups = (run: object): Map<symbol, number> => getOrAdd(groupsOf, run, () => new Map());

/** Notes that two runs have the same start, and do not differ in their first `steps` steps. */
export function noteAgreement(a: object, b: object, steps: number): void {
  if (steps <= stepsAgreed(a, b)) return;
  const group = Symbol();
  for (const run of [a, b]) groups(run).set(group, steps);
}

/** A fork has the very steps of its parent, so it agrees with all that the parent does, as far as it goes. */
export function noteFork(parent: object, fork: object, steps: number): void {
  // One group stands for the parent itself, however long it grows, so that two of its forks are known to agree.
  if (![...groups(parent).values()].includes(Infinity)) groups(parent).set(Symbol(), Infinity);
  for (const [group, last] of groups(parent)) groups(fork).set(group, Math.min(last, steps));
}

/** How many first steps are known not to differ. */
export function stepsAgreed(a: object, b: object): number {
  if (a === b) return 0;
  let most = 0;
  for (const [group, last] of groups(a)) most = Math.max(most, Math.min(last, groups(b).get(group) ?? 0));
  return most;
}
