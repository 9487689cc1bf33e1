// A forced value is meant for one draw of a step. After a change to the past or to the code, the step may no longer make
// that draw, or the value may be out of its range. A replay then leaves the draw to the generator. The step keeps the
// value in `forced`, and its roll is not marked as forced.
import type { Roll } from '../values/tagged.ts';
import type { Step } from './step.ts';

type Rolled = Pick<Step, 'forced' | 'calls' | 'error'>;

/** A step's draws in order, each with the name of the rule or reaction that made it, and that call's index. */
export function drawsOf({ calls }: Pick<Step, 'calls'>): { name: string; by: number; roll: Roll }[] {
  return calls.flatMap(({ name, rolls = [] }, by) => rolls.map((roll) => ({ name, by, roll })));
}

/** The forced values that the step did not use, by their index in `forced`. */
export function lapsedRolls(step: Rolled): { index: number; value: unknown }[] {
  if (!step.forced || step.error) return [];
  const draws = drawsOf(step);
  return step.forced.flatMap((value, index) => (value === null || draws[index]?.roll.forced ? [] : { index, value }));
}

/** Only the forced values that the step used, which `dispatch` takes without a `BAD_ROLL`. */
export function usedRolls(step: Rolled): unknown[] | undefined {
  const draws = drawsOf(step);
  const used = step.forced?.map((value, index) => (draws[index]?.roll.forced ? value : null));
  return used?.some((value) => value !== null) ? used : undefined;
}
