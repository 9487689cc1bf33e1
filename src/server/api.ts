// The server puts a session (src/session) on disk and in child processes, and serves it to pages. This file is every
// call that a page can make. The functions are the declarations: `ServerApi` is inferred from them. A call that fails
// rejects with its `Problem`. Paths are absolute, or relative to where `vera` was started.
import { dirname, join, resolve } from 'node:path';
import { action, sessionApi } from '../session/api.ts';
import { addComparison } from '../session/reading.ts';
import { chooseGame } from '../session/reload.ts';
import { loadScript } from '../session/script.ts';
import type { SourceLocation } from '../values/user-error.ts';
import { checkApi } from './checking.ts';
import { openEditor } from './editor.ts';
import { copyOfExample, listExamples } from './examples.ts';
import { exportPage, exportTrace } from './exporting.ts';
import { openPath } from './opening.ts';
import { listFolder, locateTyped, recentEntries } from './picker.ts';
import { readScript, traceSource } from './reading.ts';
import { recover } from './recovery.ts';
import { dismissSaved, earlierRun, type EarlierRun } from './saved-sessions.ts';
import { scenarioApi } from './scenarios.ts';
import { suiteApi } from './suite-report.ts';
import type { Workspace } from './workspace.ts';

// The types that the window names.
export type { Audit, Part } from '../check/audit.ts';
export type { LineRange } from '../check/coverage.ts';
export type { Link } from '../check/wiring.ts';
export type * from '../game-client/protocol.ts';
export type { MissedMutant } from '../mutate/mutate.ts';
export type * from '../queries/answers.ts';
export type { Progress } from '../session/activity.ts';
export type { BranchId, BranchInfo, StepRef } from '../session/branch.ts';
export type { Revision } from '../session/revise.ts';
export type { SessionInfo } from '../session/session.ts';
export type * from '../stepping/answers.ts';
export type { Problem, SourceLocation } from '../values/user-error.ts';
export type { CheckResult } from './checking.ts';
export type { ConsoleLine } from './console-log.ts';
export type { FileEntry, Folder } from './picker.ts';
export type { EarlierRun, SavedSession } from './saved-sessions.ts';
export type { ScenarioRow } from './scenarios.ts';
export type { SuiteReport } from './suite-report.ts';
export type { WindowApi } from './windows.ts';
export type { LiveInfo, Status } from './workspace.ts';

export type ServerApi = ReturnType<typeof serverApi>;

export function serverApi(workspace: Workspace) {
  const { opened, settings } = workspace;
  return {
    ...sessionApi(opened),
    ...scenarioApi(workspace),
    ...checkApi(workspace),
    ...suiteApi(workspace),

    status: () => workspace.status(),
    printed: () => workspace.log.recent(),
    cancel: () => workspace.activity.cancel(),
    close: () => workspace.closeSession(),
    /** Small values that outlast a launch, as the page's own storage does not: its port changes. */
    preferences: () => settings.read().preferences,
    /** Every page hears of it. False where it could not be written. */
    setPreference(key: string, value: unknown) {
      const written = settings.setPreference(key, value);
      const { preferences } = settings.read();
      workspace.windows.each((window) => window.preferences(preferences));
      return written;
    },

    /** What the first screen offers. */
    home: () => ({
      recent: recentEntries(settings.recent()),
      examples: listExamples(),
    }),
    /** Every session that can be recovered, newest first. */
    async earlierRuns(): Promise<EarlierRun[]> {
      const runs = [];
      for (const saved of workspace.listSaved()) runs.push(await earlierRun(workspace.home, saved));
      return runs;
    },
    folder: (path?: string) => listFolder(path ?? dirname(workspace.session?.opened.path ?? '.')),
    locate: locateTyped,
    open: (path: string) => openPath(workspace, { path }),
    openExample: (name: string) => openPath(workspace, { path: join(copyOfExample(workspace.home, name), 'game.ts') }),
    recover: (id: string) => recover(workspace, id),
    dismissCrash(id: string) {
      dismissSaved(workspace.home, id);
      workspace.listSaved();
      workspace.publish();
    },

    attachGame: (path: string) => chooseGame(opened(), workspace.watchGame(path)),
    loadScript: action(opened, 'Reading the script', async (session, _op, path: string) => {
      loadScript(session, await readScript(path));
    }),
    addComparison: (path: string) => addComparison(opened(), traceSource(workspace, opened(), resolve(path))),
    exportTo: action(opened, 'Exporting', exportTrace),
    exportPageTo: action(opened, 'Exporting', exportPage),

    source: (at: SourceLocation) => workspace.gameAt(at).sourceAt(at),
    openInEditor: (at: SourceLocation) => openEditor(workspace.gameAt(at).fileOf(at), Number(at.line)),
  };
}
