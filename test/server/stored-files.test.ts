// The files in written-by-0.1.0 are as that release wrote them, but for the path of the game in each session.json.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratch, vera } from '../cli/vera.ts';
import { launch } from './debugger.ts';

const SAMPLES = join(import.meta.dirname, 'written-by-0.1.0');
const sample = (...names: string[]) => readFileSync(join(SAMPLES, ...names), 'utf8');

function homeWith(kept: string): string {
  const home = scratch();
  // No system gives out this process id.
  cpSync(join(SAMPLES, kept), join(home, 'histories', '2147483647-1-kept'), { recursive: true });
  return home;
}

test('traces of every kind of value, of a write outside a handler and of a gap end in the states that 0.1.0 gave', async () => {
  const states = sample('last-states.jsonl').split(/(?<=\n)/);
  const { rpc, exported, status } = await launch([]);
  for (const [index, name] of ['values', 'outside', 'gap'].entries()) {
    const trace = join(SAMPLES, `${name}.vera.jsonl`);
    expect(await vera(['state', trace, '--json']), name).toMatchObject({ code: 0, stdout: states[index], stderr: '' });
    await rpc.open(trace);
    expect([await exported(), status().session.notices], name).toEqual([readFileSync(trace, 'utf8'), []]);
  }
});

test('a trace that does not add up opens whole, and says so until it is replayed', async () => {
  const { rpc, upload, branch, status } = await launch([]);
  await upload(sample('outside.vera.jsonl').split('\n').toSpliced(2, 1).join('\n'));
  expect([branch().steps, status().session.notices]).toEqual([2, [expect.stringMatching(/^Step 2 does not follow/)]]);
  await rpc.attachGame(join(SAMPLES, 'zoo.mjs'));
  await rpc.reload();
  expect(status().session.notices).toEqual([]);
});

test('a history that 0.1.0 kept opens whole, and plays on', async () => {
  const { rpc, exported, branch, send } = await launch([], { home: homeWith('closed'), cwd: ROOT });
  await rpc.recover((await rpc.earlierRuns())[0].id);
  expect([await exported(0), await exported(1)]).toEqual([1, 2].map((n) => sample('closed', `${n}.vera.jsonl`)));
  expect((await rpc.compare(0, 1)).step).toBe(2);
  expect([branch().name, (await send('EndTurn')).step]).toEqual(['from step 1', 3]);
});

test('so does one that a kill left, with its edit, its failed step and its run from before a reload', async () => {
  const { rpc, exported, status, send, state } = await launch([], { home: homeWith('crashed'), cwd: SAMPLES });
  await rpc.recover(status().recoverable[0].id);
  for (const [id, file] of [2, 1, 3].entries())
    expect(await exported(id)).toBe(sample('crashed', `${file}.vera.jsonl`));
  await send('Gold');
  expect([(await state()).gold, status().session.branches.map(({ steps, fixed }) => [steps, fixed])]).toEqual([
    9,
    [
      [5, false],
      [5, true],
      [7, false],
    ],
  ]);
});

test('vera runs lists each kept branch as a trace that any command takes', async () => {
  const env = { VERA_HOME: homeWith('crashed') };
  const run = JSON.parse((await vera(['runs', '--json'], { env })).stdout);
  expect(run).toMatchObject({ game: 'zoo', module: 'zoo.mjs', crashed: true });
  expect(run.branches.map(({ name, seed, steps }) => [name, seed, steps])).toEqual([
    ['main', '0', 5],
    ['main before reload', '0', 5],
    ['gold set after step 2', '0', 6],
  ]);
  expect((await vera(['state', run.branches[2].trace, 'gold'])).stdout).toBe('7\n');
  expect((await vera(['runs'], { env })).stdout).toMatch(/^zoo .*cut short\n {2}main: seed 0, 5 steps\n {4}\S+2\.vera/);
  expect(await vera(['runs', '--json'], { env: { VERA_HOME: scratch() } })).toMatchObject({ code: 0, stdout: '' });
});
