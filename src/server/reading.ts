import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { readCommandsFile } from '../node/traces/commands-file.ts';
import type { TraceInput } from '../node/traces/reader.ts';
import type { Operation } from '../session/activity.ts';
import type { Branch, BranchOrigin } from '../session/branch.ts';
import type { Session } from '../session/session.ts';
import { problemOf } from '../values/user-error.ts';
import { folderOf } from './session-folder.ts';
import { stampOf } from './trace-versions.ts';
import type { Workspace } from './workspace.ts';

/** A trace that is read within this time opens whole, or not at all. A longer one is shown as it comes. */
const FIRST_SCREEN_MS = 150;
/** A file whose first chunk is less than this share of it is too long to wait for. */
const LEAST_SHARE = 0.02;

/** Adds a trace or a save as a branch, and goes on reading it. */
export async function addTrace(
  workspace: Workspace,
  session: Session,
  name: string,
  input: TraceInput,
): Promise<Branch> {
  const label = `Reading ${typeof input === 'string' ? basename(input) : input.name}`;
  const origin: BranchOrigin =
    typeof input === 'string' && existsSync(input)
      ? { kind: 'file', path: input, stamp: stampOf(input) }
      : { kind: 'text' };
  let branch: Branch | undefined;
  let begun!: () => void;
  const first = new Promise<void>((resolve) => (begun = resolve));
  const read = async ({ signal, report }: Operation): Promise<void> => {
    const aborted = once(signal, 'abort');
    let seenLong!: () => void;
    const long = new Promise<void>((resolve) => (seenLong = resolve));
    const onProgress = async (share: number): Promise<void> => {
      report(share);
      if (share > 0 && share < LEAST_SHARE) seenLong();
      if (workspace.session === session) await Promise.race([workspace.windows.started, aborted]);
    };
    let save: string | undefined;
    const options = { signal, onProgress, orSave: true, onSave: (text: string) => (save = text) };
    const { history, notices, loaded } = await folderOf(session).read(input, options);
    if (save !== undefined) session.saves.set(history.header, save);
    try {
      await Promise.race([loaded, long, setTimeout(FIRST_SCREEN_MS, undefined, { ref: false })]);
    } catch (error) {
      session.store.discard(history);
      throw error;
    }
    branch = session.add(name, history, { version: undefined, origin });
    branch.loading = reading.catch(() => {});
    begun();
    await loaded
      .finally(() => session.store.flush(history))
      .catch((error: unknown) => notices.push(problemOf(error).message));
    if (signal.aborted) notices.push(`Reading was cancelled, so only the first ${history.stepCount} steps are here.`);
    // The session tells of a misfit for as long as the branch has it, which a replay ends.
    branch.notes.push(...notices.filter((text) => !history.misfit || !text.endsWith(history.misfit.notice)));
    branch.loading = undefined;
  };
  const reading: Promise<void> = workspace.activity.run(label, read, session.closed);
  await Promise.race([first, reading]);
  return branch!;
}

export async function readScript(path: string): Promise<Session['script']> {
  return { commands: (await readCommandsFile(resolve(path))).map(({ command }) => command) };
}
