import { expect, test } from 'vitest';
import { folderHider, isSameMessage } from '../../src/trace/hidden-folders.ts';

const hide = folderHider(['/data/my games/orcs', '/app', '/', 'D:\\jo smith\\orcs']);

test.each([
  ["open '/home/jo/orcs/level.json'", "open '…/level.json'"],
  ['in /Users/Jo Smith/orcs/a.ts:3:9, twice', 'in …/a.ts:3:9, twice'],
  ['at load (file:///home/jo/a.ts:1:2)\n at /tmp/x/b.js:3', 'at load (…/a.ts:1:2)\n at …/b.js:3'],
  ['no /home/jo', 'no …/…'],
  ['C:\\Users\\Jo Smith\\orcs\\a.ts failed', '…/a.ts failed'],
  ['"C:\\\\Users\\\\jo\\\\a.ts"', '"…/a.ts"'],
  ['file:///C:/src/orcs/a.ts', '…/a.ts'],
  ['\\\\server\\jo\\a.ts', '…/a.ts'],
  ['/mnt/c/Users/Jo Smith/a.ts', '…/a.ts'],
  ['/data/my games/orcs/maps/1.txt', '…/1.txt'],
  ['file:///data/my%20games/orcs/a.ts', '…/a.ts'],
  ['?from=%2Fdata%2Fmy%20games%2Forcs%2Fa.ts', '?from=…/…%2Fa.ts'],
  ['cwd /data/my games/orcs', 'cwd …/…'],
  ['D:\\jo smith\\orcs\\a.ts', '…/a.ts'],
  ['/app/src/a.ts', '…/a.ts'],
  ['../../home/jo/orcs/a.scenario.yaml', '…/a.scenario.yaml'],
])('%s loses its folders, and is still the same error', (text, hidden) => {
  expect(hide(text)).toBe(hidden);
  expect(hide(hidden)).toBe(hidden);
  expect([isSameMessage(text, hidden), isSameMessage(hidden, text)]).toEqual([true, true]);
});

test.each([
  'parts/rules.ts',
  '../shared/rules.ts',
  'maps/home/jo/1.txt',
  'no /players/0/hp in 3/4/5',
  'https://example.com/home/jo/a',
  'the /apple is at x:/',
])('%s is no path of a machine', (text) => expect(hide(text)).toBe(text));

test.each([
  ["open '…/a.json'", "open '/home/jo/b.json'"],
  ["open '…/a.json'", "open '/home/jo/data.json'"],
  ["open '…/a.json'", "close '/home/jo/a.json'"],
  ['/home/jo/a.json', '/home/al/a.json'],
  ['wait…', 'wait for it'],
])('%s is not the same error as %s', (a, b) => expect(isSameMessage(a, b)).toBe(false));
