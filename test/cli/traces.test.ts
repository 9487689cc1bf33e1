import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { jsonLines, ROOT, scratch, vera } from './vera.ts';

const cwd = join(ROOT, 'fixtures/traces');
const [GOOD, FAILING] = ['version-1.vera.jsonl', 'failing.vera.jsonl'];
const json = async (...args: string[]) => jsonLines((await vera([...args, '--json'], { cwd })).stdout);

test('state skips undone effects unless asked', async () => {
  expect(await json('state', FAILING, 'hp', '--effect', '4')).toEqual([4]);
  expect(await json('state', FAILING, 'hp', '--effect', '4', '--undone')).toEqual([-5]);
  expect(await json('state', FAILING, 'foes[*].hp', '--step', '1')).toEqual([[1, 2]]);
  expect((await json('state', FAILING, 'foes[0].hp', '--watch')).map(({ value }) => value)).toEqual([1, 0, 2]);
});

test.each([
  ['foes[0].hp', 1, [0]],
  ['foes.length', 2, [2, 1]],
  ['foes[1]', 2, [2, 1]],
  ['bag[7]', 4, []],
  ['hp', 6, [4]],
  ['foes[0].id', 0, []],
])('why %s', async (path, step, ids) => {
  const [answer] = await json('why', FAILING, path);
  expect([answer.step, answer.chain.map(({ id }) => id)]).toEqual([step, ids]);
});

test.each([
  ['type:Combat.* amount>1', [0]],
  ['source:slay', [2]],
  ['changed:foes[*].hp <= 0', [1]],
  ['-domain:Combat -is:undone', [3]],
])('show --filter %s', async (filter, ids) => {
  expect((await json('show', FAILING, `--filter=${filter}`)).map(({ id }) => id)).toEqual(ids);
});

test('diff names the first step that differs', async () => {
  expect((await vera(['diff', GOOD, GOOD], { cwd })).code).toBe(0);
  const input = readFileSync(join(cwd, GOOD), 'utf8').replace('["hp"],5,4', '["hp"],5,3');
  const { code, stdout } = await vera(['diff', GOOD, '-', '--json'], { cwd, input });
  const [a, b] = [4, 3].map((after) => ({ path: 'hp', after }));
  expect([code, JSON.parse(stdout)]).toMatchObject([1, { step: 5, kind: 'change', a, b, state: [b] }]);
});

test('a packed trace with a BOM, CRLF and blank lines reads the same', async () => {
  const input = gzipSync(`\ufeff${readFileSync(join(cwd, GOOD), 'utf8').replaceAll('\n', '\r\n\r\n')}`);
  expect(JSON.parse((await vera(['why', '-', 'hp', '--json'], { input })).stdout).step).toBe(5);
});

test.each([
  ['empty', 2, 'is empty'],
  ['other-json', 2, 'another kind of JSON'],
  ['newer', 2, 'version 2'],
  ['damaged', 2, 'damaged at line 3'],
  ['cut', 0, 'middle of line 6'],
])('the %s file has its own message', async (name, code, message) => {
  const outcome = await vera(['state', `invalid/${name}.vera.jsonl`], { cwd });
  expect(outcome).toMatchObject({ code, stderr: expect.stringContaining(message) });
});

test('lines that end in CR alone are named as the cause', async () => {
  const input = readFileSync(join(cwd, GOOD), 'utf8').replaceAll('\n', '\r');
  expect(await vera(['state', '-'], { input })).toMatchObject({ code: 2, stderr: expect.stringContaining('CR alone') });
});

test('show and why give their documented JSON', async () => {
  const shown = await json('show', FAILING, '--step', '2');
  expect(shown[1]).toEqual({
    id: 2,
    step: 2,
    turn: 1,
    effect: { type: 'Combat.Kill', at: 0 },
    source: { kind: 'reaction', name: 'slay' },
    parent: 1,
    changes: [{ op: 'remove', path: 'foes[0]', before: { id: 1, hp: 0 } }],
  });
  const command = { type: 'Hit', at: 0, amount: 1 };
  expect(await json('why', FAILING, 'foes[*].hp')).toEqual([
    { path: 'foes[*].hp', step: 2, command, chain: shown.toReversed() },
  ]);
});

test.each([
  ['foes[0].hp --effect 1', [1]],
  ['foes[0].hp --step 2', [0]],
  ['foes[0].hp --step 2 --removed', [2, 1]],
  ['foes[*].hp --step 1', [0]],
  ['hp --effect 4 --undone', [4, 3]],
])('why %s --all', async (line, ids) => {
  const [{ writes }] = await json('why', FAILING, ...line.split(' '), '--all');
  expect(writes.map(({ id }) => id)).toEqual(ids);
});

test.each([
  ['foes[0].hpp', 'Did you mean "foes[0].hp"?'],
  ['hp --removed', 'Step 6 removed nothing from hp'],
  ['hp --step 7', 'steps 1 to 6'],
])('why %s is refused', async (line, message) => {
  const outcome = await vera(['why', FAILING, ...line.split(' ')], { cwd });
  expect(outcome).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('diff tells a shorter trace, and looks past a difference in spelling', async () => {
  const lines = readFileSync(join(cwd, GOOD), 'utf8').replaceAll(',"rng"', ', "rng"').split('\n');
  expect((await vera(['diff', GOOD, '-'], { cwd, input: lines.join('\n') })).code).toBe(0);
  const { stdout } = await vera(['diff', '-', GOOD, '--json'], { cwd, input: lines.slice(0, 4).join('\n') });
  expect(JSON.parse(stdout)).toMatchObject({ step: 4, kind: 'length', a: 3, b: 5, state: [{ path: 'bag[7]' }] });
});

test.each([
  ['an equal twin', '["remove",["bag",1],"a"]', 0],
  ['an equal element further on', '["remove",["bag",3],"a"]', 1],
  ['a wrong old value', '["remove",["bag",0],"z"]', 1],
])('diff of removing the first element and %s', async (_name, change, code) => {
  const header = readFileSync(join(cwd, GOOD), 'utf8').split('"state"')[0];
  const trace = (each) => `${header}"state":{"bag":["a","a","b","a"]}}
    {"turn":0,"rng":0,"calls":[],"effects":[{"effect":{"type":"Use"},"call":null,"changes":[${each}]}]}`;
  const path = join(scratch(), 'first');
  writeFileSync(path, trace('["remove",["bag",0],"a"]'));
  expect((await vera(['diff', path, '-'], { input: trace(change) })).code).toBe(code);
});
