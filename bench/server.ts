// The debugger's server over its socket, with no page: a command, a reload, and playing on from a long trace.
import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { startDebugger } from './harness/debugger.ts';
import { CLI, millisecondsUntil, percentile, rounded, runNode } from './harness/measure.ts';
import { scratchFolder } from './harness/scratch.ts';
import { LARGE, sizeName, SMALL, walks, writeWalkers } from './harness/walkers.ts';

const folder = scratchFolder();
const vera = await startDebugger(folder);
const { rpc } = vera;
const rows: Record<string, object> = {};

async function measure(label: string, runs: number, once: (run: number) => Promise<number>): Promise<void> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) times.push(await once(run));
  rows[label] = { runs, median: rounded(percentile(times, 0.5)), '95th': rounded(percentile(times, 0.95)) };
}

/** A command and what a window then asks for, but not the game's own `view`: this is our share. */
function command(after?: number): Promise<number> {
  return millisecondsUntil(async () => {
    const { branch, step } = await rpc.send(walks(1)[0]!, after);
    await Promise.all([
      rpc.step(branch, step),
      rpc.steps(branch, step - 30, 30),
      rpc.timeline(branch, 0, vera.branch().effects, 700),
      rpc.changes(branch, { step }, 0, 100),
      rpc.children(branch, { state: { step } }, [], 0, 100),
    ]);
  });
}

for (const size of [SMALL, LARGE]) {
  const [name, game] = [sizeName(size), writeWalkers(folder, size)];
  await rpc.open(game);
  await measure(`${name}: a command in a new game`, 300, () => command());
  await vera.play(walks(9700));
  await measure(`${name}: reload, 10,000 commands`, 3, (run) =>
    vera.reloadAfter(() => writeWalkers(folder, size, run + 2)),
  );
  await vera.play(walks(90_000));
  await measure(`${name}: a command after 100,000`, 300, () => command());
  await measure(`${name}: a branch near step 100,000`, 5, () => command(vera.branch().steps - 2));
}

cpSync('fixtures/games/dungeon', join(folder, 'dungeon'), { recursive: true });
const dungeon = join(folder, 'dungeon', 'game.ts');
const trace = join(folder, 'dungeon.vera.jsonl');
runNode([CLI, 'run', dungeon, '--random', '10000', '--out', trace]);
await rpc.open(trace);
await vera.loaded();
await rpc.attachGame(dungeon);
await measure(`dungeon: reload, ${vera.branch().steps} commands`, 3, (run) =>
  vera.reloadAfter(() => appendFileSync(dungeon, `console.assert(${run} >= 0);\n`)),
);

const long = join(folder, 'long.vera.jsonl');
process.env.VERA_HOME = join(folder, 'home');
runNode([CLI, 'run', dungeon, '--random', '100000', '--out', long]);
for (const code of ['the code that made it', 'changed code, with no pause']) {
  await rpc.open(long);
  await vera.loaded();
  await rpc.attachGame(dungeon);
  await measure(`dungeon: first command on a trace of 100,000, ${code}`, 1, () =>
    millisecondsUntil(() => rpc.send({ type: 'Wait' })),
  );
  await rpc.open(trace);
  appendFileSync(dungeon, '// Changed.\n');
}

await vera.stop();
console.log('the server alone, ms');
console.table(rows);
