import type { VeraError } from '../core/errors.ts';
import type { Machine } from '../core/machine.ts';
import type { Failure, Observer } from '../core/observer.ts';
import { sharedPaths } from '../core/store/sharing.ts';
import type { Call, RuleCall, Step, StepError } from '../trace/step.ts';
import type { Change } from '../values/change.ts';
import { clone } from '../values/clone.ts';
import type { Roll, Tagged } from '../values/tagged.ts';

/** Past this many, shared objects are taken for tiles that fill a map, unless the game has `sharedObjects`. */
const MOST_REPEATS = 1000;

/** Hears of each step once it is final or undone, with the error that was thrown for it and the engine's count of it. */
export type StepListener = (step: Step, error: VeraError | undefined, number: number) => void;

/** Turns what one engine does into steps. */
export class Recorder implements Observer {
  readonly listeners = new Set<StepListener>();
  /** Called just before each step, while the state is as it finds it. */
  readonly beforeStep = new Set<() => void>();
  /** The step that is running. */
  step: Step | undefined;
  /** The rule or reaction that is running. */
  call: Call | undefined;
  private readonly machine: Machine;
  /** The steps that are being told. A listener may take a step itself, which must wait until all have heard of this one. */
  private telling: Parameters<StepListener>[] | undefined;

  constructor(machine: Machine) {
    this.machine = machine;
  }

  prepare(): void {
    for (const listener of this.beforeStep) listener();
  }

  beginDispatch(command: Tagged, turn: number, forced: readonly unknown[] | undefined): void {
    this.prepare();
    this.step = { turn, rng: 0, command, calls: [], effects: [] };
    if (forced) this.step.forced = clone([...forced]);
  }

  beginEdit(label: string, turn: number, restore?: number): void {
    if (restore === undefined) this.prepare();
    const restored = restore !== undefined && { restore, dispatches: this.machine.dispatches };
    this.step = { turn, rng: 0, edit: { label, ...restored, changes: [] }, calls: [], effects: [] };
  }

  rule(command: Tagged, parent: number): void {
    const name = command.type;
    this.step!.calls.push((this.call = parent < 0 ? { kind: 'rule', name } : { kind: 'rule', name, command, parent }));
  }

  returned(rejected: string | undefined, presentation: unknown[] | undefined): void {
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

  written(changes: Change[] | undefined): void {
    const { edit, effects } = this.step!;
    (edit ?? effects[effects.length - 1]!).changes = changes!;
  }

  end(failure?: Failure): void {
    const { step } = this;
    this.step = this.call = undefined;
    if (!step) return;
    const { game, store, random, marked, steps } = this.machine;
    step.rng = random.position;
    if (marked === steps) step.mark = marked;
    const { repeats } = store.counts;
    if (game.sharedObjects || (step.edit && repeats > 0 && repeats <= MOST_REPEATS)) {
      step.shared = repeats > 0 ? sharedPaths(store.raw) : [];
    }
    if (failure) {
      step.error = stepError(failure);
      delete step.rejected;
    }
    this.tell(step, failure?.error, steps);
  }

  private tell(...told: Parameters<StepListener>): void {
    if (this.telling) return void this.telling.push(told);
    try {
      for (const [step, error, number] of (this.telling = [told]))
        for (const listener of this.listeners) listener(step, error, number);
    } finally {
      this.telling = undefined;
    }
  }
}

function stepError({ error, effect, call }: Failure): StepError {
  const stored: StepError = { code: error.code, message: error.detail, chain: error.chain };
  if (error.fact !== undefined) stored.fact = error.fact;
  if (effect !== undefined) stored.effect = effect;
  if (call !== undefined) stored.call = call;
  return stored;
}
