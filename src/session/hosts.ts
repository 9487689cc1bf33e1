// All that a session needs from outside. `src/server` gives it files and child processes.
import type { GameClient } from '../game-client/game-client.ts';
import type { History } from '../history/history.ts';
import type { Header } from '../trace/step.ts';
import type { Operation } from './activity.ts';
import type { CodeVersion } from './branch.ts';
import type { Session } from './session.ts';

/** Where one session's histories are written. */
export interface TraceStore {
  create(header: Header): History;
  /** A new history that starts as the first `steps` of another. */
  fork(history: History, steps: number, op: Operation): Promise<History>;
  /** False for a trace that was opened. That is never written to, so it is forked before it is played on. */
  owns(history: History): boolean;
  /** Makes the steps so far outlast a crash. */
  flush(history: History): void;
  /** Closes a history, and deletes it if it is the store's own. */
  discard(history: History): void;
  /** Notes the session's branches, so that it can be recovered. */
  record(session: Session): void;
  close(session: Session): void;
}

/** A game module, whose code may change. */
export interface GameHost {
  /** As the user would write it. */
  readonly path: string;
  /** Of the code that `load` last succeeded with. */
  readonly version: CodeVersion;
  /** The session sets it. The host calls it when the code has changed. */
  onSave: () => void;
  /** Starts the code as it is now, and gives it to `use`. If `use` fails, the host stops that client again. */
  load<T>(signal: AbortSignal, use: (client: GameClient) => Promise<T>): Promise<T>;
  /** Stops watching for changes. */
  close(): void;
}
