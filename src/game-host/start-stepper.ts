import { dirname, resolve } from 'node:path';
import { GameClient } from '../game-client/game-client.ts';
import { Reruns } from '../game-client/reruns.ts';
import type { Stepper } from '../game-client/stepper.ts';
import type { ReadExpression } from '../stepping/evaluate.ts';
import { DEFAULT_LIMITS } from './limits.ts';
import { startProcess } from './process.ts';
import { SourceReader } from './read-modules.ts';
import { steppingBundle } from './stepping-bundle.ts';
import { projectOf } from './vite/project.ts';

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
  let last: { key: string; read: ReadExpression } | undefined;
  return {
    client,
    reruns: new Reruns(client),
    map: (await bundling).codeMap,
    textOf: (file) => sources.get(resolve(folder, file))!,
    async readExpression(text, variables) {
      // A question about hits is asked again for each batch.
      const key = JSON.stringify([text, variables]);
      if (last?.key === key) return last.read;
      const { readExpression } = await import('./instrument/expression.ts');
      const constants = Object.entries(await constantsOf(folder, sources));
      const visible = constants.filter(([name]) => !variables.includes(name.split('.')[0]!));
      last = { key, read: await readExpression(text, Object.fromEntries(visible)) };
      return last.read;
    },
  };
}

/** The code that stands for each of a Vite project's `define` constants, and for `import.meta.env`. */
async function constantsOf(folder: string, sources: ReadonlyMap<string, string>): Promise<Record<string, string>> {
  const reader = new SourceReader(new Map(), { sources, prelude: '', rewrite: (text) => text });
  const project = await projectOf(folder, reader, false);
  const { envOf } = await import('./vite/env.ts');
  return { 'import.meta.env': JSON.stringify(envOf(project, reader.read)), ...project.define };
}
