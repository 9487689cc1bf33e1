import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { adding, counter, project } from './games.ts';

const VAULT = `const CODE = [3, 1, 4, 1, 5];
export default {
  name: 'vault',
  setup: (rng, options) => ({ right: 0, gold: options?.gold ?? 0, heat: 0, luck: rng.int(0, 9) }),
  rules: {
    Press: ({ key }, { state }) => ({ effects: [{ type: 'Lock.Set', right: key === CODE[state.right] ? state.right + 1 : 0 }] }),
    Rob(_, { state }) {
      if (state.right < CODE.length) return { rejected: 'shut' };
      return { effects: [{ type: 'Gold.Gain', amount: 50 }, { type: 'Heat.Set', heat: 9 }, { type: 'Heat.Set', heat: 1 }] }; // line 9
    },
    Beg: () => ({ effects: [{ type: 'Gold.Gain', amount: 1 }] }),
    Cheat: () => ({ effects: [{ type: 'Gold.Gain', amount: 1000 }] }),
  },
  apply: {
    'Lock.Set': (state, { right }) => { state.right = right; },
    'Gold.Gain': (state, { amount }) => { state.gold += amount; },
    'Heat.Set': (state, { heat }) => { state.heat = heat; state.wanted = true; },
  },
  moves: () => [...[0, 1, 2, 3, 4, 5].map((key) => ({ type: 'Press', key })), { type: 'Rob' }, { type: 'Beg' }],
};`;
const ROBBERY = [...[3, 1, 4, 1, 5].map((key) => ({ type: 'Press', key })), { type: 'Rob' }];

function finder(source = VAULT) {
  const game = project(source);
  async function find(...args: string[]) {
    const { code, stdout } = await game.run('find', 'game.ts', '--json', '--search', '0.05', ...args);
    return { code, ...JSON.parse(stdout) };
  }
  return { ...game, find };
}

describe.concurrent('vera find', () => {
  test.each([
    ['a condition', 'heat = 1'],
    ['several conditions', 'heat > 0 right = 5 turn < 50'],
    ['a path', 'heat'],
    ['a field that play adds', 'wanted = true'],
    ['a filter', 'type:Gold.* amount>10'],
    ['a filter with a condition', 'type:Heat.Set gold >= 50'],
    ['a value that does not last', 'changed:heat=9'],
    ['a line', 'game.ts:9'],
  ])('reaches %s by the shortest play', async (_, condition) => {
    expect(await finder().find(condition)).toMatchObject({ code: 0, found: true, seed: '0', commands: ROBBERY });
  });

  test('writes a trace that replays, and in whose last state the condition holds', async () => {
    const { find, run } = finder();
    const { trace, commands } = await find('gold == 103', '--out', 'rich.vera.jsonl', '--options', '{"gold":1}');
    expect([trace, commands.some(({ type }) => type === 'Cheat')]).toEqual(['rich.vera.jsonl', false]);
    expect((await run('state', trace, 'gold')).stdout.trim()).toBe('103');
    expect((await run('replay', trace, '--game', 'game.ts')).code).toBe(0);
  });

  test('exits with 1 and writes nothing where the condition never outlasts a step', async () => {
    const { find, cwd } = finder();
    expect(await find('heat = 9', '--out', 'x.vera.jsonl')).toMatchObject({
      code: 1,
      found: false,
      commands: [],
      trace: null,
    });
    expect(existsSync(join(cwd, 'x.vera.jsonl'))).toBe(false);
  });

  test('tries other seeds, unless it is given one', async () => {
    const { find, run } = finder();
    const { trace, commands } = await find('gold = 0', '--seed', '7');
    expect(commands).toEqual([]);
    const luck = Number((await run('state', trace, 'luck')).stdout);
    expect(await find(`luck != ${luck}`, '--seed', '7')).toMatchObject({ found: false, seed: '7' });
    const other = await find('luck = 9 gold = 2', '--search', '1');
    expect(other.commands).toHaveLength(2);
    expect(JSON.parse((await run('state', other.trace, '--json')).stdout)).toMatchObject({ luck: 9, gold: 2 });
  });

  const RARE = VAULT.replace('luck: rng.int(0, 9)', 'luck: rng.int(0, 999), cursed: rng.chance(0.005)').replace(
    'state.gold += amount;',
    'state.gold += state.cursed ? -amount : amount;',
  );

  test.each([
    ['a rare start', 'luck = 777', 0, { luck: 777 }],
    ['a rare start and a deep play', 'luck = 777 heat = 1', 6, { luck: 777, heat: 1 }],
    ['what only a rare start allows', 'gold < 0', 1, { cursed: true, gold: -1 }],
  ])('finds %s', async (_, condition, length, state) => {
    const { find, run } = finder(RARE);
    const { commands, trace } = await find(condition);
    expect(commands).toHaveLength(length);
    expect(JSON.parse((await run('state', trace, '--json')).stdout)).toMatchObject(state);
  });

  test('goes on where setup throws or hangs with some seeds', async () => {
    const setup = `setup(rng) { const luck = rng.int(0, 999); if (luck % 10 === 3) throw new Error('no'); while (luck === 500); return { n: 0, luck }; },`;
    const { find } = finder(counter(setup));
    expect(await find('luck = 503', '--timeout', '1')).toMatchObject({ code: 1, found: false });
  });

  test('does not shrink a command until it no longer fits its schema', async () => {
    const more = `schemas: { Add: z.object({ by: z.number().int().min(2).max(9) }) }, moves: () => [{ type: 'Add', by: 2 }],
      ${adding('command.by')} invariants: { small: ({ n }) => n < 9 },`;
    const { commands } = await finder(counter(more, `import { z } from 'zod';`)).find('is:failed');
    expect(Math.min(...commands.map(({ by }) => by))).toBeGreaterThanOrEqual(2);
    expect(commands.reduce((sum, { by }) => sum + by, 0)).toBeGreaterThanOrEqual(9);
  });

  test('says so where only part of a line ran, or it runs only outside steps', async () => {
    const { find } = finder(
      VAULT.replace("return { rejected: 'shut' };", "if (state.gold < 0) return { rejected: 'debt' };"),
    );
    expect(await find('game.ts:8')).toMatchObject({
      found: true,
      notes: [expect.stringContaining('Only part of game.ts:8')],
    });
    expect(await find('game.ts:9')).toMatchObject({ found: true, notes: [] });
    expect(await find('game.ts:19')).toMatchObject({
      found: false,
      notes: [expect.stringContaining('no part of a step')],
    });
  });

  const PRICE = `function price(n) {
  if (n >= 2) {
    return 1;
  }
  return 5;
}`;
  const BUY = `Buy: (_, { state }) => ({ effects: [{ type: 'Shop.Buy', cost: price(state.n) }] })`;
  const shop = (more, buy = BUY) => `${PRICE}
export default {
  name: 'shop',
  setup: () => ({ n: 0 }),
  moves: () => [{ type: 'Buy' }],
  rules: { ${buy} },
  apply: { 'Shop.Buy': (state) => { state.n++; } },
  ${more}
};`;

  test.each([
    ['an invariant', shop(`invariants: { cheap: ({ n }) => price(n + 5) > 0 },`)],
    [
      'a schema',
      shop(
        `schemas: { Buy: { '~standard': { version: 1, vendor: 'shop', validate: (value) => (price(9), { value }) } } },`,
      ),
    ],
    [
      'moves, through a derive that the rule then reads',
      shop(
        `derives: { price: { run: ({ n }) => price(n === 2 ? 2 : 0) } },
        moves: ({ derived }) => (derived.price > 0 ? [{ type: 'Buy' }] : []),`,
        BUY.replace('{ state }', '{ derived }').replace('price(state.n)', 'derived.price'),
      ),
    ],
  ])('finds the step that hits a line, where %s runs that line too', async (_, source) => {
    const { find, run } = finder(source);
    const { found, commands } = await find('game.ts:3', '--out', 'found.vera.jsonl');
    expect({ found, commands }).toEqual({ found: true, commands: Array(3).fill({ type: 'Buy' }) });
    const hits = await run('ask', 'found.vera.jsonl', 'hits', 'game.ts:3', '--game', 'game.ts', '--json');
    expect(JSON.parse(hits.stdout)).toMatchObject({ step: 3 });
  });

  test('finds a line that throws, and says that its step fails', async () => {
    expect(await finder(shop('').replace('return 1', 'throw new Error()')).find('game.ts:3')).toMatchObject({
      commands: Array(3).fill({ type: 'Buy' }),
      notes: ['The last step runs the line, and fails with GAME_THREW.'],
    });
  });

  test('does not find a line that only an invariant runs', async () => {
    const source = shop(`invariants: { cheap: () => price(9) > 0 },`, BUY.replace('state.n', '0'));
    expect(await finder(source).find('game.ts:3', '--search', '0.005')).toMatchObject({
      found: false,
      notes: [expect.stringContaining('invariants')],
    });
  });

  test('says what is misspelt, and refuses what cannot work', async () => {
    const { find } = finder();
    expect((await find('golf > 5', '--search', '0.005')).notes).toEqual([
      expect.stringContaining('Did you mean "gold"?'),
    ]);
    for (const condition of ['gold = lots', 'step:3', 'game.ts:1', 'game.ts:9 if x', 'gold >', ''])
      expect(await find(condition), condition).toMatchObject({ code: 2, error: { code: 'BAD_INPUT' } });
  });

  test('says that the outcome is out of reach, or that there was nothing to send', async () => {
    const won = finder(counter(`outcome: ({ n }) => (n > 1 ? 'won' : null),`));
    expect((await won.find('outcome = won', '--search', '0.005')).notes).toEqual([
      expect.stringContaining('Name the state that it is computed from'),
    ]);
    expect((await finder(counter('moves: () => [],')).find('n = 1')).notes).toEqual([
      expect.stringContaining('nothing to send'),
    ]);
  });

  test('goes through no failed step, but can look for one, or for NaN', async () => {
    const { find } = finder(counter('invariants: { small: ({ n }) => n < 3 },'));
    expect(await find('n = 3')).toMatchObject({ found: false, notes: [expect.stringContaining('vera check')] });
    expect((await find('is:failed')).commands).toHaveLength(3);
    expect((await finder(counter(adding('state.n > 0 ? undefined : 1'))).find('n = NaN')).commands).toHaveLength(2);
  });

  test('finds nothing that only an engine without checks would allow', async () => {
    expect(await finder(counter(adding('(state.n = 40, 2)'))).find('n = 42')).toMatchObject({ code: 1, found: false });
  });

  test('gets round a move that takes the process down', async () => {
    const more = `rules: { Add: () => ({ effects: [{ type: 'Added', by: 1 }] }), Die: () => process.kill(process.pid, 'SIGKILL') },
      moves: ({ state }) => (state.n === 1 ? [{ type: 'Die' }, { type: 'Add' }] : [{ type: 'Add' }]),`;
    expect((await finder(counter(more)).find('n = 3')).commands).toEqual(Array(3).fill({ type: 'Add' }));
  });

  test('does not write over the game', async () => {
    const { find, cwd } = finder();
    expect((await find('gold = 1', '--out', 'game.ts')).code).toBe(2);
    expect(readFileSync(join(cwd, 'game.ts'), 'utf8')).toBe(VAULT);
  });
});
