import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { inspect } from 'node:util';
import { describe, expect, test, vi } from 'vitest';
import { clone, createEngine } from 'vera-kit';
import { dump, Vec2 } from '../record/programs.ts';
import { chainText, checkedEngine, doing, failureOf, gameWith } from './games.ts';

const world = () => ({
  player: { hp: 5, at: new Vec2(1, 2) },
  enemies: [3, 1, 2].map((id) => ({ id })),
  prices: new Map([['iron bar', { cost: 2 }]]),
  seen: new Set(['a']),
  tiles: new Uint8Array([1, 2, 3]),
  began: new Date(0),
});
const classes = { Vec2 };
const READ = { type: 'Read' };

describe('purity', () => {
  test.each([
    [(s) => s.player.hp--, 'player.hp'],
    [(s) => delete s.player.hp, 'player.hp'],
    [(s) => (s.player.at.x = 1), 'player.at.x'],
    [(s) => s.enemies.sort(), 'enemies'],
    [(s) => s.enemies.push(1), 'enemies[3]'],
    [(s) => (s.enemies.find(({ id }) => id === 1).id = 9), 'enemies[1].id'],
    [(s) => ([...s.enemies][2].id = 9), 'enemies[2].id'],
    [(s) => (s.enemies.toSorted(() => 0)[0].id = 9), 'enemies[0].id'],
    [(s) => (s.enemies.slice(-2)[1].id = 9), 'enemies[2].id'],
    [(s) => (Object.values(s.player)[1].y = 9), 'player.at.y'],
    [(s) => (Object.getOwnPropertyDescriptor(s, 'player').value.hp = 9), 'player.hp'],
    [(s) => s.prices.forEach((price) => price.cost++), 'prices["iron bar"].cost'],
    [(s) => s.prices.clear(), 'prices'],
    [(s) => s.seen.add('b'), 'seen.b'],
    [(s) => (s.tiles[1] = 0), 'tiles[1]'],
    [(s) => s.tiles.fill(0), 'tiles'],
    [(s) => (s.tiles.subarray(1)[0] = 0), 'tiles[0]'],
    [(s) => s.began.setTime(5), 'began'],
  ])('%s is refused in a rule and outside', (write, path) => {
    const engine = checkedEngine(world(), { classes, read: ({ state }) => write(state) });
    for (const run of [() => engine.dispatch(READ), () => write(engine.state)]) {
      const error = failureOf(run);
      expect([error.code, error.detail.split(' was written')[0]]).toEqual(['IMPURE', path]);
    }
    expect(dump(engine.state)).toBe(dump(world()));
  });

  test('so is a write by a derive, or into a derived value, a command or a trigger', () => {
    const derives = { list: { run: () => [{ n: 1 }] }, sorted: { run: (state) => state.log.sort() } };
    const attempt = (read, parts) =>
      failureOf(() => checkedEngine({ log: [] }, { derives, read, ...parts }).dispatch(READ));
    expect(chainText(attempt(({ derived }) => derived.sorted))).toBe('command Read, rule Read, derive sorted');
    expect(attempt(({ derived }) => derived.list[0].n++).detail).toMatch(/^derived.list\[0].n was written/);
    expect(attempt((_, command) => (command.x = 1)).detail).toMatch(/^command.x was written/);
    const engine = checkedEngine({}, { reactions: { Write: { meddle: (effect) => ((effect.x = 1), []) } } });
    expect(failureOf(() => engine.dispatch(doing('Write'))).detail).toMatch(/^effect.x was written/);
  });

  test('catching the refusal does not hide it', () => {
    const read = ({ state }) => expect(() => state.n++).toThrow();
    expect(failureOf(() => checkedEngine({ n: 0 }, { read }).dispatch(READ)).code).toBe('IMPURE');
  });
});

describe('ordinary code', () => {
  test.each([
    (s) => ({ ...s.player, enemies: [...s.enemies].sort((a, b) => a.id - b.id) }),
    (s) => [s.enemies.indexOf(s.enemies[1]), s.enemies.includes(s.enemies.at(-1)), s.enemies[0] === s.enemies[0]],
    (s) => [s.enemies.filter(({ id }) => id > 1), s.enemies.find(() => false), s.enemies.findLast(({ id }) => id > 2)],
    (s) => [s.enemies.reduce((sum, { id }) => sum + id, 0), s.enemies.concat(s.enemies).length, [s.enemies].flat()],
    (s) => [[...s.enemies.entries()], [...s.enemies.keys()], s.enemies.flatMap((enemy) => [enemy.id])],
    (s) => [
      new Map(s.prices),
      [...s.prices.keys()],
      s.prices.size,
      s.prices.has('x'),
      new Set(s.seen),
      s.seen.has('a'),
    ],
    (s) => [s.prices instanceof Map, Array.isArray(s.enemies), s.player.at instanceof Vec2, s.player.at.sum],
    (s) => [
      Uint8Array.from(s.tiles),
      new Uint8Array(s.tiles),
      s.tiles.map((tile) => tile * 2),
      s.tiles.subarray(1),
      s.tiles.length,
    ],
    (s) => [s.began.toISOString(), +s.began, `${s.began}`, new Date(s.began), s.began < new Date(1)],
    (s) => [JSON.stringify(s), Object.entries(s.player), 'hp' in s.player, Object.prototype.toString.call(s.prices)],
    (s) => [s.enemies.slice(), s.enemies.slice(-2, 9), s.enemies.join(), s.enemies.map(({ id }) => id).join('')],
    (s) => [inspect(s), clone(s)],
  ])('%s gives what it gives unguarded', (read) => {
    expect(dump(read(checkedEngine(world(), { classes }).state))).toBe(dump(read(world())));
  });

  test('a subarray from outside an edit follows the state, and is refused a write inside one', () => {
    const engine = checkedEngine({ tiles: new Uint8Array([1, 2, 3]) });
    const row = engine.state.tiles.subarray(1);
    for (const write of [() => (row[0] = 9), () => row.fill(9), () => (row.subarray(1)[0] = 9)]) {
      expect(failureOf(() => engine.edit('paint', write))).toMatchObject({
        code: 'IMPURE',
        detail: expect.stringContaining('Call subarray() inside'),
      });
    }
    engine.edit('paint', ({ tiles }) => void (tiles.subarray(1)[0] = 7));
    expect([[...engine.state.tiles], [...row]]).toEqual([
      [1, 7, 3],
      [7, 3],
    ]);
  });

  test('a frozen derived value can be read', () => {
    const WALL = Object.freeze({ look: Object.freeze(['#']) });
    const { derived } = checkedEngine({}, { derives: { wall: { run: () => WALL } } });
    expect([{ ...derived.wall }.look[0], Object.keys(derived.wall.look)]).toEqual(['#', ['0']]);
  });

  test('structuredClone points to clone', () => {
    const engine = checkedEngine({}, { read: ({ state }) => structuredClone(state) });
    expect(failureOf(() => engine.dispatch(READ)).message).toContain("Use clone from 'vera-kit'");
  });
});

describe('one object at many paths', () => {
  const map = () => ({ map: Array(3).fill({ kind: 'floor' }) });

  test('a write into it is refused, naming two paths', () => {
    const engine = checkedEngine(map(), { write: (state) => (state.map[2].kind = 'wall') });
    expect(failureOf(() => engine.dispatch(doing('Write'))).detail).toContain('both map[2] and map[0]');
  });

  test('it can be replaced, and written once it stands alone', () => {
    const engine = checkedEngine(map());
    engine.edit('replace', (state) => (state.map[0] = state.map[2] = { kind: 'wall' }));
    engine.edit('write', (state) => (state.map[1].kind = 'door'));
    expect(engine.state.map.map(({ kind }) => kind)).toEqual(['wall', 'door', 'wall']);
    expect(failureOf(() => engine.edit('write', (state) => (state.map[0].kind = 'x'))).code).toBe('IMPURE');
  });

  test('passing through two paths within one effect is fine', () => {
    const engine = checkedEngine({ hand: [{ tapped: false }], board: [] });
    engine.edit('play', ({ hand, board }) => (board.push(hand[0]), (board[0].tapped = true), hand.pop()));
    engine.edit('untap', ({ board }) => (board[0].tapped = 0));
    expect(clone(engine.state)).toEqual({ hand: [], board: [{ tapped: 0 }] });
  });
});

describe('values', () => {
  class Unlisted {
    n = 1;
  }
  class Secretive {
    #n = 1;
    get n() {
      return this.#n;
    }
  }
  const cyclic = () => ((self) => Object.assign(self, { self }))({});

  test.each([
    [() => () => {}, 'box.item is a function'],
    [() => Symbol(), 'box.item is a symbol'],
    [() => [new Unlisted()], 'box.item[0] is an instance of Unlisted, which is not listed'],
    [() => new Secretive(), '#private'],
    [() => /x/, 'RegExp, which is built in'],
    [() => Object.defineProperty({}, 'hp', { get: () => 1, enumerable: true }), 'box.item.hp is a getter'],
    [cyclic, 'box.item.self is an object that contains itself'],
    [(state) => state, 'box.item is an object that contains itself'],
    [() => JSON.parse('['.repeat(1100) + ']'.repeat(1100)), 'nested over 1000 levels'],
  ])('%s is BAD_VALUE in setup and in apply', (make, message) => {
    const write = (state) => ((state.box.item = make(state)), state);
    const engine = checkedEngine({ box: {} }, { write, classes: { Secretive } });
    const setup = () => createEngine(gameWith({ setup: () => write({ box: {} }), classes: { Secretive } }));
    for (const run of [() => engine.dispatch(doing('Write')), setup]) {
      const error = failureOf(run);
      expect([error.code, error.message]).toEqual(['BAD_VALUE', expect.stringContaining(message)]);
    }
    expect(clone(engine.state)).toEqual({ box: {} });
  });

  test('an index of -1 is refused', () => {
    const engine = checkedEngine({ list: [] }, { write: ({ list }) => (list[list.indexOf(1)] = 2) });
    expect(failureOf(() => engine.dispatch(doing('Write'))).code).toBe('BAD_VALUE');
  });

  test.each(['indexOf', 'includes', 'has'])('%s on a payload object is refused', (method) => {
    const search = (state, { item }) => (method === 'has' ? state.set : state.list)[method](item);
    const engine = checkedEngine(
      { list: [{}], set: new Set() },
      { write: search, read: ({ state }, command) => search(state, command) },
    );
    for (const command of [doing({ type: 'Write', item: {} }), { type: 'Read', item: {} }]) {
      expect(failureOf(() => engine.dispatch(command)).detail).toContain('Compare by id');
    }
  });
});

describe('derives and invariants', () => {
  test('an `on` list that lets a derive go stale is caught, with the path and the effect', () => {
    const derives = { double: { run: (state) => state.n * 2, on: ['Log'] } };
    const engine = checkedEngine({ n: 0, log: [] }, { derives, read: ({ derived }) => derived.double });
    engine.dispatch(READ);
    const error = failureOf(() => engine.dispatch(doing('Add')));
    expect([error.code, error.detail]).toEqual(['STALE_DERIVE', expect.stringContaining('reads n, which Add changed')]);
    engine.dispatch(READ);
    engine.dispatch(doing('Add', { type: 'Log', text: 'counts as a change' }));
    expect(engine.derived.double).toBe(2);
  });

  test('it is caught when the derive hands out parts of the state', () => {
    const derives = { weak: { run: (state) => state.enemies.filter(({ hp }) => hp < 2), on: [] } };
    const engine = checkedEngine({ enemies: [{ hp: 2 }] }, { derives, write: (state) => state.enemies[0].hp-- });
    expect(engine.derived.weak.length).toBe(0);
    expect(failureOf(() => engine.dispatch(doing('Write'))).detail).toContain('enemies[0].hp');
  });

  test('a broken invariant names the effect that broke it last, and undoes the dispatch', () => {
    const add = (by) => ({ type: 'Add', by });
    const reactions = { Log: { overdo: () => [add(9), { type: 'Write' }] } };
    const engine = checkedEngine({ n: 0, log: [] }, { invariants: { small: ({ n }) => n < 5 }, reactions });
    engine.dispatch(doing(add(9), add(-9)));
    const error = failureOf(() => engine.dispatch(doing(add(9), add(-9), 'Log')));
    expect(error.code).toBe('INVARIANT');
    expect(chainText(error)).toBe('command Do, rule Do, effect Log, reaction overdo, effect Add, invariant small');
    expect(clone(engine.state)).toEqual({ n: 0, log: [] });
  });

  test('an invariant runs again only after a write to something that it read', () => {
    const short = vi.fn(({ inner }) => inner.list.length < 2);
    const engine = checkedEngine(
      { inner: { list: [] }, other: { n: 0 } },
      { invariants: { short }, write: (state) => state.other.n++ },
    );
    for (let i = 0; i < 3; i++) engine.dispatch(doing('Write'));
    expect(short).toHaveBeenCalledTimes(1);
    engine.edit('grow', (state) => state.inner.list.push(1, 2));
    expect(failureOf(() => engine.dispatch(doing('Write'))).detail).toContain('before this command');
  });
});

test('what was lent to a call is not kept after it', async () => {
  setFlagsFromString('--expose-gc');
  const made = [];
  const run = () => ({ grid: ((grid) => (made.push(new WeakRef(grid)), grid))([0]) });
  const read = ({ derived }) => expect(derived.paths.grid).toBe(derived.paths.grid);
  const engine = checkedEngine({ n: 0 }, { read, derives: { paths: { run } } });
  for (let i = 0; i < 50; i++) engine.dispatch({ ...doing('Add'), commands: [{ type: 'Read' }] });
  await setImmediate();
  runInNewContext('gc')();
  expect(made).toHaveLength(50);
  expect(made.filter((each) => each.deref()).length).toBeLessThan(10);
  expect(engine.state.n).toBe(50);
});
