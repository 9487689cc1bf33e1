import { readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { add, agentIn, COUNTER } from './project.ts';

const FAILING = 'game: game.ts\nsteps:\n  - do: { type: Add, by: 2 }\n    expect: { state: { total: 3 } }\n';

async function counting() {
  const agent = await agentIn();
  await agent.ask('open', { path: 'game.ts' });
  await agent.ask('send', { commands: [add(0), add(10)] });
  return { ...agent, total: () => agent.ask('state', { path: 'total' }) };
}

test.each(['alone', 'with a window'])('an answer straight after a save is on the new code, %s', async (mode) => {
  const { ask, write, total, folder } = await counting();
  if (mode !== 'alone') await ask('window');
  const { mtime } = statSync(join(folder, 'worth.ts'));
  for (let factor = 2; factor <= 5; factor++) {
    // Neither its size nor its time tells that it has changed.
    write('worth.ts', COUNTER['worth.ts'].replace('1', String(factor)));
    utimesSync(join(folder, 'worth.ts'), mtime, mtime);
    const answer = await total();
    expect(answer).toMatch(/^Reloaded worth.ts\. Step 2 is the first to differ/);
    expect(answer.split('\n').at(-1)).toBe(String(10 * factor));
  }
  expect(await total()).toBe('50');
});

test('tells of a save that changes nothing, of a data file, and of several files at once', async () => {
  const { edit, write, total } = await counting();
  edit('worth.ts', 'export', '// A comment.\nexport');
  expect(await total()).toBe('Reloaded worth.ts. Nothing differs in 2 steps.\n\n10');
  write('bonus.txt', '1');
  expect(await total()).toMatch(/^Reloaded\. Step 1 is the first to differ[^]*\n12$/);
  edit('worth.ts', 'worth', 'value');
  edit('game.ts', '{ worth }', '{ value as worth }');
  expect(await total()).toBe('Reloaded game.ts, worth.ts. Nothing differs in 2 steps.\n\n12');
});

test('says in every answer that a save does not compile, and plays nothing on the old code', async () => {
  const { edit, total, refusal } = await counting();
  edit('worth.ts', '* 1', '* (');
  for (let time = 0; time < 2; time++) expect(await total()).toMatch(/did not load[^]*SYNTAX[^]*worth.ts:1\n\n10$/);
  for (const [name, input] of [
    ['send', { command: add(1) }],
    ['branch', { step: 1 }],
    ['save', { name: 'old' }],
  ])
    expect(await refusal(name, input)).toMatch(/SYNTAX[^]*Nothing was done/);
  edit('worth.ts', '* (', '* 3');
  expect(await total()).toMatch(/^Reloaded worth.ts[^]*\n30$/);
});

test('waits for a file that is missing', async () => {
  const { edit, write, total, folder } = await counting();
  edit('game.ts', './worth.ts', './later.ts');
  expect(await total()).toMatch(/did not load[^]*later.ts/);
  write('later.ts', 'export const worth = (by) => by * 4;');
  expect(await total()).toMatch(/^Reloaded[^]*\n40$/);
  rmSync(join(folder, 'game.ts'));
  expect(await total()).toMatch(/did not load[^]*no game module/);
  write('game.ts', COUNTER['game.ts']);
  expect(await total()).toMatch(/^Reloaded[^]*\n10$/);
});

test('a game that did not open does so once it is mended', async () => {
  const { edit, ask, refusal } = await agentIn({ ...COUNTER, 'worth.ts': 'export const worth = ;' });
  expect(await refusal('open', { path: 'game.ts', seed: 7 })).toMatch(/SYNTAX[^]*worth.ts:1/);
  expect(await refusal('moves')).toMatch(/game.ts does not load[^]*worth.ts:1/);
  edit('worth.ts', ';', '(by) => by;');
  expect(await ask('send', { command: add(2) })).toMatch(/^Now open: counter, seed 7[^]*total 0 → 2/);
});

test('says which step a save has broken, and that the old run is not played again', async () => {
  const { ask, edit, total } = await counting();
  edit('worth.ts', 'by * 1', 'by && by.x.y');
  expect(await total()).toContain('Step 2 now fails.');
  await ask('branch', { id: 1 });
  edit('worth.ts', 'by && by.x.y', 'by * 2');
  expect(await total()).toMatch(/Branch 1 is a record of an earlier run[^]*\n10$/);
  expect(await ask('branch', { id: 0 })).toContain('No step fails now.');
  expect(await total()).toBe('20');
});

test('an open scenario is run again when its own file is saved', async () => {
  const { ask, edit } = await agentIn({ ...COUNTER, 'a.scenario.yaml': FAILING });
  expect(await ask('open', { path: 'a.scenario.yaml' })).toMatch(/step 1 fails[^]*expected: 3/);
  edit('a.scenario.yaml', 'total: 3', 'total: 2');
  expect(await ask('show', { step: 1 })).toContain('No step fails now.');
});

test('runs the scenarios that failed again after each edit, until they pass', async () => {
  const other = FAILING.replace('by: 2', 'by: 1').replace('total: 3', 'total: 2');
  const { ask, edit } = await agentIn({ ...COUNTER, 'a.scenario.yaml': FAILING, 'b.scenario.yaml': other });
  const total = () => ask('state', { path: 'total' });
  expect(await ask('test')).toMatch(/^2 failed/);
  expect(await total()).toBe('2');
  edit('worth.ts', '* 1', '* 1.5');
  expect(await total()).toMatch(/\nRan the 2 scenarios that had failed again: 1 still failing \(b.scenario.yaml\)\./);
  edit('worth.ts', '* 1.5', '+ 1');
  expect(await total()).toContain('\nRan the 1 scenario that had failed again: none fails now.');
  edit('worth.ts', '+ 1', '+ 1.0');
  expect(await total()).toBe('Reloaded worth.ts. Nothing differs in 1 step.\n\n3');
});

test('a scenario that is run again unasked writes no golden trace', async () => {
  const { ask, edit, folder } = await agentIn({ ...COUNTER, 'a.scenario.yaml': `golden: true\n${FAILING}` });
  expect(await ask('test')).toMatch(/^1 failed/);
  edit('worth.ts', '* 1', '* 1.5');
  expect(await ask('state')).toContain('none fails now.');
  expect(readdirSync(folder).filter((name) => name.endsWith('.jsonl'))).toEqual([]);
  expect(await ask('test')).toMatch(/^1 passed\.\nWrote a\.vera\.jsonl/);
});

test('a failed check in a trace is not called mended because a replay does not make it', async () => {
  const { ask, edit } = await agentIn({ ...COUNTER, 'a.scenario.yaml': FAILING });
  await ask('test');
  expect(await ask('open', { path: '.vera/a.vera.jsonl', game: 'game.ts' })).toContain('step 1 fails');
  edit('worth.ts', 'export', '// No fix.\nexport');
  expect(await ask('moves')).toContain('Nothing differs in 1 step. A replay cannot tell if step 1 is mended');
});
