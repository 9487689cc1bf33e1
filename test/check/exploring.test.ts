import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { adding, counter, project, summary } from './games.ts';

describe.concurrent('steering', () => {
  // Even play would open it about once in 260,000 commands.
  const lock = `const CODE = [3, 7, 1, 4, 0, 6];
    export default {
      name: 'lock',
      setup: () => ({ right: 0 }),
      rules: { Press: ({ key }, { state }) => ({ effects: [{ type: 'Set', right: key === CODE[state.right] ? state.right + 1 : 0 }] }) },
      apply: { Set: (state, { right }) => { state.right = right; } },
      invariants: { shut: ({ right }) => right < CODE.length },
      moves: () => [0, 1, 2, 3, 4, 5, 6, 7].map((key) => ({ type: 'Press', key })),
    };`;

  test.each(['0', '1', '2'])('opens a combination lock, and shrinks to the code, with seed %s', async (seed) => {
    const { faults } = await project(lock).check('--seed', seed);
    expect(faults[0].commands.map(({ key }) => key)).toEqual([3, 7, 1, 4, 0, 6]);
  });
});

test.concurrent('short games are made up for with more, unless their number is given', async () => {
  const { check } = project(counter(`moves: ({ state }) => (state.n < 10 ? [{ type: 'Add' }] : []),`));
  expect((await check()).commands).toBeGreaterThanOrEqual(9600);
  expect(await check('--runs', '20')).toMatchObject({ runs: 20, commands: 200 });
});

describe.concurrent('with schemas and no moves', () => {
  const game = (schema: string) => `import * as z from 'zod';
    export default {
      name: 'hunt',
      setup: (rng) => ({ beasts: ['wolf-17', 'boar-902'].map((id) => ({ id, x: rng.int(500, 900), y: rng.int(500, 900), hp: 1 })) }),
      rules: { Shoot: ({ id, x, y }, { state }) => {
        const index = state.beasts.findIndex((beast) => beast.id === id && beast.x === x && beast.y === y);
        return index < 0 ? { rejected: 'a miss' } : { effects: [{ type: 'Hit', index }] };
      } },
      apply: { Hit: (state, { index }) => { state.beasts[index].hp--; } },
      invariants: { diesOnce: ({ beasts }) => beasts.every(({ hp }) => hp >= 0) },
      schemas: { Shoot: ${schema} },
    };`;

  test.each([
    ['JSON Schema', 'z.object({ id: z.string(), x: z.int(), y: z.int() })'],
    [
      'a bare validator',
      `{ '~standard': { validate: (value) =>
        typeof value.id === 'string' && Number.isInteger(value.x) && Number.isInteger(value.y) ? { value } : { issues: [{ message: 'no' }] } } }`,
    ],
  ])('takes ids and places from the state, by %s', async (_, schema) => {
    expect((await project(game(schema)).check()).faults.map(summary)).toEqual(['INVARIANT diesOnce: Shoot Shoot']);
  });

  test('shrinks a number to the least that shows the fault', async () => {
    const more = `${adding('command.by')} moves: undefined, schemas: { Add: z.object({ by: z.int().min(0).max(900) }) },
      invariants: { small: ({ n }) => n < 137 },`;
    const { faults } = await project(counter(more, `import { z } from 'zod';`)).check('--runs', '8', '--steps', '1');
    expect(faults.map(({ commands }) => commands)).toEqual([[{ type: 'Add', by: 137 }]]);
  });

  test('every kind of field is filled so as to pass', async () => {
    const schemas = `{
      A: z.object({ code: z.string().regex(/^[A-Z]{3}-\\d{4}$/), tags: z.array(z.enum(['a', 'b'])).min(2) }),
      B: z.object({ at: z.tuple([z.int().min(40).max(41), z.number().gt(0).lt(0.2)]), by: z.record(z.string(), z.boolean()) }),
      C: z.discriminatedUnion('kind', [z.object({ kind: z.literal('x'), n: z.int().multipleOf(7).positive() })]),
      D: z.object({ type: z.literal('D'), low: z.int(), high: z.int().nullable() }).refine(({ low, high }) => low < high),
      E: z.object({ id: z.uuid(), big: z.int().min(5e9) }),
    }`;
    const rules = `Object.fromEntries([...'ABCDE'].map((type) => [type, () => ({ effects: [{ type: 'Added', by: 1 }] })]))`;
    const source = counter(`moves: undefined, schemas: ${schemas}, rules: ${rules},`, `import * as z from 'zod';`);
    expect(await project(source).check('--runs', '2')).toMatchObject({ code: 0, faults: [], unwired: [] });
  });

  test('with neither, it says what to add', async () => {
    const { code, stderr } = await project(counter('moves: undefined,')).run('check', 'game.ts');
    expect([code, stderr]).toEqual([2, expect.stringMatching(/moves: .*\n.*schemas: /)]);
  });
});

describe.concurrent('the audit', () => {
  const secret = `rules: { Add: () => ({ effects: [{ type: 'Added', by: 1 }] }), Cheat: () => ({ effects: [{ type: 'Added', by: 9 }] }) },`;
  const scenario = (type: string) => `game: ../game.ts\nsteps:\n  - do: { type: ${type} }\n    expect: { ok: true }\n`;

  test('says how much play a "never" rests on, and passes what is intended', async () => {
    const { run, write } = project(counter(secret));
    const { code, stdout } = await run('check', 'game.ts', '--runs', '3', '--steps', '10');
    expect([code, stdout]).toEqual([
      1,
      expect.stringContaining('Unwired in 30 steps of random play:\n  command Cheat: never sent'),
    ]);
    write(counter(`${secret} intended: { unsent: ['Cheat'] },`));
    expect((await run('check', 'game.ts')).code).toBe(0);
  });

  test.each([
    [`{ unsent: ['Chaet'] }`, 'Did you mean "Cheat"?'],
    [`{ unset: ['Cheat'] }`, 'Did you mean "unsent"?'],
    [`{ inert: 'Added' }`, 'must be an array'],
  ])('refuses intended: %s', async (intended, message) => {
    const { code, stderr } = await project(counter(`${secret} intended: ${intended},`)).run('check', 'game.ts');
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  });

  test('adds what scenarios reach, and vera test --coverage has theirs alone', async () => {
    const { cwd, write, run, check } = project(counter(secret));
    mkdirSync(join(cwd, 'tests'));
    write(scenario('Cheat'), 'tests/cheat.scenario.yaml');
    expect(await check()).toMatchObject({ code: 0, scenarios: 1, unwired: [] });
    const { code, stdout } = await run('test', '--coverage');
    expect([code, stdout]).toEqual([
      0,
      expect.stringContaining('Unwired in 1 step of 1 scenario:\n  command Add: never sent'),
    ]);
    const { coverage } = JSON.parse((await run('test', '--coverage', '--json')).stdout);
    expect(coverage).toMatchObject([{ game: 'game.ts', unwired: [{ name: 'Add', gap: 'unsent' }] }]);
  });

  test('shards share out the games, and call nothing unwired that another reaches', async () => {
    const rare = `setup: (rng) => ({ n: 0, lucky: rng.chance(0.2) }), moves: ({ state }) => [{ type: state.lucky ? 'Cheat' : 'Add' }],`;
    const { check } = project(counter(secret + rare));
    const args = ['--runs', '24', '--steps', '5'];
    const whole = await check(...args);
    expect(whole.unwired).toEqual([]);
    const shards = await Promise.all([1, 2, 3, 4].map((i) => check(...args, '--shard', `${i}/4`)));
    expect(shards.map(({ code, runs }) => [code, runs])).toEqual(Array(4).fill([0, 6]));
    expect(shards.reduce((sum, { commands }) => sum + commands, 0)).toBe(whole.commands);
    expect(shards.some(({ wiring, commands }) => wiring.steps > commands)).toBe(true);
  });
});

test.concurrent('--out writes over no scenario that has been edited', async () => {
  const { cwd, check, write } = project(counter('invariants: { small: ({ n }) => n < 2 },'));
  const found = async () => (await check('--runs', '1', '--out', 'out')).faults[0].scenario;
  const first = await found();
  expect(await found()).toBe(first);
  write('# mine', first);
  expect(await found()).not.toBe(first);
  expect(readFileSync(join(cwd, first), 'utf8')).toBe('# mine');
});

test.concurrent('a move that holds a listed class is no fault when it is retraced in a later game', async () => {
  const game = counter(
    `classes: { Pos }, moves: ({ state }) => (state.n < 30 ? [1, 2].map((x) => ({ type: 'Add', to: new Pos(x) })) : []),`,
    // A write to a variable of the module gives the next game a new instance, with a new class.
    'let made = 0; class Pos { constructor(x) { this.x = x; made++; } }',
  );
  expect(await project(game).check()).toMatchObject({ code: 0, faults: [] });
});

test.concurrent('a package’s own variables do not cost a new instance of the module for each game', async () => {
  const { cwd, check } = project(
    counter(
      `schemas: { Add: z.object({ by: z.int().optional(), as: z.enum(['a', 'b']).optional() }) },`,
      `import { appendFileSync } from 'node:fs'; import { z } from 'zod';
      appendFileSync(import.meta.dirname + '/loads', '.');`,
    ),
  );
  expect(await check('--runs', '800', '--steps', '2')).toMatchObject({ code: 0 });
  expect(readFileSync(join(cwd, 'loads')).length).toBeLessThan(400);
});

test.concurrent('what a check leaves in its own folder is hidden from git', async () => {
  const { cwd, check } = project(counter('invariants: { small: ({ n }) => n < 2 },'));
  await check('--runs', '1');
  expect(readFileSync(join(cwd, '.vera/check/.gitignore'), 'utf8')).toBe('*\n');
});
