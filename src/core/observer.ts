import type { Change } from '../values/change.ts';
import type { Tagged } from '../values/tagged.ts';
import type { VeraError } from './errors.ts';

/** Hears all that an engine does, in order. The values that it is given are never written again. */
export interface Observer {
  /** A restore comes next, and the state is still as it finds it. */
  prepare(): void;
  beginDispatch(command: Tagged, turn: number, forced: readonly unknown[] | undefined): void;
  /** For a restore, `restored` is the id of its mark, and the engine is there already. */
  beginEdit(label: string, turn: number, restored?: number): void;
  /** `parent` counts rule and reaction calls from the start of the dispatch; it is -1 for the first rule. */
  rule(command: Tagged, parent: number): void;
  /** The latest rule or reaction has returned. */
  returned(rejected: string | undefined, presentation: unknown[] | undefined): void;
  /** `trigger` counts effects from the start of the dispatch. */
  reaction(name: string, trigger: number): void;
  /** The latest call's next effect is about to be applied. */
  effect(effect: Tagged): void;
  /** The latest effect or edit has been written. */
  written(changes: Change[] | undefined): void;
  /** The step is final or, with a failure, undone. */
  end(failure?: Failure): void;
}

export interface Failure {
  error: VeraError;
  effect?: number | undefined;
  call?: number | undefined;
}
