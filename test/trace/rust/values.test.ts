import { describe, expect, test } from 'vitest';
import { effectsOf, entriesOf, rule, sample } from './samples.ts';

const texts = JSON.parse(sample('syntax.serde.json'))
  .entries.slice(0, 3)
  .map(({ effect }) => ({ type: 'Odd.Text', value: effect.Odd.Text }));
const floats = { type: 'Odd.Floats', small: 0.1, list: [1, -0, -2.5, 1e-7, 1e15, 1e16, 1.5e300, 0.1 + 0.2] };
const ints = { type: 'Odd.Ints', seed: 2n ** 64n - 1n, low: -(2n ** 63n), byte: 255 };
const byName = JSON.parse('{"gulls":-40,"guild":12,"__proto__":1}');
const serde = (effect) => `{"turn":1,"source":{"Rule":{"name":"r"}},"effect":${effect}}`;

test('every value of the Debug syntax is exact', () => {
  expect(effectsOf(sample('syntax.display.txt'))).toStrictEqual([
    ...texts,
    { type: 'Odd.Glyphs', value: ['*', "'", '"', '\\', '\n', '≈', '🌊'] },
    { type: 'Odd.Pair', values: [-7, 0] },
    floats,
    { type: 'Odd.NonFinite', value: [NaN, Infinity, -Infinity] },
    ints,
    { type: 'Odd.Maybe', a: -1, b: null, c: { Some: null }, d: { Lamp: { lit: true, type: 'oil' } } },
    { type: 'Odd.Tuples', none: [], one: [1], three: [-2, 'x', false] },
    {
      type: 'Odd.Tables',
      by_name: byName,
      by_id: new Map([
        [1, 'Dawn'],
        [2, { Found: 'net' }],
      ]),
      seen: new Set([27499, 300, 7]),
    },
    { type: 'Odd.Empties', list: [], table: {}, set: {}, text: '' },
    { type: 'Odd.Structs', values: [{ Lamp: { lit: false, type: 'arc' } }, { Fuel: 3 }, 'Marker'] },
    { type: 'Odd.NoFields' },
    { type: 'Odd.NoItems' },
    { type: 'Shore.Route', path: JSON.parse('[[1,2],[2,2]]'), goal: [2, 2] },
  ]);
  expect([...effectsOf(sample('tuple-keys.display.txt'))[0].value].flat()).toEqual([[1, -2], 0, [3, 4], 1]);
});

test('serde keeps 64-bit integers, -0 and a __proto__ key, and gives the same types', () => {
  const effects = effectsOf(sample('syntax.serde.json'));
  expect(effects.map(({ type }) => type)).toEqual(effectsOf(sample('syntax.display.txt')).map(({ type }) => type));
  expect([...effects.slice(0, 3), effects[5], effects[7], effects[10].by_name]).toStrictEqual([
    ...texts,
    floats,
    ints,
    byName,
  ]);
});

test.each([
  ['{"Hit":{"type":"fire"}}', { type: 'Hit', type_: 'fire' }],
  ['{"Combat":{"Hit":{"type":"fire"}}}', { type: 'Combat.Hit', type_: 'fire' }],
  ['{"Say":"hello there"}', { type: 'Say', value: 'hello there' }],
  ['{"Say":"\\ud83c\\udf0a\\/"}', { type: 'Say', value: '🌊/' }],
  ['{"Aim":null}', { type: 'Aim', value: null }],
  ['{"Path":[1]}', { type: 'Path', value: [1] }],
  ['{"type":"Heal","amount":2}', { type: 'Heal', amount: 2 }],
  ['"Tick"', { type: 'Tick' }],
])('the serde effect %s', (json, effect) => expect(effectsOf(serde(json))).toStrictEqual([effect]));

describe.each(['display', 'debug', 'pretty'])('what rustc prints as %s for shapes.rs', (form) => {
  const entries = entriesOf(sample(`shapes.${form}.txt`));
  const pos = (x, y) => ({ Pos: { x, y } });

  test('has the values in the source', () => {
    expect(entries.slice(0, 13).map(({ effect }) => effect)).toStrictEqual([
      { type: 'Odd.Typed', type__: 'fire', type_: 1, ['__proto__']: pos(1, 2), größe: 3 },
      { type: 'Odd.Wide', values: [2n ** 128n - 1n, -(2n ** 127n), 2 ** 53 - 1, 2n ** 53n + 1n] },
      { type: 'Odd.Floats', values: [0.1, Number.MAX_VALUE, 2 ** -1022, 1e21] },
      { type: 'Odd.Opaque', values: ['1.5s', '1..5', '-1..=1', 'PhantomData<(u8, u8)>', '10.0.0.1'] },
      { type: 'Odd.Customs', value: ['3v1#42', { Flags: 'A | B' }, '<locked>', 'Kind::Fire', '0x1f'] },
      { type: 'Odd.Results', values: [{ Ok: 1 }, { Err: 'South' }] },
      { type: 'Odd.Nested', values: [{ Some: { Some: null } }, 0, [1]] },
      {
        type: 'Odd.Keys',
        values: [new Map([[pos(0, 1), 'North']]), { South: 2 }, new Map([[true, ':']]), new Set([[1, 'North']])],
      },
      { type: 'Odd.Wrapped', values: [{ RefCell: { value: 4 } }, pos(0, 0), [1, 2], 'a\\b', { Hidden: { shown: 1 } }] },
      { type: 'Aim', value: 2 },
      { type: 'Aim', value: null },
      { type: 'Blow', values: ['North', 3] },
      { type: 'Swap', values: [pos(1, 1), pos(2, 2)] },
    ]);
  });

  test('finds each of them as a trigger', () => {
    expect(entries.slice(13).map(({ parent }) => parent)).toEqual([...Array(13).keys()]);
  });
});

test('nesting is read up to 200 levels and refused past them', () => {
  const nested = (depth) => rule(`Deep(${'['.repeat(depth)}${']'.repeat(depth)})`);
  expect(JSON.stringify(effectsOf(nested(199))[0].value)).toHaveLength(398);
  for (const depth of [200, 1e6])
    expect(() => effectsOf(rule('Tick') + nested(depth))).toThrow(/^line 2: .* deeper than 200 levels/);
});

test('a range of any kind is kept as the text that rustc prints on one line', () => {
  const ranges = [
    ...["'a'..='z'", "'a'..", "..=','", "'('..=')'", "'\\''..='\\\\'", "'a'..='a' (exhausted)", '"a".."b, c"', '..'],
    ...['(0, 0)..(1, 1)', '[1]..[2]', 'P { x: 1 }..P { x: 2 }', 'Some(1)..None', '..=(1, 2)', '1.5..2.5'],
  ];
  const entry = (effect) => `TraceEntry { turn: 1, source: Rule { name: "r" }, effect: ${effect} }`;
  expect(effectsOf(entry(`Spans(${ranges.join(', ')})`))).toStrictEqual([{ type: 'Spans', values: ranges }]);
  const pretty = 'Spans(\n  (\n    0,\n    0,\n  )..(\n    1,\n    1,\n  ),\n  ..P {\n    x: 2,\n  },\n)';
  expect(effectsOf(entry(pretty))).toStrictEqual([{ type: 'Spans', values: ['(0, 0)..(1, 1)', '..P { x: 2 }'] }]);
});
