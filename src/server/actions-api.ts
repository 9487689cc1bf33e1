import { basename, dirname, resolve } from 'node:path';
import { isGameFile } from '../host/bundle.ts';
import { fail } from '../host/problem.ts';
import { readCommandsFile } from '../host/traces/commands-file.ts';
import type { TraceInput } from '../host/traces/reader.ts';
import { exportTrace } from '../host/traces/writer.ts';
import type { BranchId, GameApi, Outcome, PlayApi, WorkspaceApi } from './api.ts';
import { attachGame } from './attaching.ts';
import { openEditor } from './editor.ts';
import type { GameLink } from './game-link.ts';
import { discardKept } from './kept.ts';
import { addTrace, openPath, recover } from './opening.ts';
import { attemptAsync } from './outcome.ts';
import { fileEntry, listExamples, listFolder, shownPath } from './picker.ts';
import { restart, revise, send, sendScript } from './play.ts';
import { reload, selectBranch } from './reload.ts';
import type { Session } from './session.ts';
import type { Workspace } from './workspace.ts';

export function workspaceApi(workspace: Workspace): WorkspaceApi {
  const { settings } = workspace;
  return {
    status: () => workspace.status(),
    home: async () => ({
      recent: settings.recent().map(fileEntry),
      examples: await listExamples(),
      recoverable: workspace.kept(),
    }),
    folder: (path) => attemptAsync(() => listFolder(path ?? dirname(workspace.session?.path ?? '.'))),
    open: (path, options) => openPath(workspace, path, options?.seed),
    attachGame: (path) =>
      workspace.act('Loading the game', (session, task) => attachGame(workspace, session, task, path)),
    recover: (id) => recover(workspace, id),
    async discard(id) {
      discardKept(workspace.home, id);
      workspace.kept();
      workspace.publish();
    },
    close: () => workspace.close(),
    cancel: () => workspace.tasks.cancel(),
    exportTo: (id, given) =>
      workspace.act('Exporting', async (session, { signal }) => {
        const path = resolve(given);
        if (isGameFile(path))
          fail('BAD_INPUT', `A trace would replace the code in ${given}. End the name in .vera.jsonl.`);
        await session.branch(id).loading;
        await exportTrace(path, session.branch(id).history.lines(), signal);
        return path;
      }),
    printed: () => workspace.log.recent(),
    preferences: () => settings.preferences(),
    setPreference: (key, value) => settings.setPreference(key, value),
  };
}

export function playApi(workspace: Workspace): PlayApi {
  return {
    send: (command, after) =>
      workspace.act('Running the command', async (session, task) => send(session, task, command, after)),
    restart: (seed) => workspace.act('Restarting', (session) => restart(session, seed)),
    loadScript: (path) => loadScript(workspace, resolve(path)),
    sendScript: (count, after) =>
      workspace.act('Running the script', async (session, task) => sendScript(session, task, count, after)),
    revise: (revision) => workspace.act('Recomputing', (session, task) => revise(session, task, revision)),
    selectBranch: (id) =>
      workspace.act('Replaying', (session, task) => selectBranch(session, task, session.branch(id))),
    reload: () => reload(workspace),
    removeBranch: (id) =>
      workspace.act('Removing the branch', async (session, task) => {
        const branch = session.branch(id);
        if (session.branches.length === 1) fail('BAD_INPUT', 'The only branch cannot be removed.');
        await branch.loading;
        session.remove(branch);
        return selectBranch(session, task, session.current);
      }),
    addComparison: (path) => addComparison(workspace, resolve(path)),
  };
}

export function gameApi(workspace: Workspace): GameApi {
  const playing = () => workspace.opened().playing();
  const history = (id: BranchId) => workspace.opened().branch(id).history;
  const codeAt = (file: string): GameLink => {
    const { failure, session } = workspace;
    const game = failure?.problem.file === file ? (failure.game ?? session?.awaited ?? session?.game) : session?.game;
    return game ?? fail('BAD_INPUT', 'Source is shown only once the game is attached.');
  };
  return {
    scene: (id, at) => attemptAsync(async () => playing().oracle.scene(history(id), at)),
    reads: (id, step, call, start, count) =>
      attemptAsync(
        async () => (await playing().oracle.reads(history(id), step, start, count))[call] ?? { total: 0, reads: [] },
      ),
    locations: () =>
      attemptAsync(async () => {
        const { stage } = playing();
        return stage.queue.run(async () => (await stage.worker()).call.locations());
      }),
    source: (at) => attemptAsync(async () => codeAt(at.file).excerpt(at)),
    openInEditor: (at) =>
      attemptAsync(async () => void (await openEditor(codeAt(at.file).fileOf(at), Number(at.line)))),
  };
}

export async function readScript(input: TraceInput): Promise<NonNullable<Session['script']>> {
  const commands = (await readCommandsFile(input)).map(({ command }) => command);
  return { path: typeof input === 'string' ? shownPath(input) : input.name, commands, sent: 0 };
}

export function loadScript(workspace: Workspace, input: TraceInput): Promise<Outcome> {
  return workspace.act('Reading the script', async (session) => void (session.script = await readScript(input)));
}

export function addComparison(workspace: Workspace, input: TraceInput): Promise<Outcome<BranchId>> {
  return workspace.act('Opening', async (session) => {
    const branch = await addTrace(workspace, session, typeof input === 'string' ? basename(input) : input.name, input);
    branch.version = undefined;
    await branch.loading;
    return branch.id;
  });
}
