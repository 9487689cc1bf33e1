import { dirname, resolve } from 'node:path';
import { GameClient } from '../game-client/game-client.ts';
import { Reruns } from '../game-client/reruns.ts';
import type { Stepper } from '../game-client/stepper.ts';
import type { ReadExpression } from '../stepping/evaluate.ts';
import { DEFAULT_LIMITS } from './limits.ts';
import { startProcess } from './process.ts';
import { steppingBundle } from './stepping-bundle.ts';

/** Code with hooks runs slower, and a step that was within the time limit must still be. */
const SLOWDOWN = 3;

/** Starts a game on its stepping bundle. `sources` has its files as they were loaded. */
export async function startStepper(
  entry: string,
  sources: ReadonlyMap<string, string>,
  limits = DEFAULT_LIMITS,
): Promise<Stepper> {
  const folder = dirname(entry);
  const bundling = steppingBundle(entry, sources);
  // With nobody to hear it, what the game prints is dropped. It has been printed once already.
  const start = () => startProcess({ limits: { ...limits, timeoutMs: SLOWDOWN * limits.timeoutMs } });
  const client = await GameClient.open(start, bundling);
  let lastRead: ReadExpression | undefined;
  return {
    client,
    reruns: new Reruns(client),
    map: (await bundling).codeMap,
    textOf: (file) => sources.get(resolve(folder, file))!,
    async readExpression(text) {
      // A question about hits is asked again for each batch.
      if (lastRead?.text === text) return lastRead;
      return (lastRead = await (await import('./instrument/expression.ts')).readExpression(text));
    },
  };
}
