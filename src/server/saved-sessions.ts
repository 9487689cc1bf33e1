// Each session writes its branches, as trace files, into a folder of its own under `histories/`, with a `session.json`
// that lists them. The folder stays when the session closes or crashes, so that it can be opened again.
import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { History } from '../history/history.ts';
import { withFileErrors } from '../node/file-error.ts';
import { FileLines } from '../node/traces/file-lines.ts';
import type { Operation } from '../session/activity.ts';
import type { TraceStore } from '../session/hosts.ts';
import type { Session } from '../session/session.ts';
import type { Header } from '../trace/step.ts';
import { fail } from '../values/user-error.ts';
import { readRecord, writeRecord } from './json-file.ts';

export interface SavedSession {
  id: string;
  name: string;
  /** Its debugger did not close normally. */
  crashed: boolean;
  /** Milliseconds since 1970. */
  savedAt: number;
  bytes: number;
}

/** What is needed to open a session again, beside its branches' files. */
interface SessionRecord {
  name: string;
  game: string | undefined;
  /** Those that have been played on. */
  branches: SavedBranch[];
  closed: boolean;
}

interface SavedBranch {
  name: string;
  file: string;
  current: boolean;
  /** A reload leaves it alone. */
  fixed?: boolean;
  saveFile?: string;
}

// In a container, each launch may have the same process id as the one that crashed.
const OURS = `${process.pid}-${Date.now()}-`;
const RECORD = 'session.json';
const MOST_SAVED = 10;
const MOST_BYTES = 2 ** 31;
const OLDEST_MS = 30 * 24 * 3600 * 1000;

/** The folder of one session. Its name starts with the process's id, which shows whether it is still in use. */
export class SessionFolder implements TraceStore {
  private readonly path: string;
  private files = 0;
  /** By its text, the file of each player's save that a branch began at. */
  private readonly saveFiles = new Map<string | undefined, string>();
  /** The record as it is on disk. */
  private written = '';

  constructor(home: string) {
    this.path = join(home, 'histories', OURS + randomUUID());
  }

  create(header: Header): History {
    return new History(header, FileLines.create(this.newFile(), header));
  }

  async fork(history: History, steps: number, op: Operation): Promise<History> {
    return history.fork(steps, await linesOf(history).fork(this.newFile(), steps, op));
  }

  owns(history: History): boolean {
    return dirname(linesOf(history).path) === this.path;
  }

  flush(history: History): void {
    linesOf(history).flush();
  }

  discard(history: History): void {
    closeLines(history);
    if (this.owns(history)) remove(linesOf(history).path);
  }

  /** Gives whether any branch has been played on. */
  record({ branches: all, current, game, awaited, saves }: Session, closed = false): boolean {
    const branches = all
      .filter(({ history }) => this.owns(history) && history.stepCount > 0)
      .map((branch) => ({
        name: branch.name,
        file: basename(linesOf(branch.history).path),
        current: branch === current,
        fixed: branch.fixed,
        saveFile: this.fileOfSave(saves.get(branch.history.header)),
      }));
    if (!this.written && branches.length === 0) return false;
    const host = game?.host ?? awaited?.host;
    const record: SessionRecord = {
      name: current.history.header.game,
      game: host && resolve(host.path),
      branches,
      closed,
    };
    const text = JSON.stringify(record);
    if (text !== this.written && writeRecord(join(this.path, RECORD), record)) this.written = text;
    return branches.length > 0;
  }

  /** What was played stays, so that opening something else by mistake loses nothing. */
  close(session: Session): void {
    for (const { history } of session.branches) closeLines(history);
    if (!this.record(session, true)) remove(this.path);
  }

  private fileOfSave(text: string | undefined): string | undefined {
    const name = `start-${this.saveFiles.size + 1}.json`;
    const isNew = text !== undefined && !this.saveFiles.has(text);
    if (isNew && writeRecord(join(this.path, name), { text })) this.saveFiles.set(text, name);
    return this.saveFiles.get(text);
  }

  private newFile(): string {
    const name = `the history in ${this.path} (VERA_HOME can name another folder)`;
    withFileErrors('write', name, () => mkdirSync(this.path, { recursive: true, mode: 0o700 }));
    return join(this.path, `${++this.files}.vera.jsonl`);
  }
}

/** Every history in the server was either created here or opened from a file. */
const linesOf = (history: History): FileLines => history.store as FileLines;

function closeLines(history: History): void {
  try {
    linesOf(history).close();
  } catch {
    // A full disk, which was reported when the lines were added.
  }
}

/** The sessions that no running debugger is using, newest first. Those past the limits are removed on the way. */
export function listSaved(home: string): SavedSession[] {
  const root = join(home, 'histories');
  const found = namesIn(root).flatMap((id): SavedSession[] => {
    const { name = '', branches = [], closed } = readRecord<SessionRecord>(join(root, id, RECORD));
    if (!/^\d+-/.test(id) || (!closed && isInUse(id))) return [];
    const files = branches.flatMap(({ file }) => statSync(join(root, id, file), { throwIfNoEntry: false }) ?? []);
    const savedAt = Math.max(0, ...files.map(({ mtimeMs }) => mtimeMs));
    const bytes = files.reduce((sum, { size }) => sum + size, 0);
    return [{ id, name, crashed: !closed, savedAt, bytes }];
  });
  let total = 0;
  const staying = found
    // What a crash left is the last to go.
    .toSorted((a, b) => Number(b.crashed) - Number(a.crashed) || b.savedAt - a.savedAt)
    .filter(({ savedAt }) => Date.now() - savedAt < OLDEST_MS)
    .filter(({ bytes }, i) => ((total += bytes) <= MOST_BYTES && i < MOST_SAVED) || i === 0);
  for (const entry of found) if (!staying.includes(entry)) remove(join(root, entry.id));
  return staying.sort((a, b) => b.savedAt - a.savedAt);
}

/** A saved session, with its files as whole paths, and the text of the player's save that each branch began at. */
export function readSaved(home: string, id: string): { game?: string; branches: (SavedBranch & { save?: string })[] } {
  if (!listSaved(home).some((entry) => entry.id === id)) fail('BAD_INPUT', 'That history is no longer kept.');
  const pathOf = (file: string): string => join(home, 'histories', id, file);
  const { game, branches = [] } = readRecord<SessionRecord>(pathOf(RECORD));
  const textIn = (file?: string): string | undefined => file && readRecord<{ text: string }>(pathOf(file)).text;
  return {
    game,
    branches: branches.map((each) => ({ ...each, file: pathOf(each.file), save: textIn(each.saveFile) })),
  };
}

export function discardSaved(home: string, id: string): void {
  if (listSaved(home).some((entry) => entry.id === id)) remove(join(home, 'histories', id));
}

/** A folder that cannot be read is as good as empty here. The first step that cannot be written says what is wrong. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** What cannot be removed only takes up room. An error here would hide the one that says what is wrong with the disk. */
function remove(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch {
    // It stays.
  }
}

function isInUse(id: string): boolean {
  const pid = parseInt(id);
  if (pid === process.pid) return id.startsWith(OURS);
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
