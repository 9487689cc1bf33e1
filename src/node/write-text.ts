import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withFileErrors } from './file-error.ts';

/** Writes a file, and any folder above it. With the flag `wx` it never replaces one. Throws a `UserError`. */
export function writeText(path: string, text: string, flag: 'w' | 'wx' = 'w'): void {
  withFileErrors('write', path, () => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag });
  });
}

/** Keeps a folder of our own output out of the user's repository, unless the user has said otherwise there. */
export function hideFromGit(folder: string): void {
  const path = join(folder, '.gitignore');
  if (!existsSync(path)) writeText(path, '*\n');
}
