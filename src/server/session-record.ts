// Each session writes its branches, as trace files, into a folder of its own under `histories/`, with a `session.json`
// that describes them (session-folder.ts). The folder stays when the session closes or crashes, so that it can be
// listed (saved-sessions.ts) and opened again (recovery.ts).
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { BranchData, RemovedBranch } from '../session/branch.ts';
import type { Session } from '../session/session.ts';

/** What is needed to open a session again. Files are named within its folder. 0.1.0 wrote no optional field. */
export interface SessionRecord {
  name: string;
  game: string | undefined;
  opened?: Session['opened'];
  branches: SavedBranch[];
  removed?: (Omit<RemovedBranch, 'save'> & Pick<SavedBranch, 'saveFile'>)[];
  scriptFile?: string | undefined;
  closed: boolean;
  /** Milliseconds since 1970. */
  closedAt?: number | undefined;
}

interface SavedBranch extends Partial<BranchData> {
  name: string;
  file: string;
  current: boolean;
  /** Holds the text of the player's save that the branch began at. */
  saveFile?: string | undefined;
}

export const RECORD = 'session.json';
/** Starts the name of each folder of this process. In a container, each launch may have the same process id. */
export const OURS = `${process.pid}-${Date.now()}-`;

export function historiesIn(home: string): string {
  return join(home, 'histories');
}

/** What cannot be removed only takes up room. An error here would hide the one that says what is wrong with the disk. */
export function remove(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch {
    // It stays.
  }
}
