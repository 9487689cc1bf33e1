// What the game's code did, line by line. Nothing is recorded in play: a step is run again on a second bundle that has
// hooks written into it (game-host/instrument), in a process of its own, and the answer is given only if that run
// agrees with the trace. This file has the questions' arguments and answers; session/code-api.ts has the calls.
//
// Files are relative to the game module's folder. Lines count from 1, and columns from 0.
import type { Cursor, Preview } from '../queries/answers.ts';
import type { Path } from '../values/path.ts';
import type { SourceLocation } from '../values/user-error.ts';

/** A call's stops are cut after this many. */
export const MOST_STOPS = 10_000;

/** What ends a line of JavaScript. */
export const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;

/** One run of a rule or reaction (`call` indexes the step's `calls`), of an apply handler (by effect id), or of a derive. */
export type CallRef = { step: number; call: number } | { effect: number } | { derive: string; at: Cursor };

/** A call to show, and the stop to open it on, which comes back as `CallLines.focus`. */
export type CodeTarget =
  | CallRef
  /** One time that a line ran. Take it from `Hit.target`. */
  | (CallRef & { run: { site: number; nth: number } })
  /** The line that made the effect with this id, in the rule or reaction that returned it. */
  | { made: number }
  /** The line of an effect's apply handler that wrote a path. Give the path of the change, as Why and Changes do. */
  | { effect: number; wrote: Path }
  /** The call in which this step failed or hung. */
  | { failed: number };

/** Where a value was read from or written to. Ask Why about a `state` path at `at`. */
export interface ValuePlace {
  /** A `derived` path starts with the derive's name, and its Why is the lines of `{ derive: path[0], at }`. */
  from: 'state' | 'derived';
  path: Path;
  at: Cursor;
}

/** A value as it was at that moment. `value` is set for short atoms; the command line asks for it on objects too. */
export interface ShownValue extends Preview {
  place?: ValuePlace;
}

export interface NamedValue extends ShownValue {
  name: string;
}

/** Something that a line did, to show beside it. A stop's notes are in the order in which they happened. */
export type LineNote =
  /** It gave a variable a value. `before` is the text of the last one, where this function had set another. */
  | { kind: 'set'; name: string; value: ShownValue; before?: string }
  /** It changed an object of the game's own, as `effects.push(…)` does. */
  | { kind: 'changed'; name: string; value: ShownValue }
  /** It read an atom or a length from state, or a derived value. `value.place` is always set. */
  | { kind: 'read'; value: ShownValue }
  /** It wrote to state. `text` is `6 → 2`, `+ "axe"` or `− "axe"`. */
  | { kind: 'wrote'; place: ValuePlace; text: string }
  /** `text` is `int(2, 6) = 4`. */
  | { kind: 'rolled'; text: string }
  | { kind: 'returned'; value: ShownValue }
  /** The error may have been caught further up: see `CallLines.failure`. */
  | { kind: 'threw'; text: string };

/**
 * One run of one line. Statements that share a line share a stop, but each pass of a loop has its own.
 *
 * Into and Back are the next and the previous stop. Over is the next whose `depth` is no greater, and Out the next whose
 * `depth` is less. A line that calls a helper comes before the helper's stops, and has all its notes there.
 */
export interface Stop extends SourceLocation {
  /** 0 in the rule, reaction, handler or derive itself. */
  depth: number;
  /** An index into `CallLines.frames`. */
  frame: number;
  notes: LineNote[];
  /** How many notes were left out, past the first 24 reads and writes. */
  moreNotes?: number;
  /** A pass starts here. `loop` is an index into `CallLines.loops`, and `number` counts from 1. */
  pass?: { loop: number; number: number };
}

/** One run of one of the game's functions. `line` to `endLine` is its text. */
export interface CallFrame extends SourceLocation {
  /** As in the source: `damageTo`, `Deck.draw`, or `filter callback`. */
  name: string;
  endLine: number;
  /** The stop that called it. A stop's call stack is itself, its frame's `caller`, that stop's frame's `caller`, and so on. */
  caller?: number;
  /** Its parameters on entry, to show beside `line`. */
  args: NamedValue[];
}

/** One run of a loop, or of a line that called one function several times, as `filter` does. */
export interface Loop {
  kind: 'loop' | 'calls';
  /** The lines of the loop's statement, or of the function that was called. */
  line: number;
  endLine: number;
  /** The stop at which each pass starts. A pass lasts until the next one, or until the code leaves the loop. */
  passes: number[];
  /** How many passes there were. It is more than `passes.length` only in a call that was cut, or in a generator. */
  total: number;
  /** A generator's loop has a part for each time that it went on. This many passes came in the parts before. */
  before?: number;
}

/** A stretch of source text. The end is exclusive. */
export interface SourceRange {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** A file that the call ran code of. Both lists hold for the whole call, even one that was cut. */
export interface FileRun {
  file: string;
  /** The lines on which a statement started, in ascending order, each with how often. */
  ran: { line: number; count: number }[];
  /** The statements and the arms of `?:`, `&&`, `||` and `??` that never ran, in the functions that did. None is inside another. */
  notRun: SourceRange[];
}

/** A line, with its stop unless that lies past the cut. */
export interface LineRef extends SourceLocation {
  stop?: number;
}

/** All that one call did. Get the text of its files from `codeFile`, and the variables at a stop from `variables`. */
export interface CallLines {
  call: CallRef;
  kind: 'rule' | 'reaction' | 'apply' | 'derive';
  /** For an apply handler, the effect's type. */
  name: string;
  /** Empty if the function has no statements, or is not in the game's own files. */
  stops: Stop[];
  /** The first is the function itself, unless that is not in the game's own files. */
  frames: CallFrame[];
  loops: Loop[];
  files: FileRun[];
  /** The stop that the target asked for; otherwise the one that failed, if any. */
  focus?: number;
  /**
   * Set if the call had more than `limit` stops. It ran `statements` in all. Stops from index `limit` on are not
   * consecutive: they are the call stacks of the focus and of the failure.
   */
  cut?: { limit: number; statements: number };
  /** The line that threw, or the line at which a call that hung was stopped. */
  failure?: LineRef & { kind: 'threw' | 'hung'; message: string };
  /** For each effect that a rule or reaction returned, by id: the line of its `{ type: … }`, or else of the `return`. */
  made: (LineRef & { effect: number })[];
  /** For each change that an apply handler made: the last line that wrote it. */
  wrote: (LineRef & { path: Path })[];
  /** What it read, once each, in order: a derived value's Why. `moreReads` is set past the first 1,000. */
  reads: ShownValue[];
  moreReads?: true;
}

/** One level of the call stack at a stop. */
export interface StackEntry extends SourceLocation {
  name: string;
  stop: number;
  /**
   * As they were just before the line: its own, innermost first, then those from outside that the function uses.
   * One whose `size` is above 0 can be expanded with `variableChildren`.
   */
  variables: NamedValue[];
}

/** A call as the window is given it. */
export interface OpenedCall extends CallLines {
  /** The call stack at the stop that it opens on, unless the call is long. */
  variables?: StackEntry[] | undefined;
}

/** A child of a variable. `path` starts with the variable's name. */
export interface VariableRow extends ShownValue {
  path: Path;
}

/** One of the game's own files, as it was when the running code was loaded. */
export interface CodeFile {
  file: string;
  /** Split it at `/\r\n|[\n\r\u2028\u2029]/` for its lines. */
  text: string;
  /** The lines that have a count, and can be asked for hits or be a breakpoint. */
  lines: number[];
}

/**
 * Hits are what a `console.log` would print if it stood just before the first statement of the line. So the line of a
 * loop has one hit each time that the loop starts. For each pass, or for a callback on the same line, give its `column`
 * or use one of its variables in the expression.
 */
export interface HitQuery extends SourceLocation {
  column?: number | undefined;
  /** Evaluated just before the line. One that cannot be read, or would change anything, rejects the question. */
  expression?: string | undefined;
}

/** Where running to a breakpoint ends. */
export interface Break {
  cursor: Cursor;
  /** Its text. That of a line is `combat.ts:16` or `combat.ts:16 if amount < 0`: see values/line-breakpoint.ts. */
  breakpoint: string;
  /** For a line: open `hit.target` to see it. A condition that throws stops too, and gives `hit.error`. */
  hit?: Hit;
}

export interface Hit {
  step: number;
  turn: number;
  /** Where to put the cursor: at the effect being applied, or the first that the call returned, or the last before it. */
  cursor: Cursor;
  /** Give this to `lines` to open the call on this run of the line. */
  target: CodeTarget;
  value?: ShownValue;
  /** In place of `value`, what the expression threw this time. */
  error?: string;
}

/**
 * How far a replay of the branch has got. Each question replays for some 50 ms more and answers with all that is known,
 * so ask again while it is `partial`, and show `scanned / steps`. To cancel, stop asking; asking later goes on from there.
 * Only rules, reactions, apply handlers and the derives that they read are counted.
 */
export interface ScanProgress {
  scanned: number;
  steps: number;
  partial?: true;
  /** Today's code runs the step after `scanned` differently, so the replay ended there. Show this sentence. */
  differs?: string;
  /** Steps that are left out, because they hung or crashed the game, or have over 100,000 hits. */
  skipped: number[];
}

export interface LineCounts extends ScanProgress {
  /** For each of `CodeFile.lines`. A count of 0 means "never" once the answer is not `partial`. */
  counts: { line: number; count: number }[];
}

export interface HitsPage extends ScanProgress {
  /** The hits so far. Only the first `listed` of them, at most 200,000, can be had as rows. */
  total: number;
  listed: number;
  rows: Hit[];
  /** The index of the first hit at or after the place that was asked about, or else of the last. Absent until it is known. */
  nearest?: number | undefined;
}
