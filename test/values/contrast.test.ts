import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchers } from '../../src/testing/matchers.ts';
import { contrastValues } from '../../src/values/contrast.ts';
import { identical } from '../../src/values/equal.ts';

const dots = (count: number): string => '.'.repeat(count);
const row = `${dots(200)}D${dots(49)}`;
const numbers = Array.from({ length: 100 }, (_, i) => i);

test('values that fit are given whole', () => {
  expect(contrastValues({ hp: 1, x: 2 }, { hp: 0, x: 2 })).toEqual({
    first: '{ hp: 1, x: 2 }',
    second: '{ hp: 0, x: 2 }',
  });
});

test('long strings, lists and objects are cut around their difference', () => {
  expect(contrastValues(dots(250), row)).toEqual({
    first: `"…${dots(21)}…"`,
    second: `"…${dots(10)}D${dots(10)}…"`,
    where: 'index 200',
  });
  expect(contrastValues(numbers, numbers.with(70, -1))).toEqual({
    first: '[…, 70, …]',
    second: '[…, -1, …]',
    where: '[70]',
  });
  expect(contrastValues(numbers, numbers.toSpliced(70, 1))).toEqual({
    first: '[…, 70, …]',
    second: '[…]',
    where: '[70]',
  });
  expect(contrastValues({ numbers, hp: 1, mp: 1 }, { numbers, hp: 2, xp: 1 })).toEqual({
    first: '{ …, hp: 1, mp: 1 }',
    second: '{ …, hp: 2, xp: 1 }',
  });
  expect(contrastValues(new Map([[1, [dots(250)]]]), new Map([[1, [row]]])).where).toBe('[1][0], index 200');
});

test('a cut never splits an emoji', () => {
  for (const lead of ['', 'x']) {
    const { first, second } = contrastValues(
      `${'😀'.repeat(90)}${lead}😀${'😀'.repeat(90)}`,
      `${'😀'.repeat(90)}${lead}😁${'😀'.repeat(90)}`,
    );
    expect(second).toContain('😁');
    expect(first + second).not.toContain('\\ud');
  }
});

test('two values that differ anywhere are never shown alike, nor at length', () => {
  const wrappers = [
    (inner) => [...numbers, inner, ...numbers],
    (inner) => ({ numbers, text: dots(300), inner, id: 1 }),
    (inner) => new Map<unknown, unknown>([...numbers.entries(), ['key', inner]]),
    (inner) => new Set([...numbers, inner]),
    (inner) => (typeof inner === 'string' ? dots(150) + inner + dots(150) : [inner]),
    (inner) => ({ [dots(90)]: 1, [JSON.stringify(inner) ?? '']: 1, inner }),
  ];
  const leaf = fc.oneof(
    fc.string(),
    fc.integer(),
    fc.array(fc.nat(3)),
    fc.dictionary(fc.constantFrom('a', 'b'), fc.nat(1), { noNullPrototype: true }),
  );
  const property = fc.property(leaf, leaf, fc.array(fc.constantFrom(...wrappers), { maxLength: 4 }), (a, b, wraps) => {
    const [x, y] = [a, b].map((value) => wraps.reduce((inner, wrap) => wrap(inner), value));
    fc.pre(!identical(x, y));
    const { first, second } = contrastValues(x, y);
    expect(first).not.toBe(second);
    expect(Math.max(first.length, second.length)).toBeLessThan(400);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('the matchers show where a long value differs', () => {
  const effects = [{ type: 'Map.Set', row }];
  for (const pattern of [dots(250), { eq: dots(250) }])
    expect(matchers.toHaveEffect.call({}, effects, { type: 'Map.Set', row: pattern }).message()).toMatch(
      /row is "…\.+D\.+…", expected .* \(at index 200\)/,
    );
  expect(matchers.toBeRejected({ rejected: dots(400) + 'a' }, dots(400) + 'b').message()).toMatch(
    /\.a", expected .*\.b"/,
  );
});

test.each([
  ['Ren\u00e9e', 'Rene\u0301e', '"Ren\\u00e9e"', '"Rene\\u0301e"'],
  ['iron bar', 'iron\u00a0bar', '"iron bar"', '"iron\\u00a0bar"'],
  [['ab'], ['a\u200bb'], '["ab"]', '["a\\u200bb"]'],
  ['Ren\u00e9e', 'Renee', '"Ren\u00e9e"', '"Renee"'],
])('texts are escaped where they would look the same: %j and %j', (a, b, first, second) => {
  expect(contrastValues(a, b)).toEqual({ first, second });
});
