import type { PlacedDivergence } from '../history/compare.ts';
import type { Cursor } from '../history/history.ts';
import type { StepPair } from '../history/pair-steps.ts';
import type { StepSummary } from '../history/summary.ts';
import type { PlacedStep, ShownStep } from '../trace/entries.ts';
import type { Edit, Step } from '../trace/step.ts';
import type { Change } from '../values/change.ts';
import type { Kind } from '../values/kind.ts';
import type { Path } from '../values/path.ts';
import type { Tagged } from '../values/tagged.ts';

export type { Cursor } from '../history/history.ts';
export type { StepPair } from '../history/pair-steps.ts';
export type { Plot } from '../history/series.ts';
export type { Timeline } from '../history/timeline.ts';

/** A moment as a user names it: after a step, after an effect, or with neither, at the end. */
export interface Moment {
  step?: number | undefined;
  effect?: number | undefined;
  /** Look inside a failed step, whose effects would otherwise be skipped: after the `effect`, or after them all. */
  undone?: boolean | undefined;
}

/** A path as it was typed, or as its keys. */
export type PathInput = string | Path;

export interface StepRow extends StepSummary {
  step: number;
  /** A turn starts between the row above and this one. After a restore, it may have the same number. */
  startsTurn: boolean;
  firstEffect: number;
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
export interface StepDetail extends Omit<Step, 'rng' | 'edit' | 'effects'> {
  step: number;
  /** The id of `effects[0]`. Indexes in `calls` and `error` are into these two lists. */
  firstEffect: number;
  /** As in `PlacedStep`. */
  restoredTo?: number;
  edit?: Omit<Edit, 'changes'> & { changes: number };
  effects: EffectDetail[];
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
  /** Where the two first differ, if their texts leave out what comes before. */
  where?: string;
  /** The id of the effect that made it. Absent in an edit and in a net difference. */
  effect?: number;
}

export interface Page<Row> {
  total: number;
  rows: Row[];
}

/** Where a tree of values starts. Derived values need the game. */
export type Root = RecordedRoot | { derived: Cursor };
export type RecordedRoot = { state: Cursor } | { effect: number } | ChangeRoot;

/** One side of the change at `index` in a scope. Its value stands at the change's path, and nothing else is there. */
export interface ChangeRoot {
  changes: ChangeScope;
  index: number;
  side: 'before' | 'after';
}

export interface ValueRow extends Preview {
  path: Path;
}

export interface Located {
  path: Path;
  value: unknown;
}

/** A value that a path came to have, or that it was removed. */
export type SeriesPoint = Cursor & { value?: unknown; removed?: true };

/** What made a write. `name` is the effect's type, the edit's label, or `restore to step 4`. */
export interface Writer {
  cursor: Cursor;
  turn: number;
  kind: 'effect' | 'edit' | 'restore';
  name: string;
  /** Its step failed. */
  undone?: true;
  /** It moved the value, or something that holds it, and this is the path that the value had before. */
  from?: Path;
  /** It was one of several equal values, so `from` is only their container, and nothing earlier is known. */
  amongTwins?: true;
}

export interface WhyAnswer<Written = { change: Change }> {
  /** Newest first, each with the path as it was then: an array may have shifted since. Empty if there was none. */
  writes: (Writer & Written)[];
  /** There are earlier writes than those given. */
  more: boolean;
  /** The cursor is after a step that failed, and this is that step's last write to the value, which was undone. */
  undone?: Writer & Written;
}

/** `value` is `MISSING` where it is gone. `cause` is the step of the newest write, narrowed to its effect. */
export interface WhyWithCauses extends WhyAnswer, Located {
  cause?: ShownStep;
  /** The cursor is inside this step, which failed. */
  failedStep?: number;
}

export type Unit = 'effect' | 'step' | 'turn';

export interface Comparison {
  /** The first steps that differ, 0 where the starts do, and absent where the two are the same. */
  pair?: StepPair;
  /** Where that is in the second run. */
  step?: number;
  /** What differs there, in a sentence. */
  summary: string;
  /** The index in each side's `effects` of the first that differs, where one does. */
  effect?: number;
}

export interface ComparedStep {
  /** Absent until the search has found the step's counterpart. */
  pair?: StepPair;
  /** As in `Comparison`, if the pair differs. */
  summary?: string | undefined;
  effect?: number | undefined;
  /** Which difference it is, from 1, and how many there are. */
  number?: number | undefined;
  total: number;
  previous?: StepPair | undefined;
  next?: StepPair | undefined;
  /** The search has not been through every step yet: ask again for more. */
  partial?: true;
}

/** The step in each run, or `null` in one that lacks it. */
export interface LaterDifference extends Pick<PlacedDivergence, 'kind' | 'summary'> {
  first: number | null;
  second: number | null;
}

/** `sides` has each run's step, if it has one. `state` leads from the first run's state after it to the second's. */
export type TraceDiff =
  | { same: true; steps: number; effects: number }
  | (PlacedDivergence & {
      same: false;
      sides: (PlacedStep | undefined)[];
      state: Change[];
      later?: LaterDifference[];
      more?: boolean;
      /** Only this many steps were compared after the first difference, and there are others. */
      onlyNext?: number;
    });
