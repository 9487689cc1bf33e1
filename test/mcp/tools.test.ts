import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseAddress } from '../../src/trace/address.ts';
import { ROOT, vera } from '../cli/vera.ts';
import { connect, eventually } from '../server/debugger.ts';
import { add, agentIn, COUNTER } from './project.ts';

test('lists its tools in under 16 kB, marks those that only read, and the manual has each', async () => {
  const { client } = await agentIn();
  const listing = await client.listTools();
  expect(Buffer.byteLength(JSON.stringify(listing))).toBeLessThan(16_000);
  const readOnly = listing.tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name);
  expect(readOnly).toEqual(['moves', 'state', 'why', 'show', 'lines', 'compare', 'window']);

  const rows = [...readFileSync(join(ROOT, 'docs/agents.md'), 'utf8').matchAll(/^\| `([a-z]+)` +\|(.*?)\|/gm)];
  const documented = rows.map(([, name, args]) => [name, args.match(/(?<=`)[a-z]+(?=`)/g).sort()]);
  const argumentsOf = ({ properties }) => Object.keys(properties).filter((name) => name !== 'page');
  expect(documented).toEqual(listing.tools.map(({ name, inputSchema }) => [name, argumentsOf(inputSchema).sort()]));
});

test('answers as the command line does about the same run', async () => {
  const { ask, folder } = await agentIn('starter');
  await ask('open', { path: 'game.ts', seed: 1 });
  const attack = { type: 'Attack', target: 1 };
  await ask('send', { commands: [attack, attack, { type: 'Drink' }] });
  await ask('save', { trace: 'run.vera.jsonl' });
  const game = ['--game', 'game.ts'];
  const pairs = [
    ['state', {}, ['state']],
    ['state', { path: 'monsters[*].hp', effect: 0 }, ['state', 'monsters[*].hp', '--effect', '0']],
    ['state', { path: 'hero.hp', watch: true }, ['state', 'hero.hp', '--watch']],
    ['state', { search: 'gold' }, ['state', '--search', 'gold']],
    ['state', { of: 'view', step: 1 }, ['ask', 'view', '--step', '1', ...game]],
    ['why', { path: 'hero.gold' }, ['why', 'hero.gold']],
    ['show', { step: 2 }, ['show', '--step', '2']],
    ['show', { filter: 'type:Monster.Die', step: 2 }, ['show', '--filter', 'type:Monster.Die', '--step', '2']],
    ['lines', { effect: 0 }, ['ask', 'lines', '--effect', '0', ...game]],
    ['lines', { step: 2, name: 'checkDeath' }, ['ask', 'lines', '--step', '2', '--call', '1', ...game]],
    ['lines', { step: 2, reads: true }, ['ask', 'reads', '--step', '2', ...game]],
  ];
  for (const [tool, input, [name, ...args]] of pairs) {
    const { stdout, code } = await vera([name, 'run.vera.jsonl', ...args], { cwd: folder });
    expect([`${await ask(tool, input)}\n`, code]).toEqual([stdout, 0]);
  }
});

test('plays, goes back, changes the past and compares', async () => {
  const { ask } = await agentIn();
  const total = () => ask('state', { path: 'total' });
  expect(await ask('open', { path: 'game.ts', options: { total: 100 } })).toMatch(/2 moves:\nAdd 1\nAdd 2$/);
  expect(await ask('moves')).toContain('Add 2  ({"type":"Add","by":2})');
  expect(await ask('send', { commands: [add(1), add(-1), { type: 'Roll' }, add(20)] })).toMatch(
    /^Step 2 .* rejected: only upwards\nStep 4 /,
  );
  expect(await ask('branch', { step: 3, rolls: [6] })).toContain('int(1, 6) = 6 (forced)');
  expect(await total()).toBe('127');
  await ask('branch', { step: 1, skip: true });
  expect(await total()).toBe('126');
  await ask('branch', { step: 1, command: add(4) });
  expect(await total()).toBe('130');
  expect(await ask('compare')).toMatch(/first differ at step 1\.[^]*total 100 → 104/);
  expect(await ask('branch', { step: 0, set: { path: 'total', value: 990 } })).toContain('Outcome: "full"');
  expect(await total()).toBe('1020');

  await ask('branch', { id: 0 });
  expect(await ask('branch', { step: 1 })).toMatch(/^Now on branch 5 "from step 1", 1 step\./);
  await ask('send', { command: add(5) });
  expect(await total()).toBe('106');
  expect(await ask('send', { command: add(7), after: 0 })).toMatch(/^Now on branch 6 [^]*total 100 → 107/);
  expect((await ask('branch')).split('\n')).toHaveLength(7);
  expect(await ask('lines', { hits: 'worth.ts:1', eval: 'by * 2' })).toMatch(/^It ran 1 time:\nstep 1 .* 14$/);

  await ask('save', { trace: 'a.vera.jsonl' });
  expect(await ask('compare', { with: 'a.vera.jsonl' })).toContain('are the same');
  await ask('send', { command: add(1) });
  await ask('save', { trace: 'a.vera.jsonl' });
  expect(await ask('compare', { with: 'a.vera.jsonl' })).toContain('are the same: 2 steps');
});

test('sends a move by its label, as offered at that step, unless two have it', async () => {
  const game = COUNTER['game.ts']
    .replace("moves: () => [{ type: 'Add', by: 1 },", "moves: ({ state }) => [{ type: 'Add', by: 1 + state.total },")
    .replace("'Add ' + by", "(by === 2 || by === 4 ? 'Add even' : 'Add ' + by)");
  const { ask, refusal } = await agentIn({ ...COUNTER, 'game.ts': game });
  await ask('open', { path: 'game.ts' });
  expect(await ask('send', { move: 'Add even', quiet: true })).toMatch(/^Step 1 .* by 2\n2 moves:\nAdd 3\nAdd even$/);
  expect(await refusal('send', { move: 'Add 1' })).toContain('nothing was sent');
  expect(await ask('send', { move: 'Add 1', after: 0 })).toContain('total 0 → 1');
  expect(await ask('send', { command: add(2) })).toContain('Add even  ({"type":"Add","by":4})\nAdd even  ({');
  expect(await refusal('send', { move: 'Add even' })).toContain('2 moves have the label');
  expect(await ask('state', { path: 'total' })).toBe('3');
});

test('a label is listed alone only where sending it works', async () => {
  const game = COUNTER['game.ts']
    .replace('moves: () => [', "moves: () => [{ type: 'Add', by: 0 }, ")
    .replace("'Add ' + by", "['Up\\nnone', 'Up', 'Up '][by]");
  const { ask } = await agentIn({ ...COUNTER, 'game.ts': game });
  expect(await ask('open', { path: 'game.ts' })).toMatch(/\nUp\\u000anone\nUp +\(.*"by":1}\)\nUp +\(.*"by":2}\)$/);
  // Copied into JSON as it was listed, the escape is a line break again.
  for (const move of ['Up\\u000anone', 'Up\nnone'])
    expect(await ask('send', { move, quiet: true })).toContain('Add by 0');
});

test('on a long branch, hits and compare say how far they looked, and go on when asked', async () => {
  const { ask } = await agentIn();
  await ask('open', { path: 'game.ts' });
  await ask('send', { commands: [...Array(2100).fill(add(1)), { type: 'Roll' }], quiet: true });
  const part = 'Only the first 2000 of 2101 steps were replayed. Add "all" for the rest.\n';
  expect(await ask('lines', { hits: 'worth.ts:1' })).toContain(`${part}It ran 2000 times in those:\nstep 1 `);
  expect(await ask('lines', { hits: 'game.ts:12' })).toBe(`${part}It ran 0 times in those.`);
  expect(await ask('lines', { hits: 'game.ts' })).toMatch(/^Only the first 2000 [^]*\n +≥0× +12 /);
  let page = 1;
  while ((await ask('lines', { hits: 'worth.ts:1', page })).endsWith(`"page": ${page + 1}.`)) page++;
  expect(await ask('lines', { hits: 'worth.ts:1', page })).toMatch(
    /\nstep 2000 .*\nIt may have run after step 2000 too\.$/,
  );
  expect(await ask('lines', { hits: 'worth.ts:1', all: true })).toMatch(/^It ran 2100 times:/);

  await ask('branch', { step: 1900, command: add(2) });
  expect(await ask('compare')).toMatch(/at step 1900\.[^]*next 200 steps play the same\.\n +Only 200 later steps were/);
  expect(await ask('compare', { all: true })).toMatch(/at step 1900\.[^]*All later steps play the same\.$/);
  await ask('branch', { step: 2000 });
  expect(await ask('compare')).toMatch(/ends after step 2000[^]*total \d+ → \d+$/);
  await ask('branch', { id: 1 });
  await ask('branch', { step: 1901, command: add(2) });
  expect(await ask('compare')).toMatch(/at step 1901\.[^]*All later steps play the same\.$/);
});

test('opens a trace on a question, and stays open if the path is wrong', async () => {
  const { ask, folder } = await agentIn();
  await vera(['run', 'game.ts', '--random', '3', '--out', 'a.vera.jsonl'], { cwd: folder });
  const opened = await ask('open', { path: 'a.vera.jsonl', game: 'game.ts', why: 'total' });
  expect(opened).toBe(
    `counter, seed 0; branch 0 "main", 3 steps.\n${await ask('why', { path: 'total', lines: true })}`,
  );
  expect(opened).toMatch(/state.total \+= by[^]*#2 was made by rule Add, through:\n {2}game.ts:10 {2}return { effects/);
  expect(await ask('open', { path: 'a.vera.jsonl', why: 'total' })).toMatch(/Writes, newest first:(\n {2}step .*){3}$/);
  expect(await ask('open', { path: 'a.vera.jsonl', why: 'totl' })).toMatch(/"total"\?\nIt is open all the same/);
});

test('every answer about a trace with a step missing says so, whatever else there is to tell', async () => {
  const { ask, call, write, folder } = await agentIn();
  await vera(['run', 'game.ts', '--random', '4', '--out', 'a.vera.jsonl'], { cwd: folder });
  const [header, ...steps] = readFileSync(join(folder, 'a.vera.jsonl'), 'utf8').split('\n');
  write('b.vera.jsonl', [header, ...steps.toSpliced(1, 1)].join('\n'));
  const calls = [
    ['open', { path: 'b.vera.jsonl', game: 'game.ts' }],
    ...[{}, { path: 'total', watch: true }, { search: 'total' }, { of: 'outcome' }].map((input) => ['state', input]),
    ['why', { path: 'total' }],
    ['moves', {}],
    ['lines', { step: 3 }],
    ['compare', { with: 'a.vera.jsonl' }],
  ];
  for (const [name, input] of calls) expect((await call(name, input)).text, name).toMatch(/^Step 2 does not follow/);
  await ask('open', { path: 'a.vera.jsonl' });
  expect(await ask('compare', { with: 'b.vera.jsonl' })).toMatch(/^In branch 1: Step 2 does not follow/);
});

test('the lines of an effect leave out the helpers that did not lead to it, and say how to see them', async () => {
  const { ask } = await agentIn();
  await ask('open', { path: 'game.ts' });
  await ask('send', { command: add(3) });
  const narrow = await ask('lines', { effect: 0 });
  expect(narrow).toMatch(/It also ran worth\. Ask for call 0[^]*state.total \+= by/);
  expect(narrow).not.toContain('by * 1');
  expect(await ask('lines', { step: 1, call: 0 })).toContain('by * 1');
});

test('a line of which only a part did not run is not marked as not run', async () => {
  const worth = 'export const worth = (by) =>\n  Math.max(\n    0, by > 9 ? 9 : by,\n  );';
  const { ask } = await agentIn({ ...COUNTER, 'worth.ts': worth });
  await ask('open', { path: 'game.ts' });
  await ask('send', { command: add(3) });
  expect(await ask('lines', { name: 'Add' })).toMatch(/\n +3 +0, by > 9 \? 9 : by,\n +not run: 9\n/);
});

test('opens a trace alone or with its game, and one from Rust', async () => {
  const { ask, refusal, folder } = await agentIn();
  await vera(['run', 'game.ts', '--random', '3', '--out', 'a.vera.jsonl'], { cwd: folder });
  expect(await ask('open', { path: 'a.vera.jsonl' })).toBe('counter, seed 0; branch 0 "main", 3 steps.');
  expect(await refusal('send', { command: add(1) })).toContain('"open" again, with "game"');
  await ask('open', { path: 'a.vera.jsonl', game: 'game.ts' });
  expect(await ask('send', { command: add(1) })).toMatch(/^Step 4 /);
  await ask('open', { path: join(ROOT, 'fixtures/traces/rust.txt') });
  expect(await ask('show', { step: 1 })).toContain('#0');
  expect(await refusal('why', { path: 'hp' })).toContain('no state');
});

test('a failing scenario becomes the branch, and a run becomes a scenario', async () => {
  const { ask, edit, folder, refusal } = await agentIn('starter');
  expect(await ask('test')).toBe('1 passed.');
  edit('game.ts', 'hero.gold += amount', 'hero.gold -= amount');
  expect(await ask('test')).toMatch(/^1 failed, 0 passed\.\nFAIL [^]*Hero.GainGold[^]*kill.scenario.yaml:\d+: /);
  expect(await ask('why', { path: 'hero.gold', lines: true })).toMatch(/hero.gold -= amount;\n.*wrote hero.gold 0 → -/);
  edit('game.ts', 'hero.gold -= amount', 'hero.gold += amount');
  expect(await ask('save', { name: 'Gold goes up' })).toMatch(
    /No step fails now[^]*Wrote tests\/gold-goes-up.scenario/,
  );
  expect(await refusal('save', { name: 'Gold goes up' })).toContain('Choose another name');
  expect(existsSync(join(folder, 'tests/gold-goes-up.vera.jsonl'))).toBe(true);
  expect(await vera(['test', 'tests'], { cwd: folder })).toMatchObject({ code: 0 });
  expect(await refusal('test', { filter: 'golf' })).toContain('none of the 2 scenarios');
});

test('a mistake is a tool error with its remedy, and changes nothing', async () => {
  const { ask, refusal } = await agentIn();
  expect(await refusal('state')).toContain('Call "open"');
  await ask('open', { path: 'game.ts' });
  await ask('send', { command: add(1) });
  const mistakes = [
    ['open', { path: 'gone.ts' }, 'game.ts is still open'],
    ['open', { path: '.' }, 'not a plain file'],
    ['open', { path: 'game.ts', seed: 'x' }, 'A seed is a whole number'],
    ['open', { path: 'a.vera.jsonl', seed: 1 }, 'go with a game'],
    ['send', {}, 'Give a "command"'],
    ['send', { commands: [add(1), { type: 'add' }] }, 'Did you mean "Add"?'],
    ['send', { move: 'Add 3' }, 'No move on offer has the label "Add 3"'],
    ['find', { condition: 'total', seed: 1, after: 0 }, 'only one of'],
    ['send', { command: add(2 ** 53) }, '"bigint"'],
    ['send', { command: add(1), after: 9 }, 'steps 1 to 1'],
    ['branch', { id: 4 }, 'There are: 0'],
    ['branch', { skip: true, rolls: [1] }, 'only one of "skip" and "rolls"'],
    ['branch', { set: { path: 'total' } }, 'value'],
    ['state', { path: 'totl' }, 'Did you mean "total"?'],
    ['state', { paht: 'total' }, 'paht'],
    ['state', { step: 1, effect: 0 }, 'only one of'],
    ['state', { page: 2 }, 'ends before page 2'],
    ['why', { path: 'total', effect: 5 }, 'effects 0 to 0'],
    ['show', { filter: 'by>' }, 'by>'],
    ['show', { step: 2 }, 'steps 1 to 1'],
    ['moves', { step: 2 }, 'steps 1 to 1'],
    ['lines', { name: 'add' }, 'It called: Add, Sum.Add'],
    ['lines', { hits: 'game.ts:1' }, 'The next is on line'],
    ['compare', {}, 'give "with"'],
    ['compare', { with: 'gone.vera.jsonl' }, 'gone.vera.jsonl'],
    ['save', { trace: 'worth.ts' }, 'worth.ts'],
    ['save', { name: 'long', steps: 2 }, 'steps 1 to 1'],
    ['test', {}, 'NAME.scenario.yaml'],
    ['window', { step: 2 }, 'steps 1 to 1'],
  ];
  for (const [name, input, remedy] of mistakes) {
    const text = await refusal(name, input);
    expect(text).toContain(remedy);
    expect(text).not.toContain('bug in vera-kit');
  }
  expect(await ask('branch')).toBe('* branch 0 "main", 1 step');

  const failed = await refusal('send', { commands: [{ type: 'Throw' }, add(1)] });
  expect(failed).toMatch(/GAME_THREW.*broken[^]*at game.ts:\d+[^]*Not sent: the last 1 of 2[^]*"after": 1/);
});

test('the window is on the same session, and each side sees what the other does', async () => {
  const { ask, edit } = await agentIn();
  await ask('open', { path: 'game.ts' });
  await ask('send', { commands: [add(1), add(2)] });
  const url = new URL((await ask('window', { effect: 0, path: 'total' })).split('\n')[0]);
  expect(url.hostname).toBe('127.0.0.1');
  expect(parseAddress(url.hash)).toEqual({ branch: 0, step: 1, effect: 0, path: 'total' });
  expect((await fetch(url.origin)).status).toBe(403);

  const page = await connect(url.origin + url.pathname);
  expect(await page.state()).toMatchObject({ total: 3 });
  await page.send(add(4));
  expect(await ask('state', { path: 'total' })).toBe('Now on branch 0 "main", 3 steps.\n\n7');
  edit('worth.ts', '* 1', '* 2');
  await eventually(async () => expect(await page.state()).toMatchObject({ total: 14 }));
  expect(await ask('state', { path: 'total' })).toMatch(/^Reloaded worth.ts\. Step 1 is the first to differ[^]*\n14$/);
});
