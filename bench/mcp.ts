// `vera mcp` through the official client, on a trace of the card game. npm run bench -- mcp [EFFECTS]
import { cpSync } from 'node:fs';
import { connect } from '../test/mcp/client.ts';
import { CLI, millisecondsUntil, percentile, rounded, runNode } from './harness/measure.ts';
import { scratchFolder } from './harness/scratch.ts';

const wanted = Number(process.argv[2] ?? 1e6);
const folder = scratchFolder();
cpSync('fixtures/games/cards', folder, { recursive: true });
const play = (commands: number): { steps: number; effects: number } =>
  JSON.parse(
    runNode([CLI, 'run', 'game.ts', '--random', `${commands}`, '--out', 'a.vera.jsonl', '--json'], folder).output,
  );
const sample = play(5000);
const { steps, effects } = play(Math.ceil((1.03 * wanted * sample.steps) / sample.effects));

let agent!: Awaited<ReturnType<typeof connect>>;
const rows: Record<string, object> = {};
const start = await millisecondsUntil(
  async () => (agent = await connect([process.execPath, CLI, 'mcp'], folder, folder)),
);

/** The first run is apart, as it may start a process or search the whole trace. */
async function measure(label: string, runs: number, tool: string, input: (run: number) => Record<string, unknown>) {
  const times: number[] = [];
  let bytes = 0;
  for (let run = 0; run <= runs; run++) {
    const ask = async () =>
      (bytes = Math.max(bytes, Buffer.byteLength(await agent.ask(tool, input(run), { timeout: 6e5 }))));
    times.push(await millisecondsUntil(ask));
  }
  const first = rounded(times.shift()!);
  const later = runs > 0 && { median: rounded(percentile(times, 0.5)), '95th': rounded(percentile(times, 0.95)) };
  rows[label] = { first, ...later, 'most bytes': bytes };
}

const among = (count: number, run: number): number => 1 + Math.floor((((run + 1) * 0.381967) % 1) * (count - 1));
const life = 'heroes.you.life.value';

await measure('open', 0, 'open', () => ({ path: 'a.vera.jsonl', game: 'game.ts' }));
await measure('state, whole', 40, 'state', (run) => ({ step: among(steps, run) }));
await measure('state, a path', 40, 'state', (run) => ({ path: life, effect: among(effects, run) }));
await measure('state, search', 40, 'state', (run) => ({ search: 'keg', step: among(steps, run) }));
await measure('state, watch', 20, 'state', (run) => ({ path: `cards[${run + 1}].attack`, watch: true }));
await measure('state, watch a list', 10, 'state', (run) => ({ path: `heroes.you.graveyard[${run}]`, watch: true }));
await measure('why', 40, 'why', (run) => ({ path: life, effect: among(effects, run) }));
await measure('why, never written', 20, 'why', (run) => ({ path: `cards[${run + 1}].owner` }));
await measure('show, a step', 40, 'show', (run) => ({ step: among(steps, run) }));
await measure('show, a filter', 20, 'show', (run) => ({ filter: `type:Creature.Die id=${run + 1}` }));
await measure('show, no match', 20, 'show', (run) => ({ filter: `type:Hero.Damage amount=${run + 100}` }));
await measure('show, a change', 20, 'show', (run) => ({ filter: `changed:cards[${run + 1}].attack` }));
await measure('show, a condition', 10, 'show', (run) => ({ filter: `${life}>${run + 100}` }));
await measure('moves', 40, 'moves', (run) => ({ step: among(steps, run) }));
await measure('lines', 40, 'lines', (run) => ({ effect: among(effects, run) }));
await measure('window', 20, 'window', (run) => ({ effect: among(effects, run), path: life }));
await measure('lines, hits', 5, 'lines', () => ({ hits: 'turns.ts:29' }));
// These play, read or copy the whole trace, the first time at least.
await measure('lines, all hits', 5, 'lines', () => ({ hits: 'turns.ts:29', all: true }));
await measure('show, absent text', 0, 'show', () => ({ filter: '"zebra"' }));
await measure('send', 40, 'send', () => ({ command: { type: 'EndTurn' } }));
await measure('branch', 2, 'branch', (run) => ({ step: steps - 10 - run }));
await measure('compare', 2, 'compare', () => ({}));
await agent.client.close();

const command = runNode([CLI, 'why', 'a.vera.jsonl', life], folder).ms;
console.log(`${effects} effects in ${steps} steps; ms for each call. The server starts in ${rounded(start)} ms.`);
console.table(rows);
console.log(`vera why on the same trace: ${rounded(command)} ms`);
