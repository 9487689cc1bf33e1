import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { jsonLines, vera } from '../cli/vera.ts';
import { launch } from '../server/debugger.ts';
import { ARENA, attack } from './arena.ts';
import { writeGame } from './open-game.ts';

const inFolder = Object.fromEntries(Object.entries(ARENA).map(([name, text]) => [`src/${name}`, text]));
const commands = [attack(2), attack(1), { type: 'Look' }].map((each) => JSON.stringify(each)).join('\n');
const cwd = writeGame({ ...inFolder, 'commands.jsonl': commands });
const ask = (...args: string[]) => vera(['ask', 'run.vera.jsonl', ...args, '--game', 'src/game.ts'], { cwd });
const json = async (...args: string[]) => jsonLines((await ask(...args, '--json')).stdout);

beforeAll(async () => {
  await vera(['run', 'src/game.ts', '--commands', 'commands.jsonl', '--out', 'run.vera.jsonl'], { cwd });
}, 60_000);

test('lines, as JSON and as annotated source', async () => {
  const [calls] = await json('lines', '--step', '1');
  expect(calls.map(({ kind }) => kind)).toEqual(['rule', 'apply', 'apply', 'reaction']);
  expect(calls[0]).toMatchObject({
    name: 'Attack',
    made: [{ effect: 0, file: 'src/combat.ts', line: 21 }, { effect: 1 }],
  });
  expect(calls[0].lines.filter(({ line, file }) => file === 'src/combat.ts' && line === 15)).toMatchObject([
    { depth: 1, values: { ward: { size: 1 }, amount: 6 }, paths: { ward: { path: 'foes[1].wards[0]' } } },
    { depth: 1, values: { ward: { size: 2 }, amount: 4 }, pass: { number: 2, of: 2 } },
  ]);
  const { stdout } = await ask('lines', '--effect', '0');
  expect(stdout).toMatch(/not run +13 +amount \*= 2;/);
  expect(stdout).toContain('pass 2 of 2 · ward = state.foes[1].wards[1] · read foes[1].wards[1].size 2 · amount 6 → 4');
  expect(stdout).toContain('made #0 at src/combat.ts:21');
  expect(stdout).toMatch(/wrote foes\[1\]\.hp at src\/game\.ts:\d+/);
}, 60_000);

test('a failure with its variables, a stop, and a derived value', async () => {
  expect((await ask('lines')).stdout).toMatch(/threw at src\/combat.ts:21: TypeError.*\n +hurt .*\n +foe = undefined/);
  const [stack] = await json('lines', '--step', '1', '--call', '0', '--stop', '2');
  expect(stack).toMatchObject([
    { function: 'find callback', variables: { each: { hp: 500 }, id: 2 } },
    { function: 'Attack' },
  ]);
  const [[derive]] = await json('lines', 'threat', '--step', '1');
  expect(derive.reads).toContainEqual({ from: 'state', path: 'foes[1].hp', value: 492 });
}, 60_000);

test('a rule that fails by what it returns is said to have failed', async () => {
  const game = `export default { name: 'none', setup: () => ({}), apply: {}, rules: { Go() { const n = 1; } } };`;
  const options = { cwd: writeGame({ 'game.js': game, 'go.jsonl': '{"type":"Go"}' }) };
  await vera(['run', 'game.js', '--commands', 'go.jsonl', '--out', 'run.vera.jsonl'], options);
  const { stdout } = await vera(['ask', 'run.vera.jsonl', 'lines', '--game', 'game.js'], options);
  expect(stdout).toMatch(/n = 1\nStep 1 failed: The rule Go returned nothing/);
}, 60_000);

test('a line is not said never to have run when a step was left out', async () => {
  const game = `export default { name: 'spin', setup: () => ({}), apply: {}, rules: { Go() {\n while (true); } } };`;
  const options = { cwd: writeGame({ 'game.js': game, 'go.jsonl': '{"type":"Go"}' }) };
  await vera(['run', 'game.js', '--commands', 'go.jsonl', '--timeout', '1', '--out', 'run.vera.jsonl'], options);
  for (const place of ['game.js', 'game.js:2']) {
    const { stdout, stderr } = await vera(['ask', 'run.vera.jsonl', 'hits', place, '--game', 'game.js'], options);
    expect(stderr).toContain('left out');
    expect(stdout + stderr).not.toContain('never');
  }
}, 60_000);

test('hits and counts', async () => {
  expect(await json('hits', 'src/combat.ts:19', '--eval', '{ amount, id: foe.id }')).toMatchObject([
    { step: 1, value: { amount: 4, id: 2 } },
    { step: 2, value: { amount: 7, id: 1 } },
  ]);
  expect((await ask('hits', 'combat.ts')).stdout).toMatch(/2× +12 .*\n +never +13 /);
  expect(await ask('hits', 'combat.ts:19', '--eval', 'amount = 1')).toMatchObject({ code: 2, stdout: '' });
  expect((await ask('hits')).stderr).toContain('needs a line');
  expect((await ask('view', '--eval', '1')).stderr).toContain('Only "hits" takes --eval.');
}, 60_000);

test('the window is answered from the code that is loaded, and play goes on unharmed', async () => {
  const folder = writeGame({ ...ARENA, 'game.ts': ARENA['game.ts'].replace('const danger', 'console.log("hi"); $&') });
  const { rpc, send, branch, state, status, printed } = await launch([join(folder, 'game.ts')]);
  await send(attack(2));
  const { id } = branch();
  const returned = async () => (await rpc.lines(id, { made: 0 })).frames.at(-1).args[1].value;
  expect(await returned()).toBe(8);
  const { focus, variables } = await rpc.lines(id, { made: 0 });
  expect(variables).toEqual(await rpc.variables(id, { made: 0 }, focus));
  await expect(rpc.hits(id, { file: 'combat.ts', line: 19, expression: 'rng.u32()' }, 0, 9)).rejects.toMatchObject({
    code: 'BAD_EXPRESSION',
  });
  expect(await rpc.hits(id, { file: 'combat.ts', line: 19 }, 0, 9)).toMatchObject({ total: 1 });
  await send(attack(2));
  expect(await rpc.hits(id, { file: 'combat.ts', line: 19 }, 0, 9)).toMatchObject({ total: 2 });
  expect((await state()).foes[1].hp).toBe(484);
  expect(await rpc.nextBreak(id, { step: 1 }, 1, ['combat.ts:19'])).toMatchObject({ cursor: { step: 2 } });
  expect(await rpc.nextBreak(id, { step: 0 }, 1, ['combat.ts:19 if foe.hp < 500'], { step: 1 })).toBeUndefined();
  await expect(rpc.checkBreakpoint(id, 'combat.ts:19 if amont')).rejects.toMatchObject({ code: 'BAD_EXPRESSION' });
  await vi.waitFor(() => expect(printed.map(({ text }) => text)).toEqual(['hi', 'hi']));

  const { version } = status().session.game;
  const path = join(folder, 'combat.ts');
  writeFileSync(path, readFileSync(path, 'utf8').replace('bonus = 1', 'bonus = 2'));
  await vi.waitFor(() => expect(status().session.game.version).not.toBe(version), 20_000);
  expect((await rpc.codeFile('combat.ts')).text).toContain('bonus = 2');
  expect(await returned()).toBe(10);
}, 60_000);
