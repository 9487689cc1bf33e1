import { basename, resolve } from 'node:path';
import { fail } from '../values/user-error.ts';
import type { PlayApi } from './api.ts';
import { readScript, restart, send, sendScript } from './play.ts';
import { addTrace } from './reading.ts';
import { reload, selectBranch } from './reload.ts';
import { revise } from './revise.ts';
import type { Workspace } from './workspace.ts';

export function playApi(workspace: Workspace): PlayApi {
  return {
    send: (command, after) =>
      workspace.act('Running the command', async (session, task) => send(session, task, command, after)),
    restart: (seed) => workspace.act('Restarting', (session) => restart(session, seed)),
    loadScript: (path) =>
      workspace.act('Reading the script', async (session) => void (session.script = await readScript(resolve(path)))),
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
    addComparison: (path) =>
      workspace.act('Opening', async (session) => {
        const branch = await addTrace(workspace, session, basename(path), resolve(path));
        branch.version = undefined;
        await branch.loading;
        return branch.id;
      }),
  };
}
