import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Column } from '../../src/history/column.ts';

const spans = [0, 255, 256, 65_535, 65_536, 2 ** 24, 2 ** 24 + 1];
const stretch = fc.record({
  base: fc.constantFrom(0, -7, 2 ** 40 + 1, 2 ** 53, 0.1),
  span: fc.constantFrom(...spans),
  stray: fc.option(fc.constantFrom(-0, NaN, Infinity, -Infinity, 0.5, 1e300), { nil: undefined, freq: 2 }),
  length: fc.constantFrom(1, 700, 1024, 2048),
});

test('a column and its prefixes give back every number exactly, however each block is packed', () => {
  const property = fc.property(fc.array(stretch, { maxLength: 4 }), fc.nat(8), (stretches, cut) => {
    const numbers = stretches.flatMap(({ base, span, stray, length }) =>
      Array.from({ length }, (_, i) => (i === 5 ? (stray ?? base) : base + (i % 2) * span)),
    );
    const column = new Column(...numbers);
    const length = Math.min(numbers.length, cut * 512);
    const prefix = column.prefix(length);
    prefix.push(3);
    const all = (of) => Array.from({ length: of.length }, (_, i) => of.at(i));
    expect(all(column)).toEqual(numbers);
    expect(all(prefix)).toEqual([...numbers.slice(0, length), 3]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
