import { createReadStream, existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fail } from '../values/user-error.ts';
import { readRecord, writeRecord } from './json-file.ts';
import { historiesIn, OURS, RECORD, remove, type SessionRecord } from './session-record.ts';

export interface SavedSession {
  id: string;
  name: string;
  /** Its debugger did not close normally. */
  crashed: boolean;
  /** Milliseconds since 1970. */
  savedAt: number;
  bytes: number;
  branches: number;
}

/** With the seed and the length of its longest branch. */
export type EarlierRun = SavedSession & { seed: string; steps: number };

/** A session as `vera runs` gives it. `savedAt` is an ISO date, and `module` the game's file, if it had one. */
export interface SavedRun {
  game: string;
  module: string | undefined;
  savedAt: string;
  crashed: boolean;
  branches: { name: string; seed: string; steps: number; removed: boolean; trace: string }[];
}

const MOST_SAVED = 1000;
const MOST_BYTES = 2 ** 31;
const LINE_FEED = 10;

/** The sessions that no running debugger is using, newest first. Those past the limits are removed on the way. */
export function listSaved(home: string): SavedSession[] {
  const found = namesIn(historiesIn(home)).flatMap((id) => savedSession(home, id) ?? []);
  let [count, total] = [0, 0];
  return found
    .sort((a, b) => b.savedAt - a.savedAt)
    .filter(({ id, bytes }, index) => {
      // The newest stays whatever its size, and one that is too large does not take older ones with it.
      const size = index === 0 ? 0 : bytes;
      const stays = bytes > 0 && count < MOST_SAVED && total + size <= MOST_BYTES;
      if (stays) [count, total] = [count + 1, total + size];
      else remove(join(historiesIn(home), id));
      return stays;
    });
}

/** Counts a session's steps the first time that it is asked for, since a crash leaves no count. */
export async function earlierRun(home: string, saved: SavedSession): Promise<EarlierRun> {
  const folder = join(historiesIn(home), saved.id);
  const summary = join(folder, 'summary.json');
  const { seed, steps } = readRecord<EarlierRun>(summary);
  if (seed !== undefined && steps !== undefined) return { ...saved, seed, steps };
  const counts = await Promise.all(recordIn(folder).branches.map(({ file }) => countSteps(join(folder, file))));
  const longest = counts.sort((a, b) => b.steps - a.steps)[0] ?? { seed: '', steps: 0 };
  // It may have been recovered meanwhile.
  if (existsSync(folder)) writeRecord(summary, longest);
  return { ...saved, ...longest };
}

/** Gives each branch of a session with its trace file, the removed ones too. */
export async function describeSaved(home: string, { id, name, savedAt, crashed }: SavedSession): Promise<SavedRun> {
  const folder = join(historiesIn(home), id);
  const { game, branches, removed = [] } = recordIn(folder);
  const described = [...branches, ...removed].map(async ({ name, file }, index) => {
    const trace = resolve(folder, file);
    return { name, ...(await countSteps(trace)), removed: index >= branches.length, trace };
  });
  return {
    game: name,
    module: game,
    savedAt: new Date(savedAt).toISOString(),
    crashed,
    branches: await Promise.all(described),
  };
}

export function readSaved(home: string, id: string): { folder: string; record: SessionRecord } {
  if (!namesIn(historiesIn(home)).includes(id) || !savedSession(home, id)?.bytes)
    fail('BAD_INPUT', 'That history is no longer kept, or is open in another window.');
  const folder = join(historiesIn(home), id);
  return { folder, record: recordIn(folder) };
}

/** Stops offering what a crash left at each launch. It stays among the earlier runs. */
export function dismissSaved(home: string, id: string): void {
  const { folder, record } = readSaved(home, id);
  writeRecord(join(folder, RECORD), { ...record, closed: true });
}

function savedSession(home: string, id: string): SavedSession | undefined {
  if (!/^\d+-/.test(id)) return undefined;
  const folder = join(historiesIn(home), id);
  const { name, branches, removed = [], closed, closedAt = 0 } = recordIn(folder);
  if (!closed && isInUse(id)) return undefined;
  const files = [...branches, ...removed].flatMap(
    ({ file }) => statSync(join(folder, file), { throwIfNoEntry: false }) ?? [],
  );
  const savedAt = Math.max(closedAt, ...files.map(({ mtimeMs }) => mtimeMs));
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  return { id, name, crashed: !closed, savedAt, bytes, branches: branches.length };
}

/** A folder with no record holds nothing of the user's. One whose record is damaged still has its traces. */
function recordIn(folder: string): SessionRecord {
  const record = readRecord<SessionRecord>(join(folder, RECORD));
  if (Array.isArray(record.branches)) return record as SessionRecord;
  const names = namesIn(folder);
  const traces = names.includes(RECORD) ? names.filter((name) => name.endsWith('.vera.jsonl')) : [];
  const branches = traces.map((file) => ({ name: `run ${parseInt(file)}`, file, current: false }));
  return { name: 'a game', game: undefined, branches, closed: false };
}

/** Of a trace that we wrote, which has no blank line, and has the seed near its start. */
async function countSteps(path: string): Promise<Pick<EarlierRun, 'seed' | 'steps'>> {
  let seed: string | undefined;
  let lines = 0;
  try {
    for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 }) as AsyncIterable<Buffer>) {
      seed ??= /"seed":"(\d+)"/.exec(chunk.toString('latin1'))?.[1];
      for (let at = -1; (at = chunk.indexOf(LINE_FEED, at + 1)) >= 0;) lines++;
    }
  } catch {
    // Opening it says what is wrong.
  }
  return { seed: seed ?? '', steps: Math.max(0, lines - 1) };
}

/** A folder that cannot be read is as good as empty here. The first step that cannot be written says what is wrong. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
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
