import { causesOf, parentOf } from './causes.ts';
import type { Change } from '../values/change.ts';
import type { Tagged } from '../values/tagged.ts';
import type { Call, Step } from './step.ts';

/** One effect with its place in a whole trace. */
export interface Entry {
  id: number;
  step: number;
  turn: number;
  effect: Tagged;
  /** `null` only in an imported trace that names none. */
  source: Pick<Call, 'kind' | 'name'> | null;
  /** The id of the effect that its reaction answered. */
  parent: number | null;
  changes: Change[];
  /** Its step failed. */
  undone?: true;
  /** The imported text cannot prove which of several equal effects is the parent. */
  guessed?: true;
}

/** A step, its number, and the id of its first effect. */
export interface PlacedStep {
  step: Step;
  number: number;
  firstEffect: number;
  /** On a restore: the step whose end it goes back, or forward, to. Absent if its mark was taken outside the trace. */
  restoredTo?: number | undefined;
}

/** A step to be drawn. With `only`, just the effects at those indexes are, with what caused them. */
export interface ShownStep extends PlacedStep {
  only?: ReadonlySet<number>;
}

export function entryOf({ step, number, firstEffect }: PlacedStep, index: number): Entry {
  const { effect, changes, call: source } = step.effects[index]!;
  const call = step.calls[source ?? -1];
  const trigger = parentOf(step, { call: source ?? undefined }).effect;
  const entry: Entry = {
    id: firstEffect + index,
    step: number,
    turn: step.turn,
    effect,
    source: call ? { kind: call.kind, name: call.name } : null,
    parent: trigger === undefined ? null : firstEffect + trigger,
    changes,
  };
  if (step.error) entry.undone = true;
  if (call?.kind === 'reaction' && call.guessed) entry.guessed = true;
  return entry;
}

/** The effect at `index`, then the effect that caused it, and so on up to one that a rule returned. */
export function effectAndCauses(placed: PlacedStep, index: number): Entry[] {
  return causesOf(placed.step, { effect: index }).flatMap(({ effect }) =>
    effect === undefined ? [] : entryOf(placed, effect),
  );
}

/** All of a step's changes in order, whether or not it was undone. */
export function changesOf({ edit, effects }: Step): readonly Change[] {
  if (edit) return edit.changes;
  const all: Change[] = [];
  for (const { changes } of effects) for (const change of changes) all.push(change);
  return all;
}

/** The presentation that `dispatch` returned: a follow-up that was skipped shows nothing. */
export function cuesOf({ calls, error }: Step): unknown[] {
  if (error) return [];
  return calls.flatMap((call) =>
    call.kind === 'rule' && call.rejected !== undefined ? [] : (call.presentation ?? []),
  );
}
