import { UserError } from '../../src/values/user-error.ts';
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

export async function exportBranch({ workspace, branch }: SessionState): Promise<void> {
  if (!window.veraShell) return workspace.backend.download(branch.id);
  const path = await window.veraShell.chooseSavePath({ title: 'Export trace', suggested: branch.fileName });
  const written = path && (await workspace.attempt(() => workspace.api.exportTo(branch.id, path)));
  if (written) workspace.note = `Exported to ${written}.`;
}
