import type { Header, Step } from '../trace/step.ts';
import type { Change } from '../values/change.ts';
import type { EffectPattern, Miss } from '../match/match-effects.ts';
import type { Path } from '../values/path.ts';
import type { Tagged } from '../values/tagged.ts';
import { UserError, type StackFrame } from '../values/user-error.ts';
import type { Property } from '../sandbox/verify.ts';

export interface Place {
  file: string;
  line: number;
}

/** One scenario file, read and found well-formed. Paths are as written, relative to `file`. */
export interface Scenario {
  name: string;
  file: string;
  game?: Placed<string>;
  seed?: Placed<string>;
  options?: Placed<unknown>;
  from?: Placed<string>;
  extends?: Placed<string>;
  steps: ScenarioStep[];
  verify: Placed<Property>[];
  golden?: Placed<string>;
}

export interface Placed<T> {
  value: T;
  at: Place;
}

/** Its writes come first, as one edit, then its command, then its checks. */
export interface ScenarioStep {
  at: Place;
  writes: Write[];
  command?: Placed<Tagged>;
  rolls?: Placed<unknown[]>;
  expect: Expect;
}

export interface Write {
  op: Change['op'];
  path: Path;
  value?: unknown;
  /** Each value inside `value` that has no quotes, and that YAML may not have read as it was meant. */
  words: { path: Path; text: string; at: Place }[];
  at: Place;
}

export interface Expect {
  ok?: Placed<true>;
  /** `true` for any reason, `false` for accepted, or else a pattern for the reason. */
  rejected?: Placed<unknown>;
  /** The code `none` allows anything but an error. */
  error?: Placed<{ code?: string; message?: unknown }>;
  /** An empty list stands for `none`. */
  effects?: Placed<EffectCheck[]>;
  presentation?: Placed<CueCheck[]>;
  values: ValueCheck[];
}

export interface EffectCheck extends EffectPattern {
  at: Place;
  /** Where each name is written. */
  places: { effect: Place; from: Place; causedBy: Place };
}

export interface CueCheck {
  cue: unknown;
  count?: unknown;
  at: Place;
}

export interface ValueCheck {
  /** The path of an outcome is just `outcome`. */
  of: 'state' | 'derived' | 'outcome';
  path: Path;
  pattern: unknown;
  /** Set in place of a pattern. */
  exists?: boolean;
  at: Place;
}

/** Why a scenario did not pass, placed in the scenario's own text. */
export interface ScenarioFailure extends Miss, Place {
  /** `invalid`: the scenario is at fault. `error`: the game failed, or rejected a command, unexpectedly. */
  kind: 'invalid' | 'expectation' | 'error' | Property | 'golden';
  /** An error's code, such as `INVARIANT` or `TIMEOUT`. */
  code?: string;
  /** The step of the run's trace that it is about, counted from 1. */
  step?: number;
  /** The rule or reaction that a check named as the source of the effect that it missed. */
  from?: string;
  /** The game's own line, relative to the game module's folder. */
  source?: Place;
  /** The game's own calls that led to `source`, innermost first. */
  stack?: StackFrame[];
}

/** A failure where the scenario itself is at fault. */
export function invalid(message: string, at: Place): ScenarioFailure {
  return { kind: 'invalid', message, ...at };
}

/** All that one pass over a scenario did. It has no header where the game never started. */
export interface Run {
  header?: Header;
  steps: Step[];
  failures: ScenarioFailure[];
}

/** A scenario that cannot be read, or that names what its game does not have. */
export class ScenarioError extends UserError {
  readonly failure: ScenarioFailure;

  constructor(message: string, at: Place) {
    super({ code: 'BAD_INPUT', message, ...at });
    this.failure = invalid(message, at);
  }
}
