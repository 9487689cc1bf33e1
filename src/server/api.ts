/**
 * The contract between the server and the window. This file and those in `api/` hold types only.
 *
 * The page is served at `http://127.0.0.1:PORT/TOKEN/`. The token is the first part of every path, so the page presents
 * it by using relative addresses for everything, its own assets included:
 *
 * - `rpc` is a WebSocket: `createBirpc<ServerApi, WindowApi>` with `stringify` and `parse` from `values/encode.ts`.
 * - `POST upload?name=NAME`, with a file or pasted text as the body, opens it as a trace and answers with an `Outcome`
 *   in JSON.
 * - `GET export?branch=ID` downloads a branch as `NAME.vera.jsonl`.
 *
 * A call that returns an `Outcome` reports the user's and the game's faults there. Other calls reject, with the message
 * as a string, only on a branch, step or effect that does not exist, as may happen just after a restart.
 */
import type { Path } from '../values/path.ts';
import type { Tagged } from '../values/tagged.ts';
import type { CheckApi } from './api/check.ts';
import type { GameLocations, Landing, ReadsPage, Revision, Scene, SourceExcerpt, SourceLocation } from './api/game.ts';
import type * as H from '../queries/answers.ts';
import type { ScenarioApi } from './api/scenarios.ts';
import type { BranchId, ConsoleLine, Folder, Home, Outcome, Status } from './api/workspace.ts';

export type * from './api/check.ts';
export type * from './api/game.ts';
export type * from '../queries/answers.ts';
export type * from './api/scenarios.ts';
export type * from './api/workspace.ts';

/** Pushed to every connected page, with no answer awaited. A call's `status` arrives before its result. */
export interface WindowApi {
  status(status: Status): void;
  printed(lines: ConsoleLine[]): void;
}

export type ServerApi = WorkspaceApi & PlayApi & HistoryApi & GameApi & ScenarioApi & CheckApi;

/** Opening and saving. Paths are absolute, or relative to where `vera` was started. */
export interface WorkspaceApi {
  status(): Status;
  home(): Promise<Home>;
  /** For the file picker. By default, the folder of what is open. */
  folder(path?: string): Promise<Outcome<Folder>>;
  /** A game module by its extension, and otherwise a trace. It answers once a first screen can be shown. */
  open(path: string, options?: { seed?: string }): Promise<Outcome>;
  /** Lets a trace be viewed and played on with this game. */
  attachGame(path: string): Promise<Outcome>;
  recover(id: string): Promise<Outcome>;
  discard(id: string): Promise<void>;
  close(): Promise<void>;
  /** Stops what `Status.progress` shows. A trace keeps the steps that were read. */
  cancel(): void;
  /** Writes a branch to a file, atomically; a name ending in `.gz` is compressed. Gives the absolute path. */
  exportTo(branch: BranchId, path: string): Promise<Outcome<string>>;
  /** The last 1,000 lines that the game printed. */
  printed(): ConsoleLine[];
  /** Small values that outlast a launch, as the page's own storage does not: its port changes. */
  preferences(): Record<string, unknown>;
  setPreference(key: string, value: unknown): void;
}

/** Actions on the current branch. A command that fails or is rejected is still a step, and its outcome is `ok`. */
export interface PlayApi {
  /** Runs a command after the step `after`, by default the last. Before the last, that starts a branch. */
  send(command: Tagged, after?: number): Promise<Outcome<Landing>>;
  /** Starts again on a new branch, which keeps the run so far; a branch with no steps is replaced. */
  restart(seed: string): Promise<Outcome<Landing>>;
  loadScript(path: string): Promise<Outcome>;
  /** Sends the script's next `count` commands, stopping at a failure. */
  sendScript(count: number, after?: number): Promise<Outcome<Landing>>;
  revise(revision: Revision): Promise<Outcome<Landing>>;
  /** A branch that was made before the last reload is replayed on the new code first. */
  selectBranch(branch: BranchId): Promise<Outcome>;
  /** Does what a save does, for a file that is not watched. */
  reload(): Promise<Outcome>;
  /** The only branch cannot be removed. */
  removeBranch(branch: BranchId): Promise<Outcome>;
  /** Reads another trace as a branch, to compare with. The current branch stays. */
  addComparison(path: string): Promise<Outcome<BranchId>>;
}

/** Questions that need no game. `filter` is the text of the filter box; one that cannot be read is ignored. */
export interface HistoryApi {
  /** Rows by position from 0. Without a filter, position `i` is step `i + 1`. */
  steps(branch: BranchId, start: number, count: number, filter?: string): H.StepRows;
  /** The position among those rows of `step`, or of the nearest row before it. */
  rowOf(branch: BranchId, step: number, filter?: string): number;
  step(branch: BranchId, step: number): H.StepDetail;
  cursorOf(branch: BranchId, effect: number): H.Cursor;
  /** One unit on or back, or the same cursor at either end. With a filter, effects and steps go by its matches. */
  move(branch: BranchId, from: H.Cursor, unit: H.Unit, direction: 1 | -1, filter?: string): Promise<H.Cursor>;
  timeline(branch: BranchId, from: number, to: number, buckets: number, filter?: string): H.Timeline;
  changes(branch: BranchId, scope: H.ChangeScope, start: number, count: number): H.Page<H.ChangeRow>;
  /** A page of the children of a value. Nothing at the path gives no rows. */
  children(
    branch: BranchId,
    root: H.Root,
    path: Path,
    start: number,
    count: number,
  ): Promise<Outcome<H.Page<H.ValueRow>>>;
  /** The whole value at a path, to copy or edit. */
  value(branch: BranchId, root: H.Root, path: Path): Promise<Outcome<unknown>>;
  /** The first 200 places in state whose key or value holds the text. */
  searchState(branch: BranchId, at: H.Cursor, text: string): Promise<H.Page<H.ValueRow>>;
  /** What a watch such as `player.hp` or `enemies[*].hp` stands for: the first 50 places. */
  watch(branch: BranchId, at: H.Cursor, path: string): Outcome<H.Page<H.ValueRow>>;
  plot(branch: BranchId, path: string, from: number, to: number, buckets: number): Outcome<H.Plot>;
  /** With `removed`, it is about the value that was removed from `path` at the cursor. */
  why(branch: BranchId, at: H.Cursor, path: Path, count: number, removed?: boolean): Promise<H.WhyAnswer>;
  /** A hint where the filter cannot be read. With a branch, the value says what it names that the branch lacks. */
  checkFilter(filter: string, branch?: BranchId): Outcome<string | undefined>;
  /** The ids of one step's effects that match. */
  matchesIn(branch: BranchId, step: number, filter: string): number[];
  /** The nearest hit strictly beyond `from`, with the index of the breakpoint that hit. */
  nextBreak(
    branch: BranchId,
    from: H.Cursor,
    direction: 1 | -1,
    breakpoints: H.Breakpoint[],
  ): Promise<Outcome<{ cursor: H.Cursor; breakpoint: number } | undefined>>;
  compare(a: BranchId, b: BranchId): Promise<H.Comparison>;
  /** From `a`'s state to `b`'s, each after `step` or at its end if it is shorter. */
  compareState(a: BranchId, b: BranchId, step: number, start: number, count: number): H.Page<H.ChangeRow>;
}

/** Questions for the game's process. Without a game, each gives a problem that says so. */
export interface GameApi {
  scene(branch: BranchId, at: H.Cursor): Promise<Outcome<Scene>>;
  /** What `calls[call]` of a step read, found by running the step again. */
  reads(branch: BranchId, step: number, call: number, start: number, count: number): Promise<Outcome<ReadsPage>>;
  locations(): Promise<Outcome<GameLocations>>;
  /** Only files of the game are given or opened. */
  source(at: SourceLocation): Promise<Outcome<SourceExcerpt>>;
  openInEditor(at: SourceLocation): Promise<Outcome>;
}
