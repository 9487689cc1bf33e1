import { existsSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Bundle } from '../game-client/protocol.ts';
import { isGameFile } from '../node/file-kinds.ts';
import { pathFrom } from '../node/paths.ts';
import type { CodeMap } from '../stepping/code-map.ts';
import { bundleGame } from './bundle.ts';
import { HOOKS } from './instrument/hook-writer.ts';
import { isMentioned } from './read-modules.ts';

/** A game with hooks in its own files. It is built from `sources`, the files as they were loaded, and not from disk. */
export async function steppingBundle(entry: string, sources: ReadonlyMap<string, string>): Promise<Required<Bundle>> {
  const codeMap: CodeMap = { files: [], functions: [], sites: [], variables: [] };
  const { instrument } = await import('./instrument/instrument.ts');
  const fileOf = (path: string): string => pathFrom(dirname(entry), path);
  // Files are read in no fixed order, and what a check does depends on how their sites are numbered.
  const own = [...sources.keys()]
    .filter(
      (path) =>
        isGameFile(path) &&
        !isMentioned(sources.get(path)!) &&
        !/node_modules\/|(^|\/)vite\.config\./.test(fileOf(path)),
    )
    .sort();
  const texts = new Map(own.map((path) => [path, instrument(sources.get(path)!, fileOf(path), codeMap)]));
  const bundle = await bundleGame(entry, new Map(), {
    sources,
    prelude: `const ${HOOKS} = globalThis[Symbol.for('vera-kit.stepping')];`,
    rewrite: (text, path) => texts.get(path) ?? text,
  });
  return { ...bundle, codeMap };
}

/** The code map's name for a path from the working folder or, failing that, from the game's. */
export function gameFile(entry: string, map: CodeMap, path: string): string {
  const folder = dirname(entry);
  const names = [existsSync(path) ? realpathSync(path) : resolve(path), resolve(folder, path)].map((whole) =>
    pathFrom(folder, whole),
  );
  return (
    names.find((name) => map.files.some(({ file }) => file === name)) ?? (names[0]!.startsWith('..') ? path : names[0]!)
  );
}
