import { dirname, resolve } from 'node:path';
import { isGameFile } from '../node/file-kinds.ts';
import { fail } from '../values/user-error.ts';
import { exportTrace } from '../node/traces/writer.ts';
import type { WorkspaceApi } from './api.ts';
import { attachGame } from './attaching.ts';
import { discardKept } from './kept.ts';
import { openPath, recover } from './opening.ts';
import { attemptAsync } from './outcome.ts';
import { fileEntry, listExamples, listFolder } from './picker.ts';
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
