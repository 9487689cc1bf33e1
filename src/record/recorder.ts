import type { CheckedStore } from '../core/checked/checked-store.ts';
import type { VeraError } from '../core/errors.ts';
import type { Machine } from '../core/machine.ts';
import type { Failure, Observer } from '../core/observer.ts';
import type { Call, RuleCall, Step, StepError } from '../trace/step.ts';
import { applyChanges, revertChanges, type Change } from '../values/change.ts';
import { clone } from '../values/clone.ts';
import { diff } from '../values/diff.ts';
import { ValueError } from '../values/kind.ts';
import type { Roll, Tagged } from '../values/tagged.ts';
import { measure } from './measure.ts';

/** Hears of each step once it is final or undone, with the error that was thrown for it. */
export type StepListener = (step: Step, error: VeraError | undefined) => void;

/** Turns what one engine does into steps. */
export class Recorder implements Observer {
  readonly listeners = new Set<StepListener>();
  /** Hear that an unchecked engine's state is no longer game data. The game goes on, and this recorder is spent. */
  readonly onLost = new Set<(error: unknown) => void>();
  /** The step that is running. */
  step: Step | undefined;
  /** The rule or reaction that is running. */
  call: Call | undefined;
  private readonly machine: Machine;
  /** An unchecked engine keeps no journal, so its changes are found by comparing its state with this copy. */
  private shadow: unknown;

  constructor(machine: Machine) {
    this.machine = machine;
    if (!machine.checked) this.shadow = clone(machine.store.raw);
  }

  beginDispatch(command: Tagged, turn: number, forced: readonly unknown[] | undefined): void {
    this.step = { turn, rng: 0, command, calls: [], effects: [] };
    if (forced) this.step.forced = clone([...forced]);
  }

  beginEdit(label: string, turn: number): void {
    this.step = { turn, rng: 0, edit: { label, changes: [] }, calls: [], effects: [] };
  }

  rule(command: Tagged, parent: number): void {
    const name = command.type;
    this.step!.calls.push((this.call = parent < 0 ? { kind: 'rule', name } : { kind: 'rule', name, command, parent }));
  }

  ruled(rejected: string | undefined, presentation: unknown[] | undefined): void {
    const call = this.call as RuleCall;
    if (rejected !== undefined) (call.parent === undefined ? this.step! : call).rejected = rejected;
    // Copied, as the caller of `dispatch` is given the same cues to do with as it likes.
    if (presentation?.length) call.presentation = clone(presentation);
  }

  reaction(name: string, trigger: number): void {
    this.step!.calls.push((this.call = { kind: 'reaction', name, trigger }));
  }

  roll(roll: Roll): void {
    if (this.call) (this.call.rolls ??= []).push(roll);
  }

  effect(effect: Tagged): void {
    this.call = undefined;
    this.step!.effects.push({ effect, call: this.step!.calls.length - 1, changes: [] });
  }

  written(): void {
    const { edit, effects } = this.step!;
    try {
      (edit ?? effects[effects.length - 1]!).changes = this.changes();
    } catch (error) {
      // Unwatched, an unchecked engine would not have noticed, and watching must not change what it does.
      if (this.machine.checked) throw error;
      for (const lost of this.onLost) lost(error);
    }
  }

  end(failure?: Failure): void {
    const { step } = this;
    this.step = this.call = undefined;
    if (!step) return;
    step.rng = this.machine.dice.position;
    if (failure) {
      step.error = stepError(failure);
      delete step.rejected;
      if (this.shadow) revertChanges(this.shadow, step.edit?.changes ?? step.effects.flatMap(({ changes }) => changes));
    }
    for (const listener of this.listeners) listener(step, failure?.error);
  }

  private changes(): Change[] {
    const { store, data } = this.machine;
    try {
      if (!this.shadow) return measure((store as CheckedStore).journal.at(-1)!);
      const changes = diff(this.shadow, store.raw);
      applyChanges(this.shadow, changes);
      return changes;
    } catch (error) {
      if (error instanceof ValueError) data.assert(store.raw, '');
      throw error;
    }
  }
}

function stepError({ error, effect, call }: Failure): StepError {
  const stored: StepError = { code: error.code, message: error.detail, chain: error.chain };
  if (effect !== undefined) stored.effect = effect;
  if (call !== undefined) stored.call = call;
  return stored;
}
