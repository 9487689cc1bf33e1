// Every way that a value can hold more than a copy would, at every door: it is kept, or refused with its path.
import _ from 'lodash';
import { describe, expect, test } from 'vitest';
import { clone, createEngine } from 'vera-kit';
import { Vec2 } from '../record/programs.ts';
import { doing, failureOf, gameWith } from './games.ts';

class Secretive {
  #n = 1;
  static peek(other) {
    return other.#n;
  }
}
class Stack extends Array {}
class Badge {
  color = '#fff';
  link = 'a.#b';
}

const classes = { Vec2, Secretive, Stack, Badge };
const hide = (value, key) => Object.defineProperty(value, key, { value: 1 });
const long = () => Array.from({ length: 100 }, (_, i) => i);

const refused = {
  'a getter': [
    () => ({
      get dead() {
        return false;
      },
    }),
    'it.dead is a getter',
  ],
  'a setter': [() => ({ set hp(_) {} }), 'it.hp is a getter'],
  'a getter on an instance': [() => Object.defineProperty(new Vec2(1, 2), 'x', { get: () => 1 }), 'it.x is a getter'],
  'a getter in a list': [() => Object.defineProperty([1], 0, { get: () => 1 }), 'it[0] is a getter'],
  'a hidden field': [() => hide({}, 'id'), 'it.id is'],
  'a symbol key': [() => ({ [Symbol('tag')]: 1 }), 'it[Symbol(tag)] is'],
  'a field on a list': [() => Object.assign([1], { total: 1 }), 'it.total is'],
  'a field on a long list': [() => Object.assign(long(), { total: 1 }), 'it.total is'],
  'a field on a long list with a hole': [
    () => ((list) => (delete list[3], list))(Object.assign(long(), { total: 1 })),
    'it.total is',
  ],
  'a hidden field on a list': [() => hide([1], 'total'), 'it.total is'],
  'a match': [() => /a/.exec('a'), 'it.index is'],
  'a field on a Map': [() => Object.assign(new Map(), { gold: 1 }), 'it.gold is'],
  'a field on a Set': [() => Object.assign(new Set(), { gold: 1 }), 'it.gold is'],
  'a field on a Date': [() => Object.assign(new Date(0), { zone: 1 }), 'it.zone is'],
  'a field on a typed array': [() => Object.assign(new Uint8Array(100), { width: 10 }), 'it.width is'],
  'shared memory': [() => new Uint8Array(new SharedArrayBuffer(1)), 'it is a view of memory'],
  'memory that can be resized': [
    () => new Uint8Array(new ArrayBuffer(1, { maxByteLength: 2 })),
    'it is a view of memory',
  ],
  'the memory of another field': [
    () => ((bytes) => ({ bytes, all: bytes.buffer }))(new Uint8Array(1)),
    'it.all is an instance of ArrayBuffer',
  ],
  'a private field': [() => new Secretive(), 'it is an instance of Secretive, which has #private'],
  'a subclass of Array': [() => new Stack(), 'it is an instance of Stack, which is built in'],
  'inherited fields': [() => Object.create({ hp: 1 }), 'it is an instance of'],
  'a boxed number': [() => Object(1), 'it is an instance of Number'],
  'a function as a key': [() => new Map([[() => {}, 1]]), 'it[*] is a function'],
};

const kept = {
  holes: () => Object.assign(Array(4), { 1: undefined, 2: 1 }),
  'no prototype': () => Object.assign(Object.create(null), { a: 1 }),
  'a class with # in its text': () => new Badge(),
  'odd numbers': () => [-0, NaN, 2n ** 70n, new Float32Array([0.1, -0])],
  'a key named __proto__': () => JSON.parse('{"__proto__":{"a":1}}'),
};

describe.each([false, true])('checked: %s', (checked) => {
  const start = (parts, options) =>
    createEngine(gameWith({ setup: () => ({}), classes, ...parts }), { checked, ...options });
  const Keep = (state, { it }) => void (state.it = it);
  const after = (parts, act) => {
    const engine = start(parts);
    try {
      act(engine);
    } catch (error) {
      expect(clone(engine.state)).toEqual({});
      engine.dispatch(doing());
      throw error;
    }
    return engine;
  };
  const doors = {
    setup: (make) => start({ setup: () => ({ it: make() }) }),
    options: (make) => start({ setup: (_, options) => options }, { options: { it: make() } }),
    command: (make) =>
      after({ rules: { Keep: (it) => ({ effects: [it] }) }, apply: { Keep } }, (engine) =>
        engine.dispatch({ type: 'Keep', it: make() }),
      ),
    effect: (make) =>
      after({ rules: { Go: () => ({ effects: [{ type: 'Keep', it: make() }] }) }, apply: { Keep } }, (engine) =>
        engine.dispatch({ type: 'Go' }),
      ),
    apply: (make) =>
      after({ apply: { Write: (state) => void (state.it = make()) } }, (engine) => engine.dispatch(doing('Write'))),
    edit: (make) => after({}, (engine) => engine.edit('store', (state) => (state.it = make()))),
    migrate: (make) => start({ version: 2, migrate: () => ({ it: make() }) }, { from: start({}).save() }),
  };

  describe.each(Object.entries(doors))('by way of %s', (door, enter) => {
    test.each(Object.entries(refused))('%s is refused', (_, [make, message]) => {
      const error = failureOf(() => enter(make));
      expect([error.code, error.detail]).toEqual([
        door === 'migrate' ? 'INVALID_SAVE' : 'BAD_VALUE',
        expect.stringContaining(message),
      ]);
    });

    test.each(Object.entries(kept))('%s: kept, through a save too', (_, make) => {
      const engine = enter(make);
      const resumed = start({ version: door === 'migrate' ? 2 : 1 }, { from: engine.save() });
      for (const { state } of [engine, resumed]) expect(clone(state.it)).toStrictEqual(make());
    });
  });

  describe.each(['apply', 'edit'])('an object of the state that is altered by %s', (door) => {
    test.each([
      [(s) => Object.defineProperty(s.orc, 'dead', { get: () => true }), 'orc.dead'],
      [(s) => Object.defineProperty(s.orc, 'hp', { get: () => 0 }), 'orc.hp'],
      [(s) => (s.orc[Symbol('tag')] = 1), 'orc[Symbol(tag)]'],
      [(s) => (s.orc.bag.total = 1), 'orc.bag.total'],
      [(s) => (s.seen.gold = 1), 'seen.gold'],
      [(s) => (s.at.zone = 1), 'at.zone'],
      [(s) => (s.tiles.width = 1), 'tiles.width'],
      [(s) => Object.freeze(s.orc), 'orc cannot be frozen'],
      [(s) => Object.setPrototypeOf(s.orc, Vec2.prototype), 'orc cannot be'],
      [(s) => (s.row = s.tiles.subarray(1)), 'row is a view'],
    ])('%s is refused and undone', (alter, path) => {
      const setup = () => ({
        orc: { hp: 1, bag: [{}] },
        seen: new Map([[1, 2]]),
        at: new Date(0),
        tiles: new Uint8Array([1, 2]),
      });
      const write = (state) => void (state.orc.hp++, alter(state));
      const engine = start({ setup, apply: { Write: write, Hurt: (state) => void state.orc.hp-- } });
      const error = failureOf(() => (door === 'apply' ? engine.dispatch(doing('Write')) : engine.edit('alter', write)));
      expect([error.code, error.detail.slice(0, path.length)]).toEqual(['BAD_VALUE', path]);
      expect(engine.save()).toBe(start({ setup }).save());
      engine.dispatch(doing('Hurt'));
      expect(engine.state.orc.hp).toBe(0);
    });
  });

  test('a cue is checked too, and so is what a write outside apply leaves for a save', () => {
    const [make] = refused['a getter'];
    const rules = { Go: () => ({ effects: [], presentation: [make()] }) };
    expect(failureOf(() => start({ rules }).dispatch({ type: 'Go' })).detail).toMatch(/^cue.dead is/);
    const engine = start({}, { checked: false });
    engine.state.it = make();
    expect(failureOf(() => engine.save()).detail).toMatch(/^it.dead is/);
  });

  test('lodash reads guarded state as it reads bare state', () => {
    const setup = () => ({
      prices: new Map([['iron', { cost: 2 }]]),
      seen: new Set([1, 2]),
      none: new Map(),
      at: new Date(5),
      list: [new Vec2(1, 2)],
      tiles: new Uint8Array([1, 2]),
    });
    const read = (state) => {
      const { tiles, ...others } = state;
      const { tiles: _tiles, ...bare } = setup();
      const each = (ask) => Object.values(state).map(ask);
      return [
        _.cloneDeep(others),
        _.isEqual(others, bare),
        _.isEqual(state.none, state.prices),
        each(_.size),
        each(_.isEmpty),
        _.sum(tiles),
      ];
    };
    const answers = [];
    const rules = { Go: (_, { state }) => (answers.push(read(state)), { effects: [{ type: 'Write' }] }) };
    const engine = start({ setup, rules, apply: { Write: (state) => void answers.push(read(state)) } });
    engine.dispatch({ type: 'Go' });
    expect([...answers, read(engine.state)]).toEqual(Array(3).fill(read(setup())));
  });
});
