import { existsSync, statSync, watch, type FSWatcher } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileError } from './file-error.ts';

const SETTLE_MS = 30;

/** Calls `changed` once a save has settled. It watches folders, as editors save by replacing files. */
export class FileWatcher {
  private readonly changed: () => void;
  private watchers: FSWatcher[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(changed: () => void) {
    this.changed = changed;
  }

  /**
   * Watches these files, given by absolute path, in place of any before. One that was saved after the time `readAt` is
   * a change already. So is anything that `alsoCounts`, beside the files or in `moreFolders`.
   */
  track(paths: string[], readAt: number, alsoCounts: (path: string) => boolean, moreFolders: string[] = []): void {
    const files = new Set(paths.filter((path) => !/[\\/]node_modules[\\/]/.test(path)));
    const folders = new Set([...[...files].map((path) => dirname(path)), ...moreFolders]);
    const old = this.watchers;
    this.watchers = [...folders].flatMap((folder) => {
      const listener = (_: unknown, name: string | null): void => {
        if (name === null || files.has(join(folder, name)) || alsoCounts(join(folder, name))) this.settle();
      };
      try {
        return watch(folder, listener).on('error', () => this.settle());
      } catch (error) {
        // A folder that is gone or closed to us holds nothing that was read.
        if (['ENOENT', 'EACCES', 'EPERM', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code!)) return [];
        throw fileError(error, 'watch', folder);
      }
    });
    for (const watcher of old) watcher.close();
    const times = [...files].filter(existsSync).map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (times.some((time) => time > readAt + 1 && time < Date.now() + 1)) this.settle();
  }

  close(): void {
    clearTimeout(this.timer);
    for (const watcher of this.watchers.splice(0)) watcher.close();
  }

  private settle(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.changed, SETTLE_MS);
  }
}
