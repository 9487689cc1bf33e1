import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ownRequire } from './own-files.ts';

/** Electron's executable, or what is missing. Importing `electron` would answer too, but it starts a download. */
export function findElectron(): { path: string } | { missing: 'package' | 'binary' } {
  // The desktop app's `vera` script runs the app's own executable as Node.
  if (process.versions.electron) return { path: process.execPath };
  let folder: string;
  try {
    folder = dirname(ownRequire.resolve('electron/package.json'));
  } catch {
    return { missing: 'package' };
  }
  const note = join(folder, 'path.txt');
  const name = existsSync(note) ? readFileSync(note, 'utf8') : 'electron';
  const path = join(process.env.ELECTRON_OVERRIDE_DIST_PATH || join(folder, 'dist'), name);
  return existsSync(path) ? { path } : { missing: 'binary' };
}
