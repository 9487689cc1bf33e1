import { UserError } from '../../src/values/user-error.ts';
import { pickFile } from './browser-files.ts';
import type { SessionState } from './session.svelte.ts';
import type { FilePurpose } from './shell.ts';
import type { WorkspaceState } from './workspace.svelte.ts';

/** Asks for a file with the system's dialog in the desktop app, and with the server's picker in a browser. */
export function chooseFile(
  workspace: WorkspaceState,
  title: string,
  purpose: FilePurpose,
  use: (path: string) => Promise<unknown>,
): void {
  const submit = (path: string | undefined): void => void (path && workspace.attempt(() => use(path)));
  workspace.session?.player.pause();
  if (window.veraShell) void window.veraShell.chooseFile({ title, purpose }).then(submit);
  else workspace.dialog = { kind: 'picker', title, purpose, submit };
}

export function openPath(workspace: WorkspaceState, path: string): void {
  void workspace.attempt(() => workspace.api.open(path));
}

/** Opens a trace or a save from its content, which is all that a browser knows of a dropped file. */
export function openContent(workspace: WorkspaceState, name: string, body: Blob | string): void {
  void workspace.attempt(() => {
    if (/\.[cm]?[jt]sx?$/i.test(name)) {
      if (workspace.standalone) throw new UserError(`This page runs no game code. Use vera open for ${name}.`);
      throw new UserError(
        `A browser does not say where ${name} is, and a game needs its imports. Choose it with Open.`,
      );
    }
    return workspace.backend.upload(name, body);
  });
}

export function openDropped(workspace: WorkspaceState, file: File): void {
  const path = window.veraShell?.pathOf(file);
  if (path) openPath(workspace, path);
  else openContent(workspace, file.name, file);
}

export function chooseToOpen(workspace: WorkspaceState): void {
  if (workspace.standalone) pickFile((file) => openDropped(workspace, file));
  else chooseFile(workspace, 'Open a game, a trace or a save', 'any', workspace.api.open);
}

export function compareWithFile(session: SessionState, file: File): void {
  const { workspace } = session;
  void workspace.attempt(async () => session.compareWith(await workspace.backend.compare(file.name, file)));
}

export function chooseToCompare(session: SessionState): void {
  const { workspace } = session;
  if (workspace.standalone) return pickFile((file) => compareWithFile(session, file));
  chooseFile(workspace, 'Compare with a trace', 'trace', async (path) =>
    session.compareWith(await workspace.api.addComparison(path)),
  );
}

export async function exportBranch({ workspace, branch }: SessionState): Promise<void> {
  if (!window.veraShell) return workspace.attempt(() => workspace.backend.download(branch.id, branch.fileName));
  const path = await window.veraShell.chooseSavePath({ title: 'Export trace', suggested: branch.fileName });
  const written = path && (await workspace.attempt(() => workspace.api.exportTo(branch.id, path)));
  if (written) workspace.note = `Exported to ${written}.`;
}

export async function exportPage({ workspace, branch }: SessionState): Promise<void> {
  const suggested = branch.fileName.replace(/\.vera\.jsonl$/, '.html');
  await workspace.attempt(async () => {
    if (!window.veraShell) return void (workspace.note = await workspace.backend.downloadPage!(branch.id, suggested));
    const chosen = await window.veraShell.chooseSavePath({ title: 'Export as one page', suggested });
    if (!chosen) return;
    const { path, notes } = await workspace.api.exportPageTo(branch.id, chosen);
    workspace.note = [`Exported to ${path}.`, ...notes].join(' ');
  });
}
