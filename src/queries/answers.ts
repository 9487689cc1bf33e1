import type { Call, StepError, Unmet } from '../trace/step.ts';
import type { Change } from '../values/change.ts';
import type { Kind } from '../values/kind.ts';
import type { Path } from '../values/path.ts';
import type { Tagged } from '../values/tagged.ts';

/**
 * A moment: after `step` (0 is the start), or after the effect with the id `effect`, which belongs to that step.
 * Effect ids count from 0 through a whole branch, undone effects included.
 */
export interface Cursor {
  step: number;
  effect?: number | undefined;
}

export interface StepRow {
  step: number;
  turn: number;
  kind: 'command' | 'edit' | 'imported';
  /** The command's type, or the edit's label. */
  name: string;
  /** The command's fields, cut to one line. */
  payload: string;
  /** The turn differs from that of the row above. */
  startsTurn: boolean;
  firstEffect: number;
  effects: number;
  /** On an edit that stands for steps which were not received: how many. */
  gap?: number;
  rejected?: string;
  error?: StepError;
  /** A scenario's check failed at this step. */
  unmet?: true;
}

/** With a filter, rows are the steps that have a match. */
export interface StepRows {
  total: number;
  hidden: number;
  /** The filter has not been through every step yet: ask again for more. */
  partial?: true;
  rows: StepRow[];
}

/** One step without its changes. */
export interface StepDetail {
  step: number;
  turn: number;
  /** The id of `effects[0]`. Indexes in `calls` and `error` are into these two lists. */
  firstEffect: number;
  command?: Tagged;
  edit?: { label: string; changes: number; gap?: number };
  forced?: unknown[];
  calls: Call[];
  effects: EffectDetail[];
  rejected?: string;
  error?: StepError;
  unmet?: Unmet[];
}

export interface EffectDetail {
  /** Past 2,000 values, a field is replaced by one line of text, and `cut` is set. `children` reaches all of it. */
  effect: Tagged;
  cut?: true;
  call: number | null;
  changes: number;
}

/** One effect's changes, one step's, or the net difference between two moments. */
export type ChangeScope = { effect: number } | { step: number } | { from: Cursor; to: Cursor };

/** A value as one line of text. `value` is the value itself, where it has no children and is short. */
export interface Preview {
  kind: Kind;
  text: string;
  /** How many children it has. */
  size: number;
  value?: unknown;
}

export interface ChangeRow {
  op: Change['op'];
  path: Path;
  before?: Preview;
  after?: Preview;
  /** The id of the effect that made it. Absent in an edit and in a net difference. */
  effect?: number;
}

export interface Page<Row> {
  total: number;
  rows: Row[];
}

/** Where a tree of values starts. Derived values need the game. */
export type Root = { state: Cursor } | { derived: Cursor } | { effect: number };

export interface ValueRow extends Preview {
  path: Path;
}

/** Effects with ids in `from ≤ id < to`, in `buckets` equal parts. With a filter, only its matches count. */
export interface Timeline {
  from: number;
  to: number;
  /** No more than `to - from`, so when zoomed in a bucket is one effect. */
  buckets: number;
  /** Counts per bucket: all effects, and those among them that came from reactions. */
  lanes: { domain: string; effects: number[]; reactions: number[] }[];
  /** The turn of the effect before `from`, if there is one. */
  turnBefore?: number;
  /** The first turn boundary and the first failure in each bucket. `at` is the id that the step's effects start from. */
  turns: { at: number; turn: number; step: number }[];
  failures: { at: number; step: number }[];
  /** The first edit and the first rejection in each bucket. They have no effects to stand for them. */
  edits: { at: number; step: number }[];
  rejections: { at: number; step: number }[];
  /** The first edit in each bucket that stands for steps which were not received. */
  gaps: { at: number; step: number }[];
  /** As in `StepRows`. */
  partial?: true;
}

/** A watched number per bucket of a `Timeline`; `NaN` where it is no number. */
export interface Plot {
  min: number[];
  max: number[];
  last: number[];
  /** The later buckets are not known yet: ask again for more. */
  partial?: true;
}

/** One write that touched a path. */
export interface Write {
  cursor: Cursor;
  turn: number;
  /** The path as it was then, which differs where an array has shifted since. */
  path: Path;
  /** The effect's type, or the edit's label. */
  name: string;
  before?: Preview;
  after?: Preview;
}

export interface WhyAnswer {
  /** Newest first. Empty where the value has stood since the start. */
  writes: Write[];
  /** There are earlier writes than those given. */
  more: boolean;
}

/** An effect that matches a filter, or a path that changes (`player.hp`) or meets a condition (`player.hp < 5`). */
export type Breakpoint = { filter: string } | { path: string };

export type Unit = 'effect' | 'step' | 'turn';

export interface Comparison {
  /** The first step that differs, 0 where the starts do, and absent where the two are the same. */
  step?: number;
  /** What differs there, in a sentence. */
  summary: string;
  /** The index in each side's `effects` of the first that differs, where one does. */
  effect?: number;
}
