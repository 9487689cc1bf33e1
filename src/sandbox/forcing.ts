// Which draws a replay forces: see trace/forced-rolls.ts.
import { canGive } from '../core/rng.ts';
import { drawsOf } from '../trace/forced-rolls.ts';
import type { Step } from '../trace/step.ts';
import type { Roll } from '../values/tagged.ts';

/** The draw that a forced value is for. `true` is any draw that can give it, and `false` is none. */
export type MeantFor = { name: string; method: Roll['method'] } | boolean;

/** For each of a step's forced values, and for those in `fresh` that are forced only now. */
export function meantFor(step: Step, fresh: readonly unknown[] = []): MeantFor[] {
  const draws = drawsOf(step);
  return Array.from({ length: Math.max(step.forced?.length ?? 0, fresh.length) }, (_, index) => {
    const draw = draws[index];
    if (!draw) return true;
    if (draw.roll.forced || (fresh[index] ?? null) !== null) return { name: draw.name, method: draw.roll.method };
    // A value that this draw could have taken was left out because it was meant for another, and must stay out.
    return !canGive(draw.roll, step.forced?.[index]);
  });
}

/** Whether a value is used for the draw that the rule or reaction `name` is making. */
export function isMeantFor(meant: MeantFor, name: string | undefined, roll: Roll, value: unknown): boolean {
  const isThatDraw = typeof meant === 'boolean' ? meant : meant.name === name && meant.method === roll.method;
  return isThatDraw && canGive(roll, value);
}
