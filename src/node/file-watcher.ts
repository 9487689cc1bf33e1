import { existsSync, readdirSync, realpathSync, statSync, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** As the name of a watched file, this stands for any that comes to be beside it. */
export const ANY_NEW_FILE = '*';

// Editors' drafts, and our own output.
const NOT_SOURCE = /^\.|~$|\.vera\./;
const SETTLE_MS = 30;
const POLL_MS = 500;

interface FolderWatch {
  close(): void;
}

/** The names in a folder that `ANY_NEW_FILE` stands for. */
export function sourceNamesIn(folder: string): string[] {
  try {
    return readdirSync(folder).filter((name) => !NOT_SOURCE.test(name));
  } catch {
    return [];
  }
}

/** Calls `changed` once a save has settled. It watches folders, as editors save by replacing files. */
export class FileWatcher {
  private readonly changed: () => void;
  private watchers: FolderWatch[] = [];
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
    const counts = (path: string): boolean =>
      files.has(path) ||
      alsoCounts(path) ||
      (files.has(join(dirname(path), ANY_NEW_FILE)) && !NOT_SOURCE.test(basename(path)));
    this.watchers = [...folders].flatMap((folder) => watchFolder(folder, counts, () => this.settle()) ?? []);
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

function watchFolder(folder: string, counts: (path: string) => boolean, changed: () => void): FolderWatch | undefined {
  try {
    // On Windows, libuv can abort the process if it watches a short path such as RUNNER~1. Only `native` spells one out.
    return watch(realpathSync.native(folder), (_, name) => {
      if (name === null || counts(join(folder, name))) changed();
    }).on('error', changed);
  } catch (error) {
    // A folder that is gone or closed to us holds nothing that was read.
    if (['ENOENT', 'EACCES', 'EPERM', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code!)) return undefined;
    // The system has no watchers left (EMFILE, ENOSPC), or has none for this kind of drive.
    return pollFolder(folder, counts, changed);
  }
}

function pollFolder(folder: string, counts: (path: string) => boolean, changed: () => void): FolderWatch {
  function listing(): string {
    try {
      const paths = readdirSync(folder).map((name) => join(folder, name));
      const stamps = paths.filter(counts).map((path) => {
        const stats = statSync(path, { throwIfNoEntry: false });
        return [path, stats?.ctimeMs, stats?.size];
      });
      return JSON.stringify(stamps);
    } catch {
      return 'unreadable';
    }
  }
  let last = listing();
  const timer = setInterval(() => {
    const now = listing();
    if (now !== last) changed();
    last = now;
  }, POLL_MS);
  return { close: () => clearInterval(timer) };
}
