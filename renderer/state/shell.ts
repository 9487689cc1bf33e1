import type { ActionSpec } from './action-table.ts';

/** What a file is chosen for, which decides the extensions that a dialog offers. */
export type FilePurpose = 'any' | 'game' | 'trace' | 'script';

/** What a desktop shell gives the page as `window.veraShell`. A browser gives none. */
export interface Shell {
  /** Called at the start, and again whenever an action becomes enabled or disabled. */
  setMenu(actions: (ActionSpec & { enabled: boolean })[]): void;
  /** Hears the id of an action chosen from the native menu. */
  onAction(listener: (id: string) => void): void;
  /** Hears a path that the system asks us to open: a recent file, a file association or a second launch. */
  onOpenPath(listener: (path: string) => void): void;
  /** Resolves to `undefined` on Cancel. */
  chooseFile(request: { title: string; purpose: FilePurpose }): Promise<string | undefined>;
  /** Resolves to `undefined` on Cancel. The dialog has asked before replacing a file. */
  chooseSavePath(request: { title: string; suggested: string }): Promise<string | undefined>;
  /** Where a dropped file is on disk; empty for one that is not. */
  pathOf(file: File): string;
}

declare global {
  interface Window {
    veraShell?: Shell;
  }
}
