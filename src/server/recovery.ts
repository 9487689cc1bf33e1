import { join } from 'node:path';
import type { Operation } from '../session/activity.ts';
import { newOrigins } from '../session/origins.ts';
import { attachGame } from '../session/reload.ts';
import type { Session } from '../session/session.ts';
import { fail, problemOf, throwIfCancelled } from '../values/user-error.ts';
import { readRecord } from './json-file.ts';
import { showWhenFilled } from './opening.ts';
import { shownPath } from './picker.ts';
import { dismissSaved, readSaved } from './saved-sessions.ts';
import { folderOf } from './session-folder.ts';
import { remove, type SessionRecord } from './session-record.ts';
import type { Workspace } from './workspace.ts';

/** Copies a saved session into a new one, and only then lets go of the old. Runs that are live go on beside it. */
export function recover(workspace: Workspace, id: string): Promise<void> {
  const session = workspace.newSession('trace', 'recovered history');
  return showWhenFilled(workspace, session, async (op) => {
    const { folder, record } = readSaved(workspace.home, id);
    const damage = await copyBranches(session, op, folder, record);
    if (session.branches.length === 0) fail('BAD_INPUT', damage.join('\n') || 'That history has no branch left.');
    session.current.notes.push(...damage);
    session.script = sideValue<{ script: Session['script'] }>(folder, record.scriptFile).script;
    const { game, opened } = record;
    if (game && opened?.kind !== 'trace') session.opened = { kind: 'game', path: shownPath(game) };
    else if (opened) session.opened = opened;
    // Without its game the history can still be looked at, and a notice says why.
    if (game) await attachGame(session, op, workspace.watchGame(game)).catch(() => {});
    throwIfCancelled(op.signal);

    workspace.feeds?.moveTo(session);
    session.store.record(session);
    // What could not be read may yet be mended by hand.
    if (damage.length > 0) dismissSaved(workspace.home, id);
    else remove(folder);
    workspace.listSaved();
  });
}

/** Gives the reason for each file that could not be copied whole. A line that the crash cut was never shown. */
async function copyBranches(session: Session, op: Operation, folder: string, record: SessionRecord): Promise<string[]> {
  const store = folderOf(session);
  const damage: string[] = [];
  const noteDamage = (error: unknown): undefined => void damage.push(problemOf(error).message);
  const saveIn = (file: string | undefined) => sideValue<{ text: string }>(folder, file).text;

  for (const [index, { file, current, saveFile, ...saved }] of record.branches.entries()) {
    const opened = await store.read(join(folder, file), { signal: op.signal, onProgress: op.report }).catch(noteDamage);
    if (!opened) continue;
    const { history, loaded } = opened;
    await loaded.catch(noteDamage);
    const branch = session.insert({
      ...{ id: index, revision: 0, version: undefined, origin: { kind: 'start' }, fixed: false, notes: [] },
      ...{ origins: newOrigins(), ...saved, history },
    });
    store.flush(history);
    if (branch.feed) branch.feed.connected = false;
    if (saveFile) session.saves.set(history.header, saveIn(saveFile));
    if (current) session.current = branch;
    throwIfCancelled(op.signal);
  }
  for (const { saveFile, ...saved } of record.removed ?? []) {
    const file = await store.copyIn(join(folder, saved.file)).catch(noteDamage);
    if (file) session.removed.push({ ...saved, file, save: saveIn(saveFile) });
  }
  return damage;
}

function sideValue<T>(folder: string, file: string | undefined): Partial<T> {
  return file ? readRecord<T>(join(folder, file)) : {};
}
