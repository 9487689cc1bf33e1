import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { findUp } from '../../node/paths.ts';

/**
 * The tsconfig that holds a game's file, where the nearest one only refers to it. Vite's templates keep `paths` in
 * such a file, and esbuild does not follow references.
 */
export async function referencedTsconfig(entry: string): Promise<string | undefined> {
  const nearest = findUp(dirname(entry), ['tsconfig.json']);
  if (!nearest || !readFileSync(nearest, 'utf8').includes('"references"')) return undefined;
  const { createFilesMatcher, parseTsconfig } = await import('get-tsconfig');
  const holdsEntry = (path: string): boolean => !!createFilesMatcher({ path, config: parseTsconfig(path) })(entry);
  try {
    if (holdsEntry(nearest)) return undefined;
    return parseTsconfig(nearest)
      .references?.map(({ path }) => resolve(dirname(nearest), path))
      .map((path) => (path.endsWith('.json') ? path : join(path, 'tsconfig.json')))
      .find(holdsEntry);
  } catch {
    // It may extend a package that is not installed. If its `paths` were needed, the import is reported.
    return undefined;
  }
}
