import { join } from 'node:path';
import { writeFiles, writeGame } from '../game-host/faulty-game.ts';
import { expect, test } from './debugger.ts';

const FAILING = `name: counts to nine
game: game.ts
steps:
  - do: { type: Add }
  - do: { type: Add }
    expect: { state: { count: 9 } }
`;

test('a saved test passes at once, and a failing scenario opens on its step', async ({ vera }) => {
  await vera.open([writeGame(vera.folder, { 'nine.scenario.yaml': FAILING })]);
  for (const type of ['Add', 'Roll', 'Refuse']) await vera.send({ type });
  await vera.button('Save as test').click();
  await vera.answer('adds and rolls');
  await vera.button('Run all').click();
  await expect(vera.dialog()).toContainText('1 passed, 1 failed');
  await vera.expectAccessible();
  await vera.button('Open failure').click();
  await vera.expectStep(2, 2);
  await expect(vera.group('Failed expectation')).toContainText(/expected\s*9\s*actual\s*2/);
});

test('vera open on a scenario shows what it expected', async ({ vera }) => {
  writeGame(vera.folder);
  writeFiles(vera.folder, { 'nine.scenario.yaml': FAILING });
  await vera.open([join(vera.folder, 'nine.scenario.yaml')]);
  await expect(vera.selected('Steps')).toContainText('test failed');
  await expect(vera.group('Failed expectation')).toContainText('nine.scenario.yaml:6');
});
