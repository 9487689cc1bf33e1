import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonWriter } from '../../src/trace/json-writer.ts';
import { encodeStep } from '../../src/trace/write.ts';
import { stringify } from '../../src/values/encode.ts';
import { gameState } from '../record/programs.ts';

test('the writer gives what JSON.stringify gives for the encoded value', () => {
  const edges = fc.constantFrom(2 ** 30, -(2 ** 30), 2 ** 31, 1e21, -1e-7, -0.5, ',', '\ud800', 'é'.repeat(5000), {
    $: 1,
  });
  const json = fc.anything({
    maxDepth: 9,
    maxKeys: 3,
    withBigInt: true,
    withNullPrototype: true,
    withSparseArray: true,
    stringUnit: 'binary',
  });
  const value = fc.oneof(gameState, json, fc.jsonValue(), fc.integer(), fc.array(edges));
  const writer = new JsonWriter();
  const property = fc.property(value, (each) => void expect(writer.clear().value(each).text()).toBe(stringify(each)));
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('a step that cannot be written leaves no part of its line', () => {
  const step = (command) => ({ turn: 0, rng: 0, command, calls: [], effects: [] });
  const line = '{"turn":0,"rng":0,"command":{"type":"A"},"calls":[],"effects":[]}';
  const bad = step({ type: 'B', run() {} });
  expect(() => encodeStep(bad)).toThrow('not game data');
  expect(encodeStep(step({ type: 'A' }))).toBe(line);
});
