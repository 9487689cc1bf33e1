import { rmSync } from 'node:fs';
import { Explorer } from '../history/explorer.ts';
import type { History } from '../history/history.ts';
import type { FileLines } from '../node/traces/file-lines.ts';
import type { StepError } from '../trace/step.ts';
import type { BranchInfo } from './api.ts';

/** A history with its file. `own` is a file in the session's folder; any other was opened, and is never written to. */
export interface Run {
  history: History;
  lines: FileLines;
  own: boolean;
  /** By step, a hang's error with the line that it was seen at, which is finer than the one in the file. */
  hangs?: Map<number, StepError>;
}

/** Closes a run for good. */
export function dropRun({ lines, own }: Run): void {
  closeRun(lines);
  if (own) rmSync(lines.path, { force: true });
}

export function closeRun(lines: FileLines): void {
  try {
    lines.close();
  } catch {
    // A full disk, which was reported when the lines were added.
  }
}

export class Branch {
  readonly id: number;
  name: string;
  run: Run;
  explorer: Explorer;
  revision = 0;
  /** The version of the game that made its steps, or `undefined` on a record that a reload must leave alone. */
  version: number | undefined = 0;
  /** Settles, and never rejects, when the reading of its file has ended. */
  loading: Promise<void> | undefined;
  forkedFrom: BranchInfo['forkedFrom'];
  reloaded: BranchInfo['reloaded'];
  feed: BranchInfo['feed'];

  constructor(id: number, name: string, run: Run) {
    this.id = id;
    this.name = name;
    this.run = run;
    this.explorer = new Explorer(run.history);
  }

  get history(): History {
    return this.run.history;
  }

  get fileName(): string {
    return `${this.history.header.game.slice(0, 80).replace(/[^\p{L}\p{N}_-]+/gu, '-') || 'trace'}.vera.jsonl`;
  }

  /** Gives the run that it had, which the caller drops or keeps. */
  swap(run: Run): Run {
    const old = this.run;
    this.run = run;
    this.explorer = new Explorer(run.history);
    return old;
  }

  info(): BranchInfo {
    const { id, name, fileName, revision, history, forkedFrom, reloaded, feed } = this;
    const { header, stepCount: steps, effectCount: effects, domains, firstFailure } = history;
    return {
      ...{ id, name, fileName, revision, seed: header.seed, steps, effects, domains },
      hasState: !header.imported,
      loading: this.loading !== undefined,
      ...(firstFailure !== undefined && { firstFailure }),
      ...(forkedFrom && { forkedFrom }),
      ...(reloaded && { reloaded }),
      ...(feed && { feed }),
    };
  }
}
