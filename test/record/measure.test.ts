import { describe, expect, test } from 'vitest';
import { createEngine } from 'vera-kit';
import { captureReads } from '../../src/record/reads.ts';
import { watchEngine } from '../../src/record/watch.ts';
import { formatValue } from '../../src/values/format.ts';
import { formatPath } from '../../src/values/path.ts';
import { checkedEngine, doing, failureOf, gameWith } from '../core/games.ts';

const world = () => ({
  player: { hp: 5, xp: 0 },
  enemies: Array.from({ length: 1000 }, (_, n) => ({ n, hp: 3 })),
  log: ['a', 'b', 'c', 'd', 'e'],
  grid: [0, 0, 1, 1, 0, 0],
  prices: new Map([
    [7, 1],
    [8, 2],
  ]),
  seen: new Set(['a']),
  tiles: new Uint8Array(100),
});

function watched(parts, checked) {
  const engine = createEngine(gameWith(parts), { checked });
  const steps = [];
  const watch = watchEngine(engine, (step) => steps.push(step));
  return { engine, steps, watch };
}

const show = (change) =>
  [
    change.op,
    formatPath(change.path),
    ...['before', 'after'].filter((side) => side in change).map((side) => formatValue(change[side])),
  ].join(' ');

describe.each([true, false])('checked: %s', (checked) => {
  test.each([
    [(s) => s.enemies.shift(), ['remove enemies[0] { n: 0, hp: 3 }']],
    [(s) => s.enemies.splice(0, 1), ['remove enemies[0] { n: 0, hp: 3 }']],
    [(s) => (s.enemies = s.enemies.filter(({ n }) => n !== 0)), ['remove enemies[0] { n: 0, hp: 3 }']],
    [
      (s) => (s.enemies = s.enemies.filter(({ n }) => n !== 1 && n !== 900)),
      ['remove enemies[1] { n: 1, hp: 3 }', 'remove enemies[899] { n: 900, hp: 3 }'],
    ],
    [(s) => Array.prototype.shift.call(s.enemies), ['remove enemies[0] { n: 0, hp: 3 }']],
    [(s) => ((s.enemies[4].hp = 0), s.enemies.splice(4, 1)), ['remove enemies[4] { n: 4, hp: 3 }']],
    [(s) => (s.enemies = s.enemies.map((e) => (e.n === 9 ? { ...e, hp: 1 } : e))), ['set enemies[9].hp 3 1']],
    [(s) => (s.player = { ...s.player, xp: 2 }), ['set player.xp 0 2']],
    [(s) => ((s.player.hp += 9), (s.player.hp = Math.min(s.player.hp, 5))), []],
    [(s) => ((s.player = { ...s.player }), (s.grid = [...s.grid]), s.seen.add('a'), s.tiles.fill(0)), []],
    [(s) => (s.log.push('f'), s.log.shift()), ['remove log[0] "a"', 'insert log[4] "f"']],
    [(s) => (s.grid = [0, 1, 1, 0, 0, 0]), ['set grid[1] 0 1', 'set grid[3] 1 0']],
    [(s) => (s.prices.delete(7), s.prices.set(8, 3)), ['remove prices[7] 1', 'set prices[8] 2 3']],
    [(s) => s.seen.add('iron bar'), ['insert seen["iron bar"] "iron bar"']],
    [(s) => s.tiles.fill(257, 98), ['set tiles[98] 0 1', 'set tiles[99] 0 1']],
    [(s) => (s.player.xp = -0), ['set player.xp 0 -0']],
  ])('%s gives the fewest changes', (write, expected) => {
    const { engine, steps } = watched({ setup: world, apply: { Write: write } }, checked);
    engine.dispatch(doing('Write'));
    expect(steps[0].effects[0].changes.map(show)).toEqual(expected);
  });

  test('a step holds its calls, rolls, cues, edits and failure', () => {
    const rules = { No: (_, __, rng) => ({ rejected: `rolled ${rng.int(4, 4)}` }) };
    const { engine, steps, watch } = watched({ rules, reactions: { Add: { quiet: () => [] } } }, checked);
    const command = { ...doing('Add'), commands: [{ type: 'No' }], presentation: ['hi'] };
    engine.dispatch(command);
    engine.edit('cheat', (state) => (state.n = 7));
    failureOf(() => engine.dispatch(doing('Add', 'Throw')));
    watch.stop();
    engine.dispatch(doing('Add'));

    const set = (before, after) => [{ op: 'set', path: ['n'], before, after }];
    expect(steps).toHaveLength(3);
    expect(steps[0]).toEqual({
      turn: 0,
      rng: 0,
      command,
      calls: [
        { kind: 'rule', name: 'Do', presentation: ['hi'] },
        { kind: 'reaction', name: 'quiet', trigger: 0 },
        {
          kind: 'rule',
          name: 'No',
          command: { type: 'No' },
          parent: 0,
          rejected: 'rolled 4',
          rolls: [{ method: 'int', args: [4, 4], result: 4 }],
        },
      ],
      effects: [{ effect: { type: 'Add' }, call: 0, changes: set(0, 1) }],
    });
    expect(steps[1].edit).toEqual({ label: 'cheat', changes: set(1, 7) });
    expect(steps[2].effects[0].changes).toEqual(set(7, 8));
    expect(steps[2].error).toMatchObject({ code: 'GAME_THREW', message: 'Error: boom', effect: 1 });
  });
});

test('a call’s reads are its own, and a derive’s are not among them', () => {
  const Look = (_, { state, derived }) => {
    const found = state.enemies.find(({ n }) => n === 1);
    return { effects: [], presentation: [found.hp, found.hp, derived.stats.total, state.prices.get(8)] };
  };
  const derives = { stats: { run: (state) => ({ total: state.player.hp }) } };
  const { engine, steps } = watched({ setup: world, rules: { Look }, derives }, true);
  captureReads(engine);
  engine.dispatch({ type: 'Look' });
  expect(steps[0].calls[0].reads.map(({ from, path, value }) => `${from} ${formatPath(path)} ${value}`)).toEqual([
    'state enemies.length 1000',
    'state enemies[0].n 0',
    'state enemies[1].n 1',
    'state enemies[1].hp 3',
    'derived stats.total 5',
    'state prices[8] 2',
  ]);
});

test('a list that was searched is one read, with no value', () => {
  const engine = checkedEngine({ ids: [4, 5] }, { read: ({ state }) => state.ids.includes(5) });
  const steps = [];
  watchEngine(engine, (step) => steps.push(step));
  captureReads(engine);
  engine.dispatch({ type: 'Read' });
  expect(steps[0].calls[0].reads).toStrictEqual([{ from: 'state', path: ['ids'], whole: true }]);
});
