// A game that passes checked mode gives the same results unchecked, recorded and resumed.
import { afterEach, describe, expect, test, vi } from 'vitest';
import { clone, createEngine, Trace } from 'vera-kit';
import { record } from 'vera-kit/record';
import { dump } from '../record/programs.ts';
import { checkedEngine, doing, failureOf, gameWith } from './games.ts';

const WRITE = doing('Write');
const KINDS = { wolf: { bite: () => 2 } };

class Pack {
  kind = 'wolf';
  ranks = [2, 1];
  get copied() {
    return [...this.ranks];
  }
  get stats() {
    return KINDS[this.kind];
  }
}

afterEach(() => vi.restoreAllMocks());

describe('the same in every mode', () => {
  const world = () => {
    const [pack, tiles, began] = [new Pack(), new Uint8Array([1, 2, 3]), new Date(1234)];
    return { pack, tiles, began, scores: new Map() };
  };

  test.each([
    [(s) => +new Date(s.began), 1234],
    [
      (s) => (s.began.setTime(+s.began + 1), [+s.began, +new Date(s.began), +structuredClone(s.began)]),
      [1235, 1235, 1235],
    ],
    [(s) => (s.tiles.forEach((tile, i, all) => (all[i] = tile * 2)), [...s.tiles]), [2, 4, 6]],
    [(s) => (s.tiles.forEach((tile, i) => (s.tiles[i + 1] += tile)), [...s.tiles]), [1, 3, 6]],
    [(s) => s.tiles.reduce((sum, tile, i, all) => sum + tile + Number(all === s.tiles), 0), 9],
    [(s) => [s.tiles.valueOf() === s.tiles, s.scores.valueOf() === s.scores], [true, true]],
    [(s) => ((s.tiles[-1] = s.tiles[3] = 9), [...s.tiles]), [1, 2, 3]],
    [(s) => [Object.assign(Object.create(s.pack), { kind: 'cat' }).kind, s.pack.kind], ['cat', 'wolf']],
    [(s) => ((ranks) => [(([first]) => first)(ranks), ...ranks])(s.pack.ranks.values()), [2, 1]],
  ])('%s', (run, expected) => {
    const game = gameWith({ setup: world, classes: { Pack }, apply: { Write: (s) => void (s.result = run(s)) } });
    const from = createEngine(game).save();
    const ends = [{}, { checked: true }, { from }, { from, checked: true }].map((options) => {
      const engine = createEngine(game, options);
      const start = dump(engine.state);
      failureOf(() => engine.dispatch(doing('Write', 'Throw')));
      expect(dump(engine.state)).toBe(start);
      engine.dispatch(WRITE);
      expect(clone(engine.state.result)).toEqual(expected);
      return engine.save();
    });
    expect(new Set(ends).size).toBe(1);
  });

  test('what a getter makes belongs to its caller', () => {
    const { pack } = checkedEngine(world(), { classes: { Pack } }).state;
    expect([pack.copied.sort(), pack.stats === KINDS.wolf]).toEqual([[1, 2], true]);
  });

  test('a Date that a derive or an invariant read is watched', () => {
    const write = (state) => state.began.setTime(9);
    const derives = { time: { run: (state) => +state.began, on: [] } };
    const derived = checkedEngine({ began: new Date(0) }, { write, derives });
    expect(derived.derived.time).toBe(0);
    expect(failureOf(() => derived.dispatch(WRITE)).code).toBe('STALE_DERIVE');
    const held = checkedEngine({ began: new Date(0) }, { write, invariants: { early: ({ began }) => began < 5 } });
    held.dispatch(doing());
    expect(failureOf(() => held.dispatch(WRITE)).code).toBe('INVARIANT');
    expect(held.state.began).toEqual(new Date(0));
  });

  test.each([true, false])('a derive is fresh inside an edit (checked: %s)', (checked) => {
    const engine = createEngine(gameWith({ derives: { double: { run: ({ n }) => n * 2, on: ['Add'] } } }), { checked });
    const seen = [engine.derived.double];
    engine.edit('legacy', (state) => {
      for (state.n = 1; state.n < 3; state.n++) seen.push(engine.derived.double);
    });
    expect([...seen, engine.derived.double]).toEqual([0, 2, 4, 6]);
  });
});

describe('a derive that an unchecked engine would leave stale', () => {
  class Index {
    #first;
    constructor(list) {
      this.#first = list[0].id;
    }
    get first() {
      return this.#first;
    }
  }
  const reverse = (state) => state.list.reverse();
  const loop = (fields) => Object.assign(fields, { self: fields, id: fields.id });

  test.each([
    ['order', ({ list }) => new Set(list.map(({ id }) => id)), reverse],
    ['hidden fields', ({ list }) => new Index(list), reverse],
    ['a cycle', ({ list }) => Object.assign(loop({}), { last: list[1].id }), reverse],
    ['a replaced part of the state', ({ list }) => [list[0]], ({ list }) => (list[0] = { ...list[0] })],
  ])('is caught through %s', (_, run, write) => {
    const engine = checkedEngine({ list: [{ id: 1 }, { id: 2 }] }, { write, derives: { it: { run, on: [] } } });
    expect(engine.derived.it).toBeDefined();
    expect(failureOf(() => engine.dispatch(WRITE)).code).toBe('STALE_DERIVE');
  });

  test('is caught though the game catches the error', () => {
    const read = ({ derived }) => expect(() => derived.n).toThrow();
    const engine = checkedEngine({ n: 0 }, { read, derives: { n: { run: ({ n }) => n, on: [] } } });
    expect(engine.derived.n).toBe(0);
    expect(failureOf(() => engine.dispatch({ ...doing('Add'), commands: [{ type: 'Read' }] })).code).toBe(
      'STALE_DERIVE',
    );
  });
});

describe('a failure leaves the engine usable', () => {
  test('a bad length leaves nothing behind', () => {
    const engine = checkedEngine({ list: [] }, { write: ({ list }) => list.length-- });
    expect(failureOf(() => engine.dispatch(WRITE)).cause).toBeInstanceOf(RangeError);
    expect(Object.keys(engine.state.list)).toEqual([]);
  });

  test.each([true, false])('a thrown value that cannot be read (checked: %s)', (checked) => {
    const Write = () => {
      throw Object.defineProperty({}, 'why', { enumerable: true, get: () => null.why });
    };
    const engine = createEngine(gameWith({ apply: { Write } }), { checked });
    expect(failureOf(() => engine.dispatch(doing('Add', 'Write'))).code).toBe('GAME_THREW');
    engine.dispatch(doing('Add'));
    expect(engine.state.n).toBe(1);
  });

  test('a stack overflow in the middle of a write', () => {
    const start = { cells: Array.from({ length: 20_000 }, () => ({ list: [0] })) };
    const flood = (cells, i) => (cells[i % cells.length].list.unshift(1), flood(cells, i + 1));
    const engine = checkedEngine(start, { write: ({ cells }) => flood(cells, 0) });
    for (let i = 0; i < 2; i++) expect(failureOf(() => engine.dispatch(WRITE)).cause).toBeInstanceOf(RangeError);
    expect(JSON.stringify(engine.state)).toBe(JSON.stringify(start));
  });

  test('a recording whose `write` throws ends, and the dispatch stands', () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    const engine = createEngine(gameWith());
    record(engine, { write: (line) => line.includes('vera-trace') || null.full });
    const other = record(engine);
    for (let i = 0; i < 2; i++) engine.dispatch(doing('Add'));
    expect([engine.state.n, warn.mock.calls.length, other.text().trim().split('\n').length]).toEqual([2, 1, 3]);
  });
});

describe('mistakes that would pass in silence', () => {
  test('a search of a payload for a piece of state', () => {
    const read = ({ state }, { items }) => items.includes(state.item);
    const engine = checkedEngine({ item: {} }, { read });
    expect(failureOf(() => engine.dispatch({ type: 'Read', items: [{}] })).detail).toContain('Compare by id');
  });

  test('a graph in a Set is refused at once', () => {
    const rooms = [{}, {}, {}];
    for (const room of rooms) room.doors = rooms;
    const setup = () => ({ rooms: new Set(rooms) });
    expect(failureOf(() => createEngine(gameWith({ setup }))).detail).toMatch(
      /^rooms\[\*].doors\[0] is an object that/,
    );
  });

  test('a save that was parsed', () => {
    const from = JSON.parse(createEngine(gameWith()).save());
    expect(failureOf(() => createEngine(gameWith(), { from })).code).toBe('INVALID_SAVE');
  });

  test('a clone of what cannot be copied', () => {
    expect(failureOf(() => clone({ on: [() => {}] })).detail).toContain('value.on[0] is a function');
    expect(failureOf(() => clone({ match: /x/ })).detail).toContain('value.match is an instance of RegExp');
    expect(clone(new Pack()).copied).toEqual([2, 1]);
  });
});

describe('the memory behind a typed array', () => {
  const start = () => ({ tiles: new Uint8Array([1, 2, 3]) });

  test.each([(s) => s.tiles.subarray(1), (s) => s.tiles.subarray(), (s) => new Int8Array(s.tiles.buffer)])(
    'cannot be stored a second time: %s',
    (view) => {
      const engine = checkedEngine(start(), { write: (s) => void (s.part = [view(s)]) });
      expect(failureOf(() => engine.dispatch(WRITE))).toMatchObject({
        code: 'BAD_VALUE',
        detail: expect.stringContaining('part[0] is a view'),
      });
      expect(clone(engine.state)).toEqual(start());
    },
  );

  test('can be read by a rule, and not written', () => {
    const read = ({ state }, { byte }) => new DataView(state.tiles.buffer).setUint8(1, byte);
    const engine = checkedEngine(start(), { read, write: (s) => s.tiles[1]++ });
    engine.dispatch({ type: 'Read', byte: 2 });
    engine.dispatch(WRITE);
    expect(failureOf(() => engine.dispatch({ type: 'Read', byte: 9 }))).toMatchObject({
      code: 'IMPURE',
      detail: expect.stringContaining('tiles[1] was written'),
    });
    expect([...engine.state.tiles]).toEqual([1, 3, 3]);
  });

  test('is put back when a rule writes to it and then throws', () => {
    const engine = checkedEngine(start(), {
      read: ({ state }) => (new Uint8Array(state.tiles.buffer).fill(9), null.x),
    });
    expect(failureOf(() => engine.dispatch({ type: 'Read' })).code).toBe('GAME_THREW');
    expect([...engine.state.tiles]).toEqual([1, 2, 3]);
  });

  test('is no bar to an edit where the array stands at two paths', () => {
    const engine = checkedEngine({ rows: Array(2).fill(new Uint8Array(1)), n: 0 });
    expect(engine.state.rows[0].buffer.byteLength).toBe(1);
    engine.edit('count', (state) => state.n++);
    expect(engine.state.n).toBe(1);
  });

  test('is read as it stands, in an edit and after a failure', () => {
    const byte = ({ tiles }) => new Uint8Array(tiles.buffer)[0];
    const parts = { derives: { byte: { run: byte } }, invariants: { low: (s) => byte(s) < 4 } };
    const engine = checkedEngine(start(), { write: (s) => s.tiles[0]++, ...parts });
    engine.edit('legacy', (s) => [1, 2].forEach(() => (s.tiles[0] = engine.derived.byte + 1)));
    expect(failureOf(() => engine.dispatch(WRITE)).detail).toBe('The invariant low was broken by Write.');
    engine.dispatch(doing());
    expect(engine.derived.byte).toBe(3);
  });
});

test('an option that does not exist is refused', () => {
  expect(() => createEngine(gameWith(), { sead: 1 })).toThrow('There is no option "sead". Did you mean "seed"?');
  expect(() => createEngine(gameWith(), 42)).toThrow(
    'There is no option 42. Give { seed, options, trace, checked, from }.',
  );
  expect(() => new Trace(true)).toThrow('Give { enabled }');
});
