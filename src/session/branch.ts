import type { History } from '../history/history.ts';
import { clone } from '../values/clone.ts';
import { formatValue } from '../values/format.ts';
import type { Origins, Stretch } from './origins.ts';
import { runsOf } from './printing.ts';

export type BranchId = number;

/** A step of a branch, such as the one that an action ended on. */
export interface StepRef {
  branch: BranchId;
  step: number;
}

/** Names one version of a game's code by its content, so it means the same in every process and after a recovery. */
export type CodeVersion = string;

/** How a branch came to be. Paths are absolute. */
export type BranchOrigin =
  /** It was begun here, forked from another, found by the check, sent by a running game, or pasted or uploaded. */
  | { kind: 'start' | 'fork' | 'check' | 'feed' | 'text' }
  /** It is the run that the branch `of` had before a reload. */
  | { kind: 'reload'; of: BranchId }
  /** `stamp` tells whether the file is still as it was read. */
  | { kind: 'file'; path: string; stamp: string }
  | { kind: 'scenario'; path: string };

/** One line of play: a whole history from the start. All but `history` and `loading` is data, and is recovered. */
export interface Branch {
  readonly id: BranchId;
  name: string;
  history: History;
  /** Counts the times that `history` was replaced. While it stands, steps are only added. */
  revision: number;
  /** Code that gives exactly these steps. It is unknown for steps from outside, until a replay has given them too. */
  version: CodeVersion | undefined;
  origin: BranchOrigin;
  /** It is a record to look at and compare with: no reload recomputes it, and playing on starts another branch. */
  fixed: boolean;
  /** What the user should know while looking at it, such as that its file ended in mid-line. */
  notes: string[];
  /** Set while steps are being read from a file. It never rejects. */
  loading?: Promise<void>;
  /** The step of another branch that it went on from. That branch may have been removed or replayed since. */
  forkedFrom?: StepRef;
  /** Newer code changed the outcome. The old run is the branch `old`; step 0 means that `setup` differs. */
  reloaded?: { old: BranchId; firstDifference: number };
  /** Which input each step is, on whatever branch it stands. */
  origins: Origins;
  /** The steps that the session's script sent. `first` is the index of a command in it. */
  scripted?: Stretch[];
  /** Its steps come from a running game or a growing file. While that is `connected`, more may come. */
  feed?: { source: 'game' | 'file'; connected: boolean };
}

/** A branch without its steps. */
export type BranchData = Omit<Branch, 'history' | 'loading'>;

/** A branch that is off show. Its steps are in the store, and take no memory. */
export interface RemovedBranch extends BranchData {
  /** The store's name for its history. */
  file: string;
  steps: number;
  /** The text of the player's save that it began at. */
  save: string | undefined;
  /** A reload removes the runs between a branch's first and its last, so that many saves do not crowd the list. */
  by: 'user' | 'reload';
}

/** A copy, which shares nothing with the branch. */
export function dataOf({ history: _history, loading: _loading, ...data }: Branch): BranchData {
  return clone(data);
}

export type BranchInfo = ReturnType<typeof branchInfo>;

/** What a window is told of a branch, given the code that runs. Its size does not follow the history's. */
export function branchInfo({ history, loading, origins, scripted, ...branch }: Branch, running?: CodeVersion) {
  const { header, stepCount: steps, effectCount: effects, domains, firstFailure } = history;
  return {
    ...{ ...branch, seed: header.seed, steps, effects, domains, firstFailure },
    /** It is known to have been made by other code than the one that runs. */
    otherCode: branch.version !== undefined && running !== undefined && branch.version !== running,
    /** Where it began, if not at `setup`. */
    from: header.from ?? (header.dispatches ? 'play' : undefined),
    /** What `setup` was given, cut to one line. */
    options: header.options === undefined ? undefined : formatValue(header.options, 200),
    /** What an export is called by default. */
    fileName: `${header.game.slice(0, 80).replace(/[^\p{L}\p{N}_-]+/gu, '-') || 'trace'}.vera.jsonl`,
    /** False for an imported Rust trace, which has no commands, state or changes. */
    hasState: !header.imported,
    loading: loading !== undefined,
    /** The lines in the console that have one of these as their `run` were printed by its steps. */
    runs: runsOf(history),
  };
}
