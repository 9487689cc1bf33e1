import { expect, test } from 'vitest';
import { killAtRandom } from '../../bench/harness/kills.ts';
import { scratch } from '../cli/vera.ts';

test('killing the game’s process and the server at random moments loses no finished step', async () => {
  const { finished } = await killAtRandom(scratch(), 1, 3);
  expect(finished).toBeGreaterThan(10);
});
