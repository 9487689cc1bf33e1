import { createHash } from 'node:crypto';
import { dirname, relative } from 'node:path';
import type { CodeVersion } from '../session/branch.ts';

/** A digest of a game's files, each given with its whole path. Moving the game's folder does not change it. */
export function codeVersion(entry: string, files: [path: string, content: string | Buffer][]): CodeVersion {
  const named = files.map(
    ([path, content]) => `${digest(content)} ${path === entry ? '' : relative(dirname(entry), path)}`,
  );
  return digest(named.sort().join('\n')).slice(0, 16);
}

function digest(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}
