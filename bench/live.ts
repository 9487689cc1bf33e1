// What attaching costs a dispatch, with a debugger and with none, beside the same engine unattached.
import { createEngine } from '../src/core/index.ts';
import { attach } from '../src/live/index.ts';
import { startDebugger } from './harness/debugger.ts';
import { scratchFolder } from './harness/scratch.ts';
import { workloads } from './peers/workloads.ts';

const ROUNDS = 5;

/** The least CPU time of a few rounds, in µs a command. Sending is included, and the debugger's own work is not. */
async function cost(name: string, checked: boolean, count: number, address?: string): Promise<string> {
  const { game, episodes } = workloads[name]!;
  const { commands } = episodes(count)[0]!;
  let least = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const engine = createEngine(game, { checked });
    const live = attach(engine, address);
    const connected = await live.flush();
    const before = process.cpuUsage();
    for (const command of commands) engine.dispatch(command);
    if (connected) await live.flush();
    const { user, system } = process.cpuUsage(before);
    least = Math.min(least, (user + system) / commands.length);
    await live.stop();
  }
  return least.toFixed(1);
}

const { address, stop } = await startDebugger(scratchFolder(), ['listen']);

const cases = ['small', 'large'].flatMap((name) => [false, true].map((checked) => ({ name, checked })));
const table: Record<string, Record<string, string>> = {};
for (const { name, checked } of cases) {
  table[`${name}, ${checked ? 'checked' : 'default'}`] = { debugger: await cost(name, checked, 10_000, address) };
}
await stop();
for (const { name, checked } of cases) {
  const row = table[`${name}, ${checked ? 'checked' : 'default'}`]!;
  row['no debugger'] = await cost(name, checked, 50_000, address);
  row.unattached = await cost(name, checked, 50_000);
}
console.log('µs a command');
console.table(table);
