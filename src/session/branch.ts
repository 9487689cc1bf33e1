import type { History } from '../history/history.ts';
import { formatValue } from '../values/format.ts';

export type BranchId = number;

/** A step of a branch, such as the one that an action ended on. */
export interface StepRef {
  branch: BranchId;
  step: number;
}

/** One line of play: a whole history from the start. */
export interface Branch {
  readonly id: BranchId;
  name: string;
  history: History;
  /** Counts the times that `history` was replaced. While it stands, steps are only added. */
  revision: number;
  /** The version of the game that made its steps, or `undefined` on a record that a reload must leave alone. */
  version: number | undefined;
  /** Set while steps are being read from a file. It never rejects. */
  loading?: Promise<void>;
  /** It shares its steps up to this one with another branch. */
  forkedFrom?: StepRef;
  /** A reload changed the outcome. The old run is kept as the branch `old`; step 0 means that `setup` differs. */
  reloaded?: { old: BranchId; firstDifference: number };
  /** Its steps come from a running game or a growing file. While that is `connected`, more may come. */
  feed?: { source: 'game' | 'file'; connected: boolean };
}

export type BranchInfo = ReturnType<typeof branchInfo>;

/** What a window is told of a branch. Its size does not follow the history's. */
export function branchInfo({ history, version, loading, ...branch }: Branch) {
  const { header, stepCount: steps, effectCount: effects, domains, firstFailure } = history;
  return {
    ...{ ...branch, seed: header.seed, steps, effects, domains, firstFailure },
    /** Where it began, if not at `setup`. */
    from: header.from ?? (header.dispatches ? 'play' : undefined),
    /** What `setup` was given, cut to one line. */
    options: header.options === undefined ? undefined : formatValue(header.options, 200),
    /** What an export is called by default. */
    fileName: `${header.game.slice(0, 80).replace(/[^\p{L}\p{N}_-]+/gu, '-') || 'trace'}.vera.jsonl`,
    /** False for an imported Rust trace, which has no commands, state or changes. */
    hasState: !header.imported,
    loading: loading !== undefined,
  };
}
