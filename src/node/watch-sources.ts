import { existsSync, statSync, watch, type FSWatcher } from 'node:fs';
import { dirname, join } from 'node:path';

const SETTLE_MS = 30;
// A module, or a folder that may hold one.
const IMPORTABLE = /\.([cm]?[jt]sx?|json)$|^[^.]+$/;

/** Calls `changed` once a save of a game's file has settled. It watches folders, as editors save by replacing files. */
export class SourceWatcher {
  private readonly changed: () => void;
  private watchers: FSWatcher[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(changed: () => void) {
    this.changed = changed;
  }

  /**
   * Watches these files in place of any before. One that was saved after the time `readAt` counts as a change.
   * While the game is `broken`, so does any new module beside them: it may be the import that was missing.
   */
  track(paths: Iterable<string>, readAt: number, broken: boolean): void {
    const files = new Set([...paths].filter((path) => !/[\\/]node_modules[\\/]/.test(path)));
    const old = this.watchers;
    this.watchers = [...new Set([...files].map((path) => dirname(path)))].filter(existsSync).map((folder) =>
      watch(folder, (_, name) => {
        if (name === null || files.has(join(folder, name)) || (broken && IMPORTABLE.test(name))) this.settle();
      }).on('error', () => this.settle()),
    );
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
