import { setImmediate } from 'node:timers/promises';
import type { Run } from '../../scenario/model.ts';
import { runScenario, type WholeScenario } from '../../scenario/run.ts';
import type { Venue } from '../../scenario/venue.ts';
import type { Bundle } from '../bundle.ts';
import { Queue } from '../../game-client/queue.ts';
import { openLab, type HostLab } from './instances.ts';
import { explain } from './load-game.ts';
import { serveParent } from './parent.ts';
import { describeWorkWith, limitedWork } from './time-limit.ts';

export interface SuiteWorker {
  /** A run that passes comes back with its header and steps only if `keepSteps` is set. */
  run(game: string, script: WholeScenario, keepSteps: boolean): Promise<Run & { ms: number }>;
}

export interface SuiteParent {
  bundle(game: string): Promise<Bundle>;
}

const labs = new Map<string, Promise<HostLab>>();

const queue = new Queue();
const ownGlobals = new Set(Object.keys(globalThis));

async function run(game: string, script: WholeScenario, keepSteps: boolean): Promise<Run & { ms: number }> {
  // The last run's answer goes out first, in case this one hangs.
  await setImmediate();
  if (!labs.has(game)) labs.set(game, parent.bundle(game).then(openLab));
  const lab = await labs.get(game)!;
  const began = performance.now();
  for (const name of Object.keys(globalThis)) if (!ownGlobals.has(name)) Reflect.deleteProperty(globalThis, name);
  const venue: Venue = {
    ...(await lab.fresh()),
    run: limitedWork,
    playing: ({ watch }) => describeWorkWith(() => watch.interrupted('', '')?.error?.chain),
  };
  const played = await runScenario(script, venue, lab);
  const kept = keepSteps || played.failures.length > 0 ? played : { steps: [], failures: [] };
  return { ...kept, ms: performance.now() - began };
}

const parent = serveParent<SuiteParent>({ run: (...args) => queue.run(() => run(...args)) } satisfies SuiteWorker);

// A timer or a promise can outlive its scenario, and must not fail the one that happens to be running.
process.on('uncaughtException', (thrown) => {
  const { message, file, line } = explain(thrown);
  process.stderr.write(`Outside any step${file ? `, at ${file}:${line}` : ''}: ${message}\n`);
});
