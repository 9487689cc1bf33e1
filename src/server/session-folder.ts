import { randomUUID } from 'node:crypto';
import { constants, mkdirSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { History } from '../history/history.ts';
import { fileError, withFileErrors } from '../node/file-error.ts';
import { FileLines } from '../node/traces/file-lines.ts';
import { openTrace, type OpenTrace } from '../node/traces/open.ts';
import type { TraceInput } from '../node/traces/reader.ts';
import type { ReadOptions } from '../reading/reader.ts';
import type { Operation } from '../session/activity.ts';
import { dataOf, type Branch } from '../session/branch.ts';
import type { TraceStore, TraceVersions } from '../session/hosts.ts';
import type { Session } from '../session/session.ts';
import type { Header } from '../trace/step.ts';
import { stringify } from '../values/encode.ts';
import { throwIfCancelled } from '../values/user-error.ts';
import { writeRecord } from './json-file.ts';
import { historiesIn, OURS, RECORD, remove, type SessionRecord } from './session-record.ts';
import { stampOf, traceVersionsIn } from './trace-versions.ts';

/** The folder of one session. Its name starts with the process's id, which shows whether it is still in use. */
export class SessionFolder implements TraceStore {
  readonly id = OURS + randomUUID();
  /** The session has closed, and stays on disk. */
  kept = false;
  readonly traceVersions: TraceVersions;
  private readonly path: string;
  private files = 0;
  /** By what they hold, the files of saves and scripts, which are too large to write with each record. */
  private readonly sideFiles = new Map<unknown, string>();
  /** The record as it is on disk. */
  private written = '';

  constructor(home: string) {
    this.path = join(historiesIn(home), this.id);
    this.traceVersions = traceVersionsIn(home);
  }

  create(header: Header): History {
    return new History(header, FileLines.create(this.newFile(), header));
  }

  /** Opens a copy of a trace, so that nothing that later happens to its file can change or lose a step. */
  read(input: TraceInput, options: ReadOptions): Promise<OpenTrace> {
    return openTrace(input, options, (header) => {
      try {
        return FileLines.create(this.newFile(), header);
      } catch {
        // A trace can be looked at without this folder. Playing on says what is wrong with it.
        return FileLines.temporary(header);
      }
    });
  }

  /** Reads a trace that we wrote to its end, or not at all. */
  async readWhole(path: string, { signal, report }: Operation): Promise<History> {
    const { history, loaded } = await this.read(path, { signal, onProgress: report });
    try {
      await loaded;
      throwIfCancelled(signal);
      this.flush(history);
      return history;
    } catch (error) {
      this.discard(history);
      throw error;
    }
  }

  async fork(history: History, steps: number, op?: Operation): Promise<History> {
    return history.fork(steps, await linesOf(history).fork(this.newFile(), steps, op));
  }

  /** Takes over a history from another session's folder. Steps can still be added to it. */
  moveIn(history: History): void {
    linesOf(history).moveTo(this.newFile());
  }

  /** Copies the file of a removed branch from another session's folder, and gives its name here. */
  async copyIn(path: string): Promise<string> {
    const copy = this.newFile();
    await copyFile(path, copy, constants.COPYFILE_FICLONE).catch((error: unknown) => {
      throw fileError(error, 'read', path);
    });
    return basename(copy);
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

  setAside(history: History): string {
    this.flush(history);
    closeLines(history);
    return fileOf(history);
  }

  async takeBack(file: string, op: Operation, use: (history: History) => void): Promise<void> {
    use(await this.readWhole(join(this.path, file), op));
    remove(join(this.path, file));
  }

  record(session: Session): void {
    if (this.written || holdsWork(session)) this.write(session);
  }

  close(session: Session, keep: boolean): void {
    for (const { history } of session.branches) closeLines(history);
    this.kept = keep && holdsWork(session);
    if (this.kept) this.write(session, Date.now());
    else remove(this.path);
  }

  private write(
    { branches, removed, current, opened, game, awaited, saves, script }: Session,
    closedAt?: number,
  ): void {
    const host = game?.host ?? awaited?.host;
    const record: SessionRecord = {
      name: current.history.header.game,
      game: host && resolve(host.path),
      opened,
      branches: branches
        .filter(({ history }) => this.owns(history))
        .map((branch) => ({
          ...dataOf(branch),
          file: fileOf(branch.history),
          current: branch === current,
          saveFile: this.sideFile('text', saves.get(branch.history.header)),
        })),
      removed: removed.map(({ save, ...branch }) => ({ ...branch, saveFile: this.sideFile('text', save) })),
      scriptFile: this.sideFile('script', script),
      closed: closedAt !== undefined,
      closedAt,
    };
    const text = stringify(record);
    if (text === this.written) return;
    // A branch with no steps has not been flushed yet, and the record must not name an empty file.
    for (const { history } of branches) despiteFullDisk(() => closedAt ?? this.flush(history));
    if (writeRecord(join(this.path, RECORD), record)) this.written = text;
  }

  private sideFile(field: 'text' | 'script', value: unknown): string | undefined {
    const name = `${field}-${this.sideFiles.size + 1}.json`;
    const isNew = value !== undefined && !this.sideFiles.has(value);
    if (isNew && writeRecord(join(this.path, name), { [field]: value })) this.sideFiles.set(value, name);
    return this.sideFiles.get(value);
  }

  private newFile(): string {
    const name = `the history in ${this.path} (VERA_HOME can name another folder)`;
    withFileErrors('write', name, () => mkdirSync(this.path, { recursive: true, mode: 0o700 }));
    return join(this.path, `${++this.files}.vera.jsonl`);
  }
}

/** Every session of the server has one. */
export function folderOf(session: Session): SessionFolder {
  return session.store as SessionFolder;
}

/** Whether closing a session for good would lose anything. */
function holdsWork({ branches, removed }: Session): boolean {
  return removed.some(({ steps }) => steps > 0) || branches.some(isOnlyHere);
}

function isOnlyHere({ origin, version, history }: Branch): boolean {
  if (origin.kind === 'text') return true;
  if (origin.kind === 'scenario' || history.stepCount === 0) return false;
  // A file's branch gets a version when it is played on or replayed.
  return origin.kind !== 'file' || version !== undefined || origin.stamp !== stampOf(origin.path);
}

const linesOf = (history: History): FileLines => history.store as FileLines;
const fileOf = (history: History): string => basename(linesOf(history).path);
const closeLines = (history: History): void => despiteFullDisk(() => linesOf(history).close());

function despiteFullDisk(write: () => unknown): void {
  try {
    write();
  } catch {
    // It was reported when the lines were added.
  }
}
