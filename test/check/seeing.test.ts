import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createEngine } from 'vera-kit';
import { describe, expect, test } from 'vitest';
import { vera } from '../cli/vera.ts';
import { adding, counter, FEW, onlyFault, project, summary } from './games.ts';

const CLEAN = { code: 0, faults: [] };
const check = (more: string, top = '', ...args: string[]) => project(counter(more, top)).check(...FEW, ...args);
const applying = (body: string) => `apply: { Added: (state, effect) => { state.n++; ${body} } },`;

describe.concurrent('STUCK', () => {
  const twice = `rules: { Add: (_, { state }) => (state.n < 2 ? { effects: [{ type: 'Added', by: 1 }] } : { rejected: 'spent' }) },`;
  const offeredTwice = `moves: ({ state }) => (state.n < 2 ? [{ type: 'Add' }] : []),`;

  test.each([
    ['every move is rejected', twice],
    ['none is offered, and the outcome is open', `${offeredTwice} outcome: ({ n }) => (n > 2 ? 'won' : null),`],
  ])('%s', async (_, more) => expect(await onlyFault(counter(more))).toBe('STUCK counter: Add Add'));

  test('more moves are rejected than a game has commands', async () => {
    const moves = `moves: () => Array.from({ length: 100 }, (_, i) => ({ type: 'Add', i })),`;
    expect(await onlyFault(counter(twice + moves))).toBe('STUCK counter: Add Add');
  });

  const ZOD = `import { z } from 'zod';`;
  const guessing = (schema: string, right: string) => `schemas: { Add: z.object({ x: ${schema} }) }, moves: () => [],
    rules: { Add: ({ x }, { state }) => (${right} ? { effects: [{ type: 'Added', by: 1 }] } : { rejected: 'no' }) },
    outcome: ({ n }) => (n > 30 ? 'won' : null),`;

  test('is not a game that goes on by its schemas, which is played to its end', async () => {
    const more = guessing('z.number().int().min(0).max(9)', 'state.n <= 30 && x === (7 * state.n) % 10');
    expect(await check(more, ZOD, '--steps', '1000')).toMatchObject({
      ...CLEAN,
      outcomes: [{ outcome: 'won', games: 4 }],
    });
    const broken = await check(
      `${more} invariants: { short: ({ n }) => n < 25 },`,
      ZOD,
      '--runs',
      '1',
      '--search',
      '0.1',
    );
    expect(broken.faults).toMatchObject([{ code: 'INVARIANT', step: 25 }]);
  });

  test('where its schemas give nothing more that is accepted', async () => {
    expect(await onlyFault(counter(guessing('z.boolean()', 'state.n < 2'), ZOD))).toBe('STUCK counter: Add Add');
  });

  test('where the moves are wrong, though the schema of their type would do', async () => {
    const more = `${guessing('z.boolean()', 'x')} moves: () => [{ type: 'Add', x: false }],`;
    expect((await check(more, ZOD)).faults.map(summary)).toEqual(['STUCK counter: ']);
  });

  test('can be excused where the next command cannot be guessed', async () => {
    const more = guessing('z.string()', `state.n === 0 || x === btoa('open sesame')`);
    expect((await check(more, ZOD)).faults).toMatchObject([{ message: expect.stringContaining('intended.unoffered') }]);
    expect(await check(`${more} intended: { unoffered: ['Add'] },`, ZOD)).toMatchObject(CLEAN);
  });

  test.each([
    ['a game with no outcome that offers nothing', offeredTwice],
    ['rejected moves after the end', `${twice} outcome: ({ n }) => (n === 2 ? 0 : null),`],
    [
      'one good move among a hundred',
      `rules: { Add: ({ i }) => (i === 77 ? { effects: [{ type: 'Added', by: 1 }] } : { rejected: 'no' }) },
      moves: () => Array.from({ length: 100 }, (_, i) => ({ type: 'Add', i })),`,
    ],
  ])('is not %s', async (_, more) => expect(await check(more, '', '--search', '0.01')).toMatchObject(CLEAN));
});

describe.concurrent('NOT_A_NUMBER', () => {
  test.each([
    ['state.n += effect.amount;', 'Added turned n from 0 into NaN'],
    ['state.n = effect.amount;', 'Added turned n from 0 into undefined'],
    ['state.purse ??= { coins: [1, effect.amount * 2] };', 'Added wrote NaN to purse.coins[1]'],
    ['state.bank ??= new Map([["a", NaN]]);', 'Added wrote NaN to bank.a'],
  ])('%s', async (body, message) => {
    const { faults } = await check(applying(body));
    expect(faults).toMatchObject([{ code: 'NOT_A_NUMBER', step: 1, message: expect.stringContaining(message) }]);
  });

  test('has a scenario, and can be intended', async () => {
    const more = applying('if (state.n === 2) state.odds = 0 / 0;');
    expect(await onlyFault(counter(more))).toBe('NOT_A_NUMBER Added: Add Add');
    expect(await check(`${more} intended: { notANumber: ['Added'] },`)).toMatchObject(CLEAN);
  });

  test('is not a new undefined, a deleted number, or a NaN of setup’s that is moved', async () => {
    const setup =
      'setup: () => ({ n: 0, gone: 1, deck: [{ cost: NaN }], hand: [] }), intended: { notANumber: ["setup"] },';
    const body = 'state.note = undefined; delete state.gone; if (state.deck[0]) state.hand.push(state.deck.pop());';
    expect(await check(setup + applying(body))).toMatchObject(CLEAN);
  });

  test.each([
    'state.row.reverse();',
    'state.row.sort(); state.row.unshift(state.row.pop());',
    'state.row = state.row.toReversed();',
    'state.row = [undefined, ...state.row];',
    'state.units = state.units.filter((unit) => !unit.aim).map((unit) => ({ ...unit }));',
    '[state.left, state.right] = [state.right, state.left];',
    'if (state.n === 1) [state.row[1], state.row[0]] = [state.row[0], undefined];',
    'state.odds.reverse();',
    'state.odds.unshift(state.odds.pop());',
  ])('is not a move: %s', async (body) => {
    const setup = `setup: () => ({ n: 0, row: [1, 2, undefined], units: [{ aim: 7 }, { aim: undefined }], left: 5, right: undefined, odds: [1, NaN] }),
      intended: { notANumber: ['setup'] },`;
    expect(await check(setup + applying(body))).toMatchObject(CLEAN);
  });

  test.each([
    ['state.row.reverse(); state.row[1] = effect.typo;', 'row['],
    ['state.aim = 3; state.gold = effect.typo;', 'gold from 1 into undefined'],
    ['state.units = state.units.map((unit, i) => (i ? unit : { hp: effect.typo }));', 'units[0].hp from 5'],
  ])('is found beside a move: %s', async (body, message) => {
    const setup =
      'setup: () => ({ n: 0, gold: 1, aim: undefined, row: [1, 2, undefined], units: [{ hp: 5 }, { hp: 5 }] }),';
    expect((await check(setup + applying(body))).faults).toMatchObject([
      { step: 1, message: expect.stringContaining(message) },
    ]);
  });

  test('is found in an object that its step makes and then moves', async () => {
    const more = `setup: () => ({ deck: [], hand: [] }), rules: { Add: () => ({ effects: [{ type: 'Made' }, { type: 'Drawn' }] }) },
      apply: { Made: (state, { cost }) => { state.deck.push({ cost: cost * 2 }); }, Drawn: (state) => { state.hand.push(state.deck.pop()); } },`;
    expect((await check(more)).faults.map(summary)).toEqual(['NOT_A_NUMBER Made: Add']);
  });

  test('is found in what setup makes, with the faults beyond it', async () => {
    const more = 'setup: (_, options = {}) => ({ n: 0, hero: { hp: 10 * options.level } }),';
    expect(await onlyFault(counter(more))).toBe('NOT_A_NUMBER counter: ');
    expect((await check(`${more} invariants: { small: ({ n }) => n < 2 },`)).faults).toMatchObject([
      { code: 'INVARIANT', step: 2 },
      { message: expect.stringContaining('setup wrote NaN to hero.hp'), step: 0, file: 'game.ts', line: 8 },
    ]);
  });

  test('is found in what migrate adds to a save, and not in what the save had', async () => {
    const game = (added: string) => counter(`version: 2,\nmigrate: (state) => ({ ...state, mana: ${added} }),`);
    const { write, check, run } = project(game('state.magic * 2'));
    write(
      createEngine({ name: 'counter', setup: () => ({ n: 0, odds: NaN }), rules: {}, apply: {} }).save(),
      'old.json',
    );
    const { faults } = await check(...FEW, '--from', 'old.json');
    expect(faults).toMatchObject([{ message: expect.stringContaining('migrate wrote NaN to mana'), line: 9 }]);
    expect((await run('test', faults[0].scenario)).code).toBe(1);
    write(game('0'));
    expect(await check(...FEW, '--from', 'old.json')).toMatchObject(CLEAN);
    expect((await run('test', faults[0].scenario)).code).toBe(0);
  });
});

describe.concurrent('the call of the clock or of chance', () => {
  test('is the one that matters, at its own line', async () => {
    const top = `const log = () => void Math.random();\nconst time = () => void Date.now();\nconst roll = () => Math.random();`;
    const { faults } = await check(adding('(time(), roll()) + (log() ?? 0)'), top);
    expect(faults).toMatchObject([
      { file: 'game.ts', line: 3, message: expect.stringMatching(/call of Math\.random at game\.ts:3\.$/) },
    ]);
  });

  test('is named inside a library', async () => {
    const { cwd, write, check } = project(
      counter(adding('bonus()'), `import { today } from 'calendar';\nconst bonus = () => today();`),
    );
    mkdirSync(join(cwd, 'node_modules/calendar'), { recursive: true });
    write('\nexport const today = () => new Date().getUTCDay();', 'node_modules/calendar/index.js');
    const { faults } = await check(...FEW);
    expect(faults[0].message).toContain('new Date() at node_modules/calendar/index.js:2, reached from game.ts:2');
  });

  test.each(['instant().toString()', 'plainDateISO().toString()'])('may be Temporal.Now.%s', async (call) => {
    const { cwd, write } = project(counter(applying(`state.at = Temporal.Now.${call};`)));
    // Older versions of Node have it only behind a flag.
    const preload = `import v8 from 'node:v8'; import vm from 'node:vm';
      if (!globalThis.Temporal) { v8.setFlagsFromString('--harmony-temporal'); globalThis.Temporal = vm.runInNewContext('globalThis.Temporal'); }`;
    write(preload, 'temporal.mjs');
    const env = { NODE_OPTIONS: `--import ${pathToFileURL(join(cwd, 'temporal.mjs'))}` };
    const { faults } = JSON.parse((await vera(['check', 'game.ts', '--json', ...FEW], { cwd, env })).stdout);
    expect(faults).toMatchObject([
      { code: 'IMPURE_APPLY', message: expect.stringContaining(`Temporal.Now.${call.split('(')[0]} at`) },
    ]);
  });
});

describe.concurrent('no false alarm', () => {
  test.each([
    [
      'a memo cache in apply',
      'if (!memo.has(state.n % 5)) memo.set(state.n % 5, (state.n % 5) ** 2); state.m = memo.get(state.n % 5);',
    ],
    ['a scratch object in apply', 'scratch.x = state.n; scratch.y = 2; state.m = scratch.x * scratch.y;'],
  ])('for %s', async (_, body) => {
    expect(
      await check(applying(body), 'const memo = new Map(); const scratch = { x: 0, y: 0 };', '--search', '0.01'),
    ).toMatchObject(CLEAN);
  });

  test.each(['0', '1', '2'])('beside a stale "on" list, with seed %s', async (seed) => {
    const more = `setup: () => ({ n: 0, seen: 0 }),
      derives: { total: { run: (state) => state.n, on: ['Taken'] } },
      rules: {
        Add: () => ({ effects: [{ type: 'Added', by: 1 }] }),
        Take: () => ({ effects: [{ type: 'Taken' }] }),
        Look: (_, { derived }) => ({ effects: [{ type: 'Seen', n: derived.total }] }),
        Both: (_, { derived }) => ({ effects: [{ type: 'Added', by: 1 + (derived.total % 2) }, { type: 'Taken' }] }),
      },
      reactions: { Added: { notice: (_, { state, derived }) => (state.n % 4 ? [] : [{ type: 'Seen', n: derived.total }]) } },
      apply: { Added: (state, { by }) => { state.n += by; }, Taken: (state) => { state.n--; }, Seen: (state, { n }) => { state.seen = n; } },
      moves: () => ['Add', 'Take', 'Look', 'Both'].map((type) => ({ type })),`;
    const { faults } = await check(more, '', '--runs', '16', '--search', '0.02', '--seed', seed);
    expect(faults.map(({ code }) => code)).toEqual(['STALE_DERIVE']);
  });
});

describe.concurrent('a fault’s own command explains it', () => {
  test.each([
    ['INVARIANT', 'invariants: { small: ({ n }) => n < 2 },', 'why', /n.*1.*2[^]*Added/],
    ['NOT_A_NUMBER', adding('state.bonus'), 'why', /NaN/],
    ['NOT_A_NUMBER', 'setup: () => ({ n: 0, hero: { hp: NaN } }),', 'state', /hp: NaN/],
    ['GAME_THREW', adding('state.bonus.amount'), 'ask', /state\.bonus\.amount/],
    ['GAME_THREW', 'label: (_, { state }) => state.names.first,', 'ask', /TypeError/],
    ['STUCK', `rules: { Add: () => ({ rejected: 'never' }) },`, 'ask', /Add/],
    ['NONDETERMINISM', adding('Date.now()'), 'show', /NONDETERMINISM.*Date\.now at game\.ts:\d/],
    ['NONDETERMINISM', 'setup: () => ({ n: Math.random() }),', 'show', /NONDETERMINISM.*Math\.random/],
    ['RESUME', adding('times.set(state, (times.get(state) ?? 0) + 1).get(state)'), 'show', /RESUME.*after a save/],
    ['GAME_THREW', 'setup: () => null.n,', 'run', /TypeError/],
  ])('%s: %s', async (code, more, subcommand, text) => {
    const { check, run } = project(counter(more, 'const times = new WeakMap();'));
    const { faults } = await check(...FEW);
    const [, ...args] = faults[0].explain.split(' ');
    expect([faults[0].code, args[0]]).toEqual([code, subcommand]);
    const { stdout, stderr } = await run(...args);
    expect(stdout + stderr).toMatch(text);
  });
});

describe.concurrent('the report', () => {
  const reactions = (
    more: string,
  ) => `rules: { Add: () => ({ effects: [{ type: 'Added', by: 1 }, { type: 'P.Discard' }] }) },
    apply: { Added: (state) => { state.n++; }, 'P.Discard': (state) => { state.n++; }, 'P.Block': (state) => { state.n++; } },
    reactions: { ${more} },`;
  const scholar = `const scholar = ({ by, type }) => (by ? [{ type: 'P.Block' }] : []);`;

  test('audits a reaction under each trigger', async () => {
    const more = reactions(`Added: { scholar }, 'P.Discard': { scholar }`);
    expect((await check(more, scholar)).unwired).toMatchObject([
      { name: 'scholar', gap: 'silent', triggers: ['P.Discard'] },
    ]);
    for (const name of ['scholar', 'scholar under P.Discard'])
      expect(await check(`${more} intended: { silent: ['${name}'] },`, scholar)).toMatchObject({ code: 0 });
    expect(await check(`${more} intended: { silent: ['scholar under Added'] },`, scholar)).toMatchObject({ code: 1 });
  });

  test('takes a whole domain for one trigger', async () => {
    expect(
      await check(reactions(`'P.*': { guard: ({ type }) => (type === 'P.Discard' ? [{ type: 'P.Block' }] : []) }`)),
    ).toMatchObject({ code: 0 });
  });

  test('leaves no trace that `vera test` takes for a lost golden', async () => {
    const { check, run } = project(counter('invariants: { small: ({ n }) => n < 2 },'));
    await check(...FEW, '--out', 'found');
    expect(await run('test')).toMatchObject({ code: 1, stderr: '' });
  });

  test('tallies outcomes', async () => {
    const more = `setup: (rng) => ({ n: 0, side: rng.pick(['a', 'b']) }), outcome: ({ n, side }) => (n === 3 ? { winner: side } : undefined),
      moves: ({ state }) => (state.n < 3 ? [{ type: 'Add' }] : []),`;
    const { outcomes } = await check(more, '', '--runs', '30');
    expect(outcomes.map(({ outcome }) => outcome.winner).sort()).toEqual(['a', 'b']);
    expect(outcomes[0].games + outcomes[1].games).toBe(30);
    const { stdout } = await project(counter(more)).run('check', 'game.ts', '--runs', '5', '--steps', '2');
    expect(stdout).toMatch(/Outcomes of 5 random games:\n +5 {2}still open/);
  });

  test('lists the lines that no play reached, and passes', async () => {
    const top = `function bonus(n) {\n  if (n < 0) {\n    const twice = 2 * n;\n    return twice;\n  }\n  return 1;\n}`;
    const { check, run } = project(counter('', top).replace('by: 1', 'by: bonus(1)'));
    expect(await check(...FEW)).toMatchObject({ code: 0, unreached: [{ file: 'game.ts', line: 3, endLine: 4 }] });
    expect((await run('check', 'game.ts', ...FEW)).stdout).toContain('Code that no play reached:\n  game.ts:3-4');
  });

  test('says so where a step was slow only once', async () => {
    const top = `import { existsSync, writeFileSync } from 'node:fs';
      const flag = import.meta.dirname + '/hung';
      function once() { if (!existsSync(flag)) { writeFileSync(flag, ''); for (;;); } return 1; }`;
    expect(await check(adding('once()'), top, '--timeout', '2')).toMatchObject({
      ...CLEAN,
      cutShort: [expect.stringContaining('command Add')],
    });
  });

  test('shrinks a fault only to moves that are on offer', async () => {
    const more = `rules: { Go: ({ to }) => ({ effects: [{ type: 'Added', by: to }] }) }, apply: { Added: (state, { by }) => { state.n = by; } },
      moves: ({ state }) => [{ type: 'Go', to: state.n + 1 }], invariants: { near: ({ n }) => n < 3 },`;
    expect((await check(more)).faults.map(summary)).toEqual(['INVARIANT near: Go Go Go']);
  });
});
