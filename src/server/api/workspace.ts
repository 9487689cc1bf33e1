import type { CommandInfo } from '../../game-host/game-answers.ts';
import type { Problem } from '../../values/user-error.ts';
import type { Tagged } from '../../values/tagged.ts';

export type { CommandInfo, Problem };

/** What a call gives where the user's input or the game can be at fault. Such a call does not reject. */
export type Outcome<T = undefined> = { ok: true; value: T } | { ok: false; problem: Problem };

/** All that the window needs outside its panes. Its size does not follow the state or the history. */
export interface Status {
  /** Absent on first launch and after `close`. */
  session?: SessionInfo;
  /** Why the last attempt to open something failed, until the next action. What was open before is still open. */
  problem?: Problem;
  /** Work that has lasted 200 ms. `cancel` stops it. */
  progress?: Progress;
  /** Histories left by a debugger that did not close normally, until they are recovered or discarded. */
  recoverable: Recoverable[];
  live?: LiveInfo;
}

/** How a running game reaches this debugger. */
export interface LiveInfo {
  /** What `attach` is given. It only receives steps. */
  address: string;
  /** Why the address is not the usual one. */
  notice?: string;
  /** The debugger was started to wait for a game. */
  expected: boolean;
  /** The file that is followed, and why it cannot be read at present. */
  following?: string;
  fileProblem?: string | undefined;
}

/** A branch whose steps come from outside. Sending a command on it starts another branch. */
export interface FeedInfo {
  source: 'game' | 'file';
  /** More steps may come. */
  connected: boolean;
}

export interface Progress {
  label: string;
  /** From 0 to 1, where the end is known. */
  fraction?: number;
}

/** One opened game or trace. */
export interface SessionInfo {
  /** Changes when something else is opened, and not on restart or reload. */
  id: number;
  name: string;
  kind: 'game' | 'trace';
  /** The file as the user would write it. For an upload or a paste, only its name. */
  path: string;
  /** Absent on a trace until the user attaches its game. */
  game?: GameStatus;
  /** The first is `main`. There is always one. */
  branches: BranchInfo[];
  /** The branch that is shown and played. */
  branch: BranchId;
  script?: ScriptInfo;
  /** Plain facts about what was opened, such as a file that ends in mid-line. */
  notices: string[];
}

export interface GameStatus {
  path: string;
  /** Counts the loads that succeeded. Forget views, reads and source when it changes. */
  version: number;
  /** The last save does not load, or hangs or crashes in the replay. The last good code still runs. */
  problem?: Problem;
  commands: CommandInfo[];
  derives: string[];
  hasMoves: boolean;
  hasView: boolean;
}

export type BranchId = number;

/** One line of play: a whole history from the start, with a trace file of its own. */
export interface BranchInfo {
  id: BranchId;
  name: string;
  /** What an export is called by default. */
  fileName: string;
  /** Changes when the steps are replaced (restart, reload). While it stands, steps are only added: cache by it. */
  revision: number;
  /** Decimal. */
  seed: string;
  steps: number;
  effects: number;
  /** Effect domains, in order of first appearance. */
  domains: string[];
  firstFailure?: number;
  /** False for an imported Rust trace, which has no commands, state or changes. */
  hasState: boolean;
  /** Steps are still being read from the file. */
  loading: boolean;
  /** It shares its first `step` steps with `branch`. */
  forkedFrom?: { branch: BranchId; step: number };
  /** A reload changed the outcome. The old run is kept as the branch `old`; step 0 means that `setup` differs. */
  reloaded?: { old: BranchId; firstDifference: number };
  feed?: FeedInfo;
}

/** A loaded list of commands. */
export interface ScriptInfo {
  path: string;
  length: number;
  /** How many have been sent. */
  sent: number;
  next?: Tagged;
}

/** What first launch offers. */
export interface Home {
  recent: FileEntry[];
  examples: FileEntry[];
  /** Histories that were played in earlier launches, newest first. */
  recoverable: Recoverable[];
}

export interface FileEntry {
  name: string;
  /** Absolute. */
  path: string;
  kind: 'folder' | 'game' | 'trace' | 'other';
}

export interface Recoverable {
  id: string;
  name: string;
  /** The module that was being played, which `recover` loads again. */
  game?: string;
  /** Its debugger did not close normally. */
  crashed: boolean;
  /** Milliseconds since 1970. */
  savedAt: number;
  bytes: number;
}

export interface Folder {
  path: string;
  parent?: string;
  /** Folders first. Hidden files and `node_modules` are left out. */
  entries: FileEntry[];
}

/** A line that the game printed. */
export interface ConsoleLine {
  /** Counts up through a launch. */
  id: number;
  level: 'log' | 'warn' | 'error';
  text: string;
  /** The step that was running, where one was. */
  step?: number;
}
