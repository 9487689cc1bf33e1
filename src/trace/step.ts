import type { StackFrame } from '../values/user-error.ts';
import type { Change } from '../values/change.ts';
import type { Path } from '../values/path.ts';
import type { Roll, Tagged } from '../values/tagged.ts';

/** The first line of a trace: where the steps start from. */
export interface Header {
  game: string;
  /** Decimal, since a seed has 64 bits. */
  seed: string;
  generator: 'chacha8';
  /** How many 32-bit words the generator had given out before the first step. */
  rng: number;
  /** One object may stand at several of its paths, so clone it before applying changes to it. */
  state: unknown;
  /** What `setup` was given, if anything. */
  options?: unknown;
  /** Set where the trace did not begin at `setup`, but at a save or in the middle of play. */
  from?: 'save' | 'play';
  /** How many dispatches had been accepted before the first step, where any had. */
  dispatches?: number;
  /** Set on a trace that came from text with effects only: it has no state, commands or changes. */
  imported?: 'rust';
  /** On such a trace: what the import skipped or guessed, as sentences for whoever opens it. */
  notes?: string[];
}

/** The record of a dispatch, an edit or a restore, and of what followed from it. It shares nothing with live state. */
export interface Step {
  turn: number;
  /** The generator's position after the step. A rejected or failed step leaves it where it was. */
  rng: number;
  /** The id of a checkpoint that was taken just before the step. */
  mark?: number;
  /** Absent on an edit and on an imported step. */
  command?: Tagged;
  edit?: Edit;
  /**
   * For each object that stands at several paths after the step, those paths. A game with `sharedObjects` has it on every
   * step, and any other only on an edit that leaves such objects.
   */
  shared?: Path[][];
  /** What the step's draws were forced to, in order; `null` leaves a draw alone. */
  forced?: unknown[];
  /** Every run of a rule or reaction, in order, including those that returned nothing. */
  calls: Call[];
  /** In the order applied. An effect's id is its index here plus the count of effects in all earlier steps. */
  effects: EffectRecord[];
  rejected?: string;
  /** The step failed and was undone: its changes show what happened, but are not part of any later state. */
  error?: StepError;
  /** What a scenario expected of this step in vain. Only the trace of a failed scenario or of a fault has it. */
  unmet?: Unmet[];
}

/** One failed check, in words. `file` is the scenario's, relative to where the tests were run. */
export interface Unmet {
  message: string;
  file: string;
  line: number;
  expected?: string;
  actual?: string;
  nearest?: string;
  /** The code of a fault that `vera check` found here. `file` is then the game's, relative to its module's folder. */
  fault?: string;
}

export interface Edit {
  label: string;
  changes: Change[];
  /** The edit stands for steps that a live game took and the debugger never received. */
  gap?: number;
  /** The edit is a restore, to the `mark` with this id. That mark may have been taken before the trace began. */
  restore?: number;
  /** On a gap or a restore: how many dispatches the game had accepted by its end. */
  dispatches?: number;
}

export type Call = RuleCall | ReactionCall;

interface CallBase {
  name: string;
  rolls?: Roll[];
  presentation?: unknown[];
  /** Only on a step that was run again to see its reads. Never stored. */
  reads?: Read[];
}

export interface RuleCall extends CallBase {
  kind: 'rule';
  /** On a follow-up: its command, and the index of the rule or reaction call that returned it. */
  command?: Tagged;
  parent?: number;
  /** On a follow-up that was rejected and skipped. */
  rejected?: string;
}

export interface ReactionCall extends CallBase {
  kind: 'reaction';
  /** The index in `Step.effects` of the effect that it reacted to; `null` where an imported trace lacks that effect. */
  trigger: number | null;
  /** An imported trace held several equal effects that could have been the trigger. */
  guessed?: true;
}

export interface EffectRecord {
  effect: Tagged;
  /** The index in `Step.calls` of the call that returned it; `null` where an imported trace names no source. */
  call: number | null;
  changes: Change[];
}

/** A value that a rule or reaction read. A derived value's path starts with the derive's name. */
export interface Read {
  from: 'state' | 'derived';
  path: Path;
  value?: unknown;
  /** In place of `value`, for a collection that was searched or copied. */
  whole?: true;
}

/** Holds no stack, absolute path or time, so that equal runs give equal files. */
export interface StepError {
  code: string;
  message: string;
  /** The start of `message`, where the rest is advice, which is no part of what happened. */
  fact?: string;
  /** Outermost first, as in `command Attack`, `rule Attack`, `effect Combat.Kill`, `reaction dropLoot`. */
  chain: { kind: string; name: string }[];
  /** The index in `Step.effects` of the effect to blame, where there is one. */
  effect?: number;
  /** The index in `Step.calls` of the call that was running, where one was. */
  call?: number;
  /** Relative to the game module's folder, with forward slashes. */
  file?: string;
  line?: number;
  /** The game's own calls, innermost first, where they are known. The first is at `file` and `line`. */
  stack?: StackFrame[];
}
