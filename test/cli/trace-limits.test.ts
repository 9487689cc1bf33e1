import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { FAILING } from '../history/scripted.ts';
import { vera } from './vera.ts';

const MB = 2 ** 20;
const HEADER = `${FAILING.split('\n')[0]}\n`;
const GAME = 'fixtures/games/starter/game.ts';

/** Gzip members can be joined, so a large file costs little to make. Level 1 stays under the limit on expansion. */
const packed = (start, fill, megabytes, level = 1) =>
  Buffer.concat([gzipSync(start), ...Array(megabytes).fill(gzipSync(Buffer.alloc(MB, fill), { level }))]);

test.each([
  ['a gzip bomb', () => packed(HEADER, '\n', 4000, 9), 'unpacks to over 500 times its size'],
  ['a bomb with no header', () => packed('', ' ', 4000, 9), /over 500 times|limit of 128 MB/],
  ['a long line', () => packed(HEADER, 'x', 140), 'line 2, is longer than the limit of 128 MB'],
  ['long text', () => packed('', `${'x'.repeat(999)}\n`, 140), 'longer than the limit of 128 MB'],
  ['a long trace behind a banner', () => packed(`hello\n${HEADER}`, 'x', 140), 'other text before the trace'],
  ['100 MB of brackets', () => packed(`${HEADER}{"turn":`, '[', 100), 'deeper than 1000 levels'],
  ['a deep value', () => HEADER.replace('5', '['.repeat(1100) + ']'.repeat(1100)), 'deeper than 1000 levels'],
  ['a deep Rust value', () => `Turn 1: [Rule { name: "r" }] A(${'['.repeat(MB)})\n`, 'deeper than 200 levels'],
  ['too many Rust entries', () => 'A(1)\n'.repeat(2_100_000), 'limit of 2,000,000 entries'],
])('%s is refused within a small heap', async (_name, make, message) => {
  const env = { NODE_OPTIONS: '--max-old-space-size=256' };
  const { code, stderr } = await vera(['show', '-'], { input: make(), env });
  expect(stderr).toMatch(message);
  expect(code).toBe(2);
});

test('commands that nest too deep are refused', async () => {
  const input = `{"type":"A","v":${'['.repeat(MB)}${']'.repeat(MB)}}`;
  const outcome = await vera(['run', GAME, '--commands', '-'], { input });
  expect(outcome).toMatchObject({ code: 2, stderr: expect.stringContaining('deeper than 1000 levels') });
});
