// Opening and querying traces. npm run bench -- history [EFFECTS [PART OF A SHAPE'S NAME]]
// With a shape from shapes/games.ts, EFFECTS is a multiple of that shape's usual number of commands.
import { spawnSync } from 'node:child_process';
import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { openTrace } from '../src/node/traces/open.ts';
import * as queries from '../src/queries/index.ts';
import { previewWrites } from '../src/queries/previews.ts';
import { CLI, heldBytes, percentile, rounded } from './harness/measure.ts';
import { scratchFolder } from './harness/scratch.ts';
import { shapes } from './shapes/games.ts';
import { long, writeTrace } from './shapes/traces.ts';

/** The 95th percentile, in ms. Each run counts its CPU time where that is less, so that a busy machine adds nothing. */
async function time(runs: number, work: (run: number) => unknown): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const [start, cpu] = [performance.now(), process.cpuUsage()];
    await work(run);
    const { user, system } = process.cpuUsage(cpu);
    times.push(Math.min(performance.now() - start, (user + system) / 1000));
  }
  return rounded(percentile(times, 0.95));
}

async function query(file: string, path: string): Promise<Record<string, number>> {
  const before = heldBytes();
  const { history, lines, loaded } = await openTrace(file);
  const open = await time(1, () => loaded);
  const heldMB = Math.round((heldBytes() - before) / 1e6);
  const { effectCount } = history;
  const somewhere = (run: number) => history.cursorOf(Math.floor(((run * 0.381967) % 1) * effectCount));
  const figures = {
    effects: effectCount,
    MB: Math.round(statSync(file).size / 1e6),
    open,
    heldMB,
    jump: await time(40, (run) => history.stateAt(somewhere(run))),
    why: await time(20, (run) => queries.why(history, somewhere(run), path, 20).then(previewWrites)),
    'why none': await time(20, (run) => queries.why(history, { step: history.stepCount }, ['never', run], 20)),
    filter: await time(20, (run) => queries.steps(history, 0, 30, `type:Combat.* at=${run}`)),
    'timeline 1st': await time(1, () => queries.timeline(history, 0, effectCount, 1400)),
    timeline: await time(40, (run) => queries.timeline(history, run, effectCount, 1400)),
    'plot 1st': await time(1, () => {
      while (queries.plot(history, path, 0, effectCount, 1400).partial);
    }),
    plot: await time(40, (run) => queries.plot(history, path, run, effectCount, 1400)),
  };
  lines.close();
  return figures;
}

const REPORT = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;
const BARE = `let rest = '';
for await (const chunk of (await import('node:fs')).createReadStream(process.argv[1], 'utf8')) {
  const lines = (rest + chunk).split('\\n');
  rest = lines.pop();
  for (const line of lines) JSON.parse(line);
}`;

function child(...args: string[]): object {
  const { stderr, status } = spawnSync(process.execPath, ['--import', REPORT, ...args], { encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split('\n').at(-1)!);
  return { 'CPU ms': Math.round((userCPUTime + systemCPUTime) / 1000), 'peak MB': Math.round(maxRSS / 1024) };
}

const [size = '1e6', shape] = process.argv.slice(2);
const folder = scratchFolder();
const file = join(folder, 'long.vera.jsonl');
const rows: Record<string, object> = {};
if (shape === undefined) {
  writeTrace(file, long, Number(size) / 10);
  await pipeline(createReadStream(file), createGzip({ level: 1 }), createWriteStream(`${file}.gz`));
  console.log(`the command line on ${Number(size)} effects`);
  console.table({
    'JSON.parse of each line': child('--input-type=module', '-e', BARE, file),
    'vera state': child(CLI, 'state', file, 'turn'),
    'vera state, gzip': child(CLI, 'state', `${file}.gz`, 'turn'),
    'vera why': child(CLI, 'why', file, 'turn'),
  });
  rows.plain = await query(file, 'turn');
  rows.gzip = await query(`${file}.gz`, 'foes[7].hp');
}
for (const [name, { game, commands, path }] of Object.entries(shapes)) {
  if (shape === undefined || !name.includes(shape)) continue;
  writeTrace(file, game, commands * Number(size));
  rows[name] = await query(file, path);
}
console.log('an open trace: ms at the 95th percentile, and sizes');
console.table(rows);
