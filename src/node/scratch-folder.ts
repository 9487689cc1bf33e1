import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Keeps a folder of our own output out of the user's repository. */
export function hideFromGit(folder: string): void {
  writeFileSync(join(folder, '.gitignore'), '*\n');
}
