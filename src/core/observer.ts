import type { Tagged } from '../values/tagged.ts';
import type { VeraError } from './errors.ts';

/** Hears all that an engine does, in order. The values that it is given are never written again. */
export interface Observer {
  beginDispatch(command: Tagged, turn: number, forced: readonly unknown[] | undefined): void;
  beginEdit(label: string, turn: number): void;
  /** `parent` counts rule and reaction calls from the start of the dispatch; it is -1 for the first rule. */
  rule(command: Tagged, parent: number): void;
  ruled(rejected: string | undefined, presentation: unknown[] | undefined): void;
  /** `trigger` counts effects from the start of the dispatch. */
  reaction(name: string, trigger: number): void;
  /** The latest call's next effect is about to be applied. */
  effect(effect: Tagged): void;
  /** The latest effect or edit has been written. */
  written(): void;
  /** The step is final or, with a failure, undone. */
  end(failure?: Failure): void;
}

export interface Failure {
  error: VeraError;
  effect?: number | undefined;
  call?: number | undefined;
}
