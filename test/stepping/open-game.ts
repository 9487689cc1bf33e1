import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import { GameClient } from '../../src/game-client/game-client.ts';
import { hits } from '../../src/game-client/hit-queries.ts';
import { bundleGame } from '../../src/game-host/bundle.ts';
import { startProcess } from '../../src/game-host/process.ts';
import { startStepper } from '../../src/game-host/start-stepper.ts';
import { History } from '../../src/history/history.ts';

const cleanUps: (() => unknown)[] = [];
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

/** Writes files into a folder that lasts as long as the test file. */
export function writeGame(files: Record<string, string>): string {
  const folder = mkdtempSync(join(tmpdir(), 'vera-test-'));
  cleanUps.push(() => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** Plays commands on a game, and starts its stepping bundle. */
export async function playGame(path: string, commands, timeoutMs = 5000) {
  const limits = { timeoutMs, memoryMb: 512 };
  const sources = new Map<string, string>();
  const bundle = await bundleGame(path, sources);
  const client = await GameClient.open(() => startProcess({ limits }), bundle);
  cleanUps.push(() => client.close());
  client.startStepper = () => startStepper(bundle.entry, sources);
  const history = await client.begin({ seed: '1' }, (header) => new History(header));
  const inputs = commands.map((each) => ({ command: typeof each === 'string' ? { type: each } : each }));
  await client.appendSteps(history, { count: inputs.length, inputAt: (index) => inputs[index] });
  return { history, stepper: await client.stepper() };
}

/** The same for the game in the first of `files`. */
export async function openGame(files: Record<string, string>, commands, timeoutMs?: number) {
  const { history, stepper } = await playGame(join(writeGame(files), Object.keys(files)[0]), commands, timeoutMs);

  /** The line that ends in the comment `// @mark`. */
  const at = (mark: string) => {
    for (const [file, text] of Object.entries(files)) {
      const line = text.split(/\r?\n/).findIndex((each) => each.endsWith(`// @${mark}`)) + 1;
      if (line > 0) return { file, line };
    }
    throw new Error(`No line is marked ${mark}.`);
  };
  async function allHits(query, on = history) {
    for (;;) {
      const page = await hits(stepper, on, query, 0, Infinity);
      if (!page.partial) return page;
    }
  }
  return { history, stepper, at, allHits };
}
