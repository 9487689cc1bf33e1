// Opening and querying a long trace: node scripts/bench.js history [EFFECTS]
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createEngine } from '../src/core/index.ts';
import { Explorer } from '../src/history/explorer.ts';
import { openTrace } from '../src/host/traces/open.ts';
import { TraceWriter } from '../src/host/traces/writer.ts';
import { record } from '../src/record/index.ts';

const effects = Number(process.argv[2] ?? 1e6);
const folder = mkdtempSync(join(tmpdir(), 'vera-bench-'));
const path = join(folder, 'long.vera.jsonl');
const writer = new TraceWriter(path);
const engine = createEngine(
  {
    name: 'long',
    setup: () => ({ tiles: Array(65_536).fill(0), foes: Array.from({ length: 2000 }, (_, id) => ({ id, hp: 0 })) }),
    rules: {
      Go: (_command, _ctx, rng) => ({
        effects: Array.from({ length: 10 }, (_, i) => ({
          type: i % 2 ? 'Combat.Hit' : 'Map.Mark',
          at: rng.int(0, 1999),
        })),
      }),
    },
    apply: {
      'Combat.Hit': (state, { at }) => void state.foes[at].hp--,
      'Map.Mark': (state, { at }) => void state.tiles[at * 32]++,
    },
  },
  { checked: true },
);
record(engine, { write: (line) => writer.write(line.trimEnd()) });
for (let i = 0; i < effects / 10; i++) engine.dispatch({ type: 'Go' });
writer.close();

async function time(label: string, runs: number, work: (run: number) => unknown): Promise<void> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work(run);
    times.push(performance.now() - start);
  }
  console.log(
    `${label}: ${times.sort((a, b) => a - b)[Math.ceil(runs * 0.95) - 1]!.toFixed(1)} ms${runs > 1 ? ' (p95)' : ''}`,
  );
}

await time('JSON.parse of each line', 1, () =>
  readFileSync(path, 'utf8')
    .split('\n')
    .forEach((line) => line && JSON.parse(line)),
);
await time('vera state', 1, () => spawnSync(process.execPath, ['dist/cli.js', 'state', path, 'foes[0]']));
const { history, lines, loaded } = await openTrace(path);
await time('open', 1, () => loaded);
const explorer = new Explorer(history);
const end = { step: history.stepCount };
await time('jump', 40, (run) => history.stateAt(history.cursorOf((run * 381_967) % effects)));
await time('why', 20, (run) => explorer.why(end, ['foes', run, 'hp'], 20));
await time('why, never written', 20, (run) => explorer.why(end, ['tiles', run + 1], 20));
await time('first filter results', 20, (run) => explorer.steps(0, 30, `type:Combat.* at=${run}`));
await time('timeline, whole run', 20, () => explorer.timeline(0, effects, 1400));
lines.close();
rmSync(folder, { recursive: true });
