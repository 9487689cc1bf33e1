import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createRng } from 'vera-kit';
import { RngController } from '../../src/core/rng.ts';

const { seeds } = JSON.parse(readFileSync(new URL('../../fixtures/chacha8-vectors.json', import.meta.url), 'utf8'));
const call = (rng, [method, ...args]) => rng[method](...args);

describe.each(seeds)('seed $seed', ({ seed, cases, mixed }) => {
  test.each(cases)('gives what Rust gives for $rust', ({ call: made, results }) => {
    const rng = createRng(BigInt(seed));
    expect(results.map(() => call(rng, made))).toEqual(results);
  });

  test('gives what Rust gives for mixed calls, also when resumed before each', () => {
    const rng = createRng(BigInt(seed));
    expect(mixed.map((each) => call(rng, each.call))).toEqual(mixed.map((each) => each.result));
    let position = 0;
    for (const each of mixed) {
      const random = new RngController(BigInt(seed));
      random.position = position;
      expect(call(random.rng, each.call)).toEqual(each.result);
      position = random.position;
    }
  });
});

test('the stream is the same wherever reading starts', () => {
  const rng = createRng(7);
  const words = Array.from({ length: 1000 }, () => rng.u32());
  const random = new RngController(7n);
  for (const position of [999, 0, 255, 256, 257, 15, 16, 700]) {
    random.position = position;
    expect(random.next()).toBe(words[position]);
  }
});

test('bounds beyond 32 bits stay in range and reach both halves', () => {
  const rng = createRng(1);
  const rolls = Array.from({ length: 200 }, () => rng.int(-(2 ** 50), 2 ** 50));
  expect(rolls.every((roll) => Number.isInteger(roll) && Math.abs(roll) <= 2 ** 50)).toBe(true);
  expect(Math.min(...rolls)).toBeLessThan(-(2 ** 49));
  expect(Math.max(...rolls)).toBeGreaterThan(2 ** 49);
});

test('shuffle leaves its list alone', () => {
  expect(
    createRng(1)
      .shuffle(Object.freeze([1, 2, 3]))
      .sort(),
  ).toEqual([1, 2, 3]);
});

test.each([
  [() => createRng(1.5), 'whole number'],
  [() => createRng(2n ** 64n), '64 bits'],
  [() => createRng(0).int(3, 1), 'smaller first'],
  [() => createRng(0).int(0, 0.5), 'whole numbers'],
  [() => createRng(0).chance(50), 'from 0 to 1'],
  [() => createRng(0).pick([]), 'at least one'],
])('bad arguments are refused: %s', (run, message) => expect(run).toThrow(message));
