import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyChanges, revertChanges } from '../../src/values/change.ts';
import { listClasses } from '../../src/values/classes.ts';
import { clone } from '../../src/values/clone.ts';
import { diff } from '../../src/values/diff.ts';
import { parse, stringify } from '../../src/values/encode.ts';
import { equal, identical } from '../../src/values/equal.ts';
import { formatPayload, formatValue } from '../../src/values/format.ts';
import { ValueError } from '../../src/values/kind.ts';
import { parsePath } from '../../src/values/parse-path.ts';
import { placesAt } from '../../src/values/reach.ts';
import { formatPath, MISSING, valueAt } from '../../src/values/path.ts';
import { dump, gameState, gameValue, naiveCopy, Vec2 } from '../record/programs.ts';

const holds = (...args) => fc.assert(fc.property(...args), { seed: 4, numRuns: 500 });
const classes = listClasses({ Vec2 });

test('clone and encoding keep every value exactly, with or without its classes', () => {
  holds(gameValue, (value) => {
    const text = stringify(value);
    expect([dump(clone(value)), dump(parse(text, classes))]).toEqual([dump(value), dump(value)]);
    expect(stringify(parse(text))).toBe(text);
    expect(identical(parse(text), value) && equal(parse(text), value)).toBe(true);
  });
});

test('a user’s object that looks like a tag stays an object', () => {
  const value = [{ $: 'Date', v: '2020-01-01T00:00:00.000Z' }, { $: { $: 'undefined' } }, new Date(NaN)];
  expect(parse(stringify(value))).toEqual(value);
});

test.each(['{"$":"Map","v":[1]}', '{"$":"bigint","v":"x"}', '{"$":"constructor","v":[]}', '{"\\u0024":1}'])(
  'the broken tag %s is refused',
  (text) => expect(() => parse(text)).toThrow(ValueError),
);

test('identical agrees with comparing dumps, and equal ignores only order', () => {
  holds(gameValue, gameValue, (a, b) => identical(a, b) === (dump(a) === dump(b)));
  const forward = {
    a: new Set([1, [2], [3]]),
    b: new Map([
      [{}, 1],
      [{}, 2],
    ]),
  };
  const backward = {
    b: new Map([
      [{}, 2],
      [{}, 1],
    ]),
    a: new Set([[3], [2], 1]),
  };
  expect([equal(forward, backward), identical(forward, backward)]).toEqual([true, false]);
  expect([equal({ a: undefined }, { b: undefined }), equal(new Set([[1], [1]]), new Set([[1], [2]]))]).toEqual([
    false,
    false,
  ]);
});

test('a diff leads from any state to any other, and back', () => {
  const lists = fc.record({
    list: fc.array(fc.oneof(fc.nat(3), fc.record({ id: fc.nat(5), hp: fc.nat(1) })), { maxLength: 12 }),
  });
  const state = fc.oneof(
    gameState,
    lists.map(({ list }) => ({ list })),
  );
  holds(state, state, (before, after) => {
    const moved = naiveCopy(before);
    const changes = diff(before, after);
    applyChanges(moved, changes);
    expect(dump(moved)).toBe(dump(after));
    revertChanges(moved, changes);
    expect(dump(moved)).toBe(dump(before));
  });
});

test.each([[['__proto__', 'x']], [['constructor', 'prototype', 'x']], [['list', 2]], [['list', 'x']], [[]]])(
  'a change at %j does not fit',
  (path) => {
    expect(() => applyChanges({ list: [] }, [{ op: 'insert', path, after: 1 }])).toThrow(ValueError);
    expect({}.x).toBeUndefined();
  },
);

test('paths read as in JavaScript, and parse back', () => {
  expect(formatPath(['stock', 'iron bar', 3, 'hp', '7', 7n])).toBe('stock["iron bar"][3].hp["7"][7n]');
  expect(parsePath(` stock['it\\'s "so"'][ 3 ].4 `)).toEqual(['stock', `it's "so"`, 3, 4]);
  const key = fc.oneof(fc.string({ unit: 'binary' }), fc.double(), fc.bigInt(), fc.constantFrom(true, null, undefined));
  holds(fc.array(key), (path) => void expect(parsePath(formatPath(path))).toEqual(path));
  expect(() => parsePath('enemies[3.hp')).toThrow('column 8');
});

test('a query path finds values, sizes and wildcards, and nothing inherited', () => {
  const state = { enemies: [{ hp: 1 }, {}, { hp: undefined }], prices: new Map([[7, 2]]) };
  const at = (text) => valueAt(state, parsePath(text));
  expect(['prices[7]', 'prices.size', 'enemies.length'].map(at)).toEqual([2, 1, 3]);
  expect(['prices["7"]', 'toString', 'enemies[3]'].map(at)).toEqual([MISSING, MISSING, MISSING]);
  expect(placesAt(state, parsePath('enemies[*].hp')).map(({ path }) => formatPath(path))).toEqual([
    'enemies[0].hp',
    'enemies[2].hp',
  ]);
});

test('values are shown on one short line with no control characters', () => {
  const value = { at: new Vec2(-0, 1n), 'a b': new Map([[1, new Set()]]), text: '\u001b[2J\u009b' };
  expect(formatValue(value, 200)).toBe(
    '{ at: Vec2 { x: -0, y: 1n }, "a b": Map { 1 => Set {} }, text: "\\u001b[2J\\u009b" }',
  );
  expect(formatValue(Array(1e5).fill('x'.repeat(1e5)), 40).length).toBeLessThan(60);
  expect(formatPayload({ type: 'Hit', x: 5, kind: 'wolf' })).toBe('x 5 kind "wolf"');
});
