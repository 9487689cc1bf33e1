import type { Machine } from '../core/machine.ts';
import type { Cursor } from '../queries/answers.ts';
import type { Step } from '../trace/step.ts';
import type { CallLines, CallRef } from './answers.ts';

/** The step that is being run again: its number in the history, and the id of its first effect. */
export interface StepPlace {
  step: number;
  firstEffect: number;
}

/** Names the call that an engine is about to make, and gives the moments before and after it. */
export function runningCall(
  machine: Machine,
  { step, firstEffect }: StepPlace,
  kind: CallLines['kind'],
  name: string,
): { call: CallRef; before: Cursor; after: Cursor } {
  const { calls, effects, current } = machine.running!;
  const afterEffects = (count: number): Cursor =>
    count > 0 ? { step, effect: firstEffect + count - 1 } : { step: step - 1 };
  if (kind === 'apply') {
    const { index } = current!;
    return { call: { effect: firstEffect + index }, before: afterEffects(index), after: afterEffects(index + 1) };
  }
  const at = afterEffects(effects.length);
  return { call: kind === 'derive' ? { derive: name, at } : { step, call: calls - 1 }, before: at, after: at };
}

export function isSameCall(a: CallRef, b: CallRef): boolean {
  if ('derive' in a)
    return 'derive' in b && a.derive === b.derive && a.at.step === b.at.step && a.at.effect === b.at.effect;
  return 'effect' in a ? 'effect' in b && a.effect === b.effect : 'call' in b && a.step === b.step && a.call === b.call;
}

/** By the index of a call, that of the first effect which it returned. */
export function firstEffectsOf(step: Step | undefined): Map<number | null, number> {
  return new Map(step?.effects.map(({ call }, index) => [call, index] as const).reverse());
}
