// Lines and hits through the debugger's socket: a call early and late in a long run, a whole run, and a huge call.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ScanProgress } from '../src/server/api.ts';
import { startDebugger } from './harness/debugger.ts';
import { CLI, millisecondsUntil, percentile, rounded, runNode } from './harness/measure.ts';
import { scratchFolder, writeIn } from './harness/scratch.ts';
import { LARGE, sizeName, SMALL, walks, writeWalkers } from './harness/walkers.ts';

const folder = scratchFolder();
const vera = await startDebugger(folder);
const { rpc } = vera;
const rows: Record<string, object> = {};

async function measure(label: string, runs: number, work: (run: number) => Promise<unknown>): Promise<void> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) times.push(await millisecondsUntil(() => work(run)));
  rows[label] = { runs, median: rounded(percentile(times, 0.5)), most: rounded(Math.max(...times)) };
}

const linesOf = (step: number) => rpc.lines(vera.branch().id, { step, call: 0 });

for (const size of [SMALL, LARGE]) {
  const name = sizeName(size);
  await rpc.open(writeWalkers(folder, size));
  await vera.play(walks(100_000));
  await measure(`${name}: the first call, which starts a process`, 1, () => linesOf(1));
  await measure(`${name}: a call near step 1`, 30, (run) => linesOf(2 + run));
  await measure(`${name}: a call near step 100,000`, 30, (run) => linesOf(100_000 - run));
  await measure(`${name}: a call far from the last`, 10, (run) => linesOf(1 + ((run * 61_803) % 100_000)));
  await measure(`${name}: a stop's variables`, 30, () => rpc.variables(vera.branch().id, { step: 99_000, call: 0 }, 0));
}

const count = `let total = 0;\nfor (let i = 0; i < 1e6; i++) {\ntotal += i;\n}\nreturn { rejected: String(total) };`;
await rpc.open(
  writeIn(
    folder,
    'long.js',
    `export default { name: 'long', setup: () => ({}), apply: {}, rules: { Go() {\n${count} } } };`,
  ),
);
await rpc.send({ type: 'Go' });
await rpc.codeFile('long.js');
await measure('a call of a million statements', 5, () => linesOf(1));

cpSync('fixtures/games/dungeon', join(folder, 'dungeon'), { recursive: true });
const dungeon = join(folder, 'dungeon', 'game.ts');
const trace = join(folder, 'dungeon.vera.jsonl');
runNode([CLI, 'run', dungeon, '--random', '10000', '--out', trace]);
await rpc.open(trace);
await vera.loaded();
await rpc.attachGame(dungeon);
const line =
  1 +
  readFileSync(join(folder, 'dungeon', 'combat.ts'), 'utf8')
    .split('\n')
    .findIndex((text) => text.includes('victim.hp ='));
const hits = (expression: string) => rpc.hits(vera.branch().id, { file: 'combat.ts', line, expression }, 0, 50);

async function toTheEnd(ask: () => Promise<ScanProgress>): Promise<void> {
  let answer = await ask();
  while (answer.partial) answer = await ask();
  if (answer.scanned !== answer.steps) throw new Error(answer.differs);
}

// Each round has new processes, so the replay and the hits both start with code that is not yet optimised.
const rounds: Record<string, number>[] = [];
for (let round = 0; round < 3; round++) {
  const replay = await vera.reloadAfter(() => writeFileSync(dungeon, `${readFileSync(dungeon, 'utf8')}// ${round}\n`));
  const all = await millisecondsUntil(() => toTheEnd(() => hits('victim.hp - amount')));
  const counts = await millisecondsUntil(() => toTheEnd(() => rpc.lineCounts(vera.branch().id, 'combat.ts')));
  const first = await millisecondsUntil(async () => {
    while ((await hits('amount')).total === 0);
  });
  const times = { replay, hits: all, 'hits / replay': all / replay, 'then counts': counts, 'then a first hit': first };
  rounds.push(Object.fromEntries(Object.entries(times).map(([name, value]) => [name, rounded(value)])));
}
await measure('dungeon: a call far from the last', 20, (run) => linesOf(1 + ((run * 6181) % 10_000)));
await measure('dungeon: the derive fov', 5, (run) =>
  rpc.lines(vera.branch().id, { derive: 'fov', at: { step: 5000 + run } }),
);

const { steps } = vera.branch();
await vera.stop();
console.log('lines, ms');
console.table(rows);
console.log(`dungeon, ${steps} commands, ms`);
console.table(rounds);
