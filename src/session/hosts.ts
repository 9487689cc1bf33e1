// All that a session needs from outside. `src/server` gives it files and child processes.
import type { GameClient } from '../game-client/game-client.ts';
import type { History } from '../history/history.ts';
import type { Header } from '../trace/step.ts';
import type { Operation } from './activity.ts';
import type { CodeVersion } from './branch.ts';
import type { Session } from './session.ts';

/** A trace file as it was at one time. `stamp` changes whenever the file does. */
export interface StampedFile {
  path: string;
  stamp: string;
  /** How many of its steps were read, which after a Cancel is not all. */
  steps: number;
}

/** Remembers, from one launch to the next, a version of a game that gives exactly a file's steps. */
export interface TraceVersions {
  get(file: StampedFile): CodeVersion | undefined;
  set(file: StampedFile, version: CodeVersion): void;
}

/** Where one session's histories are written. */
export interface TraceStore {
  readonly traceVersions?: TraceVersions;
  create(header: Header): History;
  /** A new history that starts as the first `steps` of another. */
  fork(history: History, steps: number, op: Operation): Promise<History>;
  /** False for a trace that could not be copied in when it was opened. It is forked before it is played on. */
  owns(history: History): boolean;
  /** Makes the steps so far outlast a crash. */
  flush(history: History): void;
  /** Closes a history, and deletes it if it is the store's own. */
  discard(history: History): void;
  /** Closes a history of the store's own, but keeps its steps under the name that it gives. */
  setAside(history: History): string;
  /** Reads such a history again. Its name is good until `use` has returned. */
  takeBack(file: string, op: Operation, use: (history: History) => void): Promise<void>;
  /** Notes the session's branches, so that it can be recovered. */
  record(session: Session): void;
  /** With `keep`, whatever exists nowhere else can be recovered later. */
  close(session: Session, keep: boolean): void;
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
  /** Takes a change to another file, such as a scenario that is on show, for a save too. */
  watchToo(path: string): void;
  /** Stops watching for changes. */
  close(): void;
}
