import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatAddress, parseAddress } from '../../src/trace/address.ts';

test('an address names a step, an effect and a path', () => {
  expect(formatAddress({ step: 12, effect: 141, path: 'player.hp' })).toBe('#step=12&effect=141&path=player.hp');
  expect(formatAddress({ effect: undefined })).toBe('');
  expect(parseAddress('#effect=0&path=enemies[3].hp&utm=1')).toEqual({ effect: 0, path: 'enemies[3].hp' });
  expect(() => parseAddress('#step=-1')).toThrow('a whole number for "step"');
});

test('any path survives a trip through a URL', () => {
  const addresses = fc.record({ step: fc.nat(), effect: fc.nat(), path: fc.string({ unit: 'grapheme' }) });
  const survives = (address) =>
    void expect(parseAddress(new URL(`file:///run.html${formatAddress(address)}`).hash)).toEqual({ ...address });
  fc.assert(fc.property(addresses, survives), { seed: 1 });
});
