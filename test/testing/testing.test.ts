import { expect, test } from 'vitest';
import { clone, createEngine } from '../../src/core/index.ts';
import { testContext, testRng } from '../../src/testing/index.ts';
import '../../src/testing/vitest.ts';

const game = {
  name: 'toy',
  setup: () => ({}),
  rules: { Go: () => ({ effects: [{ type: 'A', size: 1 }] }) },
  apply: { A: () => {}, B: () => {} },
  reactions: { A: { echo: () => [{ type: 'B' }] } },
};

test('a context names what was not given, and refuses writes', () => {
  const given = { player: { hp: 1, pet: undefined }, foes: [{ id: 1 }], stock: new Map([['a', { n: 1 }]]) };
  const ctx = testContext()
    .state(given)
    .state({ player: { ap: 2 } })
    .build();
  expect([{ ...ctx.state.player }, ctx.state.player.pet, ctx.state.foes[3]]).toEqual([
    { hp: 1, ap: 2 },
    undefined,
    undefined,
  ]);
  expect(clone(ctx.state.stock)).toEqual(given.stock);
  expect(() => ctx.state.foes[0].hp).toThrow('ctx.state.foes[0].hp was read, but was not given');
  expect(() => ctx.state.stock.get('a').m).toThrow('ctx.state.stock.a.m');
  expect(() => ctx.derived.fov).toThrow('ctx.derived.fov');
  expect(() => ctx.state.foes.push({})).toThrow('read-only');
  expect(() => ctx.state.stock.clear()).toThrow('read-only');
});

test('a context takes any derived value that an engine does, and leaves what it was given alone', () => {
  class Index {
    #size = 2;
    get double() {
      return this.#size * 2;
    }
  }
  const state = Object.freeze({ bag: Object.freeze([{ id: 1 }]), pet: undefined });
  const ctx = testContext()
    .state(state)
    .derived({ grid: { at: (x) => x + 1 }, index: new Index(), word: /a/ })
    .build();
  const { grid, index, word } = ctx.derived;
  expect([grid.at(1), index.double, word.test('a'), ctx.state.bag[0].id]).toEqual([2, 4, true, 1]);
  expect(Object.keys(state)).toEqual(['bag', 'pet']);
});

test('forced rolls must be possible, enough, and drawn', () => {
  const rng = testRng([20, true, 1]);
  expect([rng.int(1, 20), rng.chance(0.1)]).toEqual([20, true]);
  expect(rng.assertDrawn).toThrow('never drawn');
  expect(rng.pick(['a', 'b'])).toBe('b');
  expect(rng.float).toThrow('no forced result');
  expect(() => testRng([7]).int(1, 6)).toThrow('out of range');
  expect(testRng([], { seed: 1 }).int(3, 3)).toBe(3);
});

test('matchers match sources and causes, and print the tree', () => {
  const engine = createEngine(game, { trace: true });
  engine.dispatch({ type: 'Go' });
  expect(engine).toHaveEffects([
    { type: 'A', size: { gte: 1 } },
    { effect: 'B', from: 'echo', causedBy: 'A', count: 1 },
  ]);
  expect(engine.trace).not.toHaveEffect('B', { from: 'Go' });
  expect(() => expect(engine).toHaveEffect({ type: 'A', size: 2 })).toThrow(
    /size is 1, expected 2[^]*rule Go\n└─ #0 A size 1\n {3}reaction echo/,
  );
  expect(() => expect(engine).not.toHaveEffect('A')).toThrow('Expected no match');
});

test('matchers refuse what could only pass by accident', () => {
  const output = game.rules.Go();
  expect(() => expect(output).not.toHaveEffect({ type: 'A', sise: 1 })).toThrow('Did you mean "size"');
  expect(() => expect(output).not.toHaveEffect('A', { from: 'Go' })).toThrow('Only a trace');
  expect(() => expect(output).toHaveEffect('A', { cont: 2 })).toThrow('Did you mean "count"');
  expect(() => expect(createEngine(game)).not.toHaveEffect('A')).toThrow('The trace is off');
  expect(() => expect(undefined).not.toHaveEffect('A')).toThrow('Expected an engine');
  expect(() => expect({ rejected: 'too far' }).toBeRejected('far')).toThrow('a rejection for "far"');
});

test.each([
  ['AA', {}, 'no effect type "AA". Did you mean "A"?'],
  ['B', { from: 'eco' }, 'no rule or reaction "eco". Did you mean "echo"?'],
  ['B', { causedBy: 'AA' }, 'no effect type "AA"'],
  ['B', { from: 'echo', causedBy: 'B' }, 'it reacts to A'],
])('on an engine, %s %j could never match and is refused', (type, origin, message) => {
  const engine = createEngine(game, { trace: true });
  expect(() => expect(engine).not.toHaveEffect(type, origin)).toThrow(message);
  expect(() => expect(engine).toHaveEffect(type, { ...origin, count: 0 })).toThrow(message);
});

test('a reaction’s output with cues alone holds no effects', () => {
  expect({ presentation: ['hi'] }).not.toHaveEffect({ type: 'Add' });
  expect({ presentation: ['hi'], effects: [{ type: 'Add' }] }).toHaveEffect({ type: 'Add' });
});
