import { dirname, relative, resolve, sep } from 'node:path';
import { GameClient } from '../game-client/game-client.ts';
import type { Stepper } from '../game-client/stepper.ts';
import type { CodeMap } from '../stepping/code-map.ts';
import { bundleGame } from './bundle.ts';
import { HOOKS } from './instrument/hook-writer.ts';
import { DEFAULT_LIMITS } from './limits.ts';
import { startProcess } from './process.ts';

/** Code with hooks runs slower, and a step that was within the time limit must still be. */
const SLOWDOWN = 3;

/** Starts a game on its stepping bundle. That is built from `sources`, the files as they were loaded, and not from disk. */
export async function startStepper(
  entry: string,
  sources: ReadonlyMap<string, string>,
  limits = DEFAULT_LIMITS,
): Promise<Stepper> {
  const folder = dirname(entry);
  const map: CodeMap = { files: [], functions: [], sites: [], variables: [] };
  const bundling = async () => {
    const { instrument } = await import('./instrument/instrument.ts');
    const bundle = await bundleGame(entry, new Map(), {
      sources,
      prelude: `const ${HOOKS} = globalThis[Symbol.for('vera-kit.stepping')];`,
      rewrite(text, path) {
        const file = relative(folder, path).replaceAll(sep, '/');
        return file.includes('node_modules/') ? text : instrument(text, file, map);
      },
    });
    return { ...bundle, codeMap: map };
  };
  // With nobody to hear it, what the game prints is dropped. It has been printed once already.
  const start = () => startProcess({ limits: { ...limits, timeoutMs: SLOWDOWN * limits.timeoutMs } });
  return {
    client: await GameClient.open(start, bundling()),
    map,
    textOf: (file) => sources.get(resolve(folder, file))!,
    readExpression: async (text) => (await import('./instrument/expression.ts')).readExpression(text),
  };
}
