import { dirname, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { watch } from 'chokidar';
import { isGameFile } from './file-kinds.ts';

const SETTLE_MS = 50;

/**
 * Calls `round` now and after each change, for good. A round gives the files that it read; their folders are watched
 * with `paths`, so that a new scenario, or a module that was missing, counts too.
 */
export async function watchRounds(paths: readonly string[], round: () => Promise<string[]>): Promise<never> {
  const read = new Set<string>();
  const ignored = (path: string): boolean => /[\\/](node_modules|\.git|\.vera)$/.test(path);
  const watcher = watch([...paths], { ignoreInitial: true, ignored, ignorePermissionErrors: true });
  let changed: () => void = () => {};
  watcher.on('all', (_, path) => {
    if (read.has(resolve(path)) || isGameFile(path) || /\.scenario\.\w+$/i.test(path)) changed();
  });
  await new Promise<void>((ready) => watcher.once('ready', ready));
  for (;;) {
    const change = new Promise<void>((done) => (changed = done));
    const fresh = (await round())
      .map((file) => resolve(file))
      .filter((file) => !read.has(file) && !file.includes('node_modules'));
    for (const file of fresh) read.add(file);
    watcher.add([...new Set(fresh.map(dirname))]);
    await change;
    await setTimeout(SETTLE_MS);
  }
}
