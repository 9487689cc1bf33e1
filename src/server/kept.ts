import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fail } from '../values/user-error.ts';
import { fileError } from '../node/file-error.ts';
import type { Recoverable } from './api.ts';
import { readRecord, writeRecord } from './json-file.ts';

/** What is needed to open a session again, beside its branches' files. */
interface SessionRecord {
  name: string;
  game: string | undefined;
  /** Those that have been played on, with the current one marked. A reload leaves a `fixed` one alone. */
  branches: { name: string; file: string; current: boolean; fixed?: boolean }[];
  closed: boolean;
}

// In a container, each launch may have the same process id as the one that crashed.
const OURS = `${process.pid}-${Date.now()}-`;
const RECORD = 'session.json';
const MOST_KEPT = 10;
const MOST_BYTES = 2 ** 31;
const OLDEST_MS = 30 * 24 * 3600 * 1000;

/** The folder that one session's histories grow in. Its name starts with the process's id, which shows who owns it. */
export class SessionFolder {
  private readonly path: string;
  private record: SessionRecord | undefined;
  private written = '';

  constructor(home: string) {
    this.path = join(home, 'histories', OURS + randomUUID());
  }

  /** A path for a new file. */
  file(name: string): string {
    try {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
    } catch (error) {
      throw fileError(error, 'write', `the history in ${this.path} (VERA_HOME can name another folder)`);
    }
    return join(this.path, name);
  }

  describe(record: SessionRecord): void {
    const text = JSON.stringify((this.record = record));
    if (text !== this.written && (this.written || record.branches.length > 0)) {
      if (writeRecord(join(this.path, RECORD), record)) this.written = text;
    }
  }

  /** What was played is kept, so that opening something else by mistake loses nothing. */
  close(): void {
    if (this.record?.branches.length) this.describe({ ...this.record, closed: true });
    else rmSync(this.path, { recursive: true, force: true });
  }
}

/** The histories that no running debugger is using, newest first. Those past the limits are removed on the way. */
export function listKept(home: string): Recoverable[] {
  const root = join(home, 'histories');
  const found = (existsSync(root) ? readdirSync(root) : []).flatMap((id): Recoverable[] => {
    const { name = '', game, branches = [], closed } = readRecord<SessionRecord>(join(root, id, RECORD));
    if (!/^\d+-/.test(id) || (!closed && isInUse(id))) return [];
    const files = branches.flatMap(({ file }) => statSync(join(root, id, file), { throwIfNoEntry: false }) ?? []);
    const savedAt = Math.max(0, ...files.map(({ mtimeMs }) => mtimeMs));
    const bytes = files.reduce((sum, { size }) => sum + size, 0);
    return [{ id, name, ...(game && { game }), crashed: !closed, savedAt, bytes }];
  });
  let total = 0;
  const kept = [...found]
    // What a crash left is the last to go.
    .sort((a, b) => Number(b.crashed) - Number(a.crashed) || b.savedAt - a.savedAt)
    .filter(({ savedAt }) => Date.now() - savedAt < OLDEST_MS)
    .filter(({ bytes }, i) => ((total += bytes) <= MOST_BYTES && i < MOST_KEPT) || i === 0);
  for (const entry of found) if (!kept.includes(entry)) rmSync(join(root, entry.id), { recursive: true, force: true });
  return kept.sort((a, b) => b.savedAt - a.savedAt);
}

/** A kept session, with its files as whole paths. */
export function readKept(home: string, id: string): SessionRecord {
  if (!listKept(home).some((entry) => entry.id === id)) fail('BAD_INPUT', 'That history is no longer kept.');
  const record = readRecord<SessionRecord>(join(home, 'histories', id, RECORD)) as SessionRecord;
  return {
    ...record,
    branches: record.branches.map((branch) => ({ ...branch, file: join(home, 'histories', id, branch.file) })),
  };
}

export function discardKept(home: string, id: string): void {
  if (listKept(home).some((entry) => entry.id === id))
    rmSync(join(home, 'histories', id), { recursive: true, force: true });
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
