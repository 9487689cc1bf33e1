import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { GAME, marked, RULES, writeFiles, writeGame } from '../game-host/faulty-game.ts';
import { expect, test } from './debugger.ts';

test('a removal and an Open are undone, and a run of other code says so', async ({ vera, page }) => {
  const notices = page.getByRole('complementary', { name: 'Notices' });
  const game = writeGame(vera.folder);
  await vera.open([game, '--seed', '7']);
  for (const type of ['Add', 'Add', 'Roll']) await vera.send({ type });
  await vera.goTo('1');
  await vera.send({ type: 'Roll' });
  await vera.button('Branch: from step 1').click();
  await page.getByRole('menuitem', { name: 'Remove this branch' }).click();
  await expect(vera.button('Branch: main')).toBeVisible();
  await vera.expectAccessible();
  await vera.button('Undo').click();
  await expect(vera.button('Branch: from step 1')).toBeVisible();
  await expect(notices).toHaveText('');

  await vera.stop();
  writeFiles(vera.folder, { 'parts/step.json': '{ "step": 10 }' });
  await vera.open([], 'listen');
  await vera.expectAccessible();
  await vera.button(/counter.*seed 7, 3 steps, 2 branches/).click();
  await expect(notices).toContainText('made by another version of the game');
  await vera.send({ type: 'Add' });
  await expect(notices).toContainText('run again on today’s code. Step 1 is the first thing that differs');

  await vera.act('Close');
  await vera.open([game]);
  await vera.send({ type: 'Roll' });
  await vera.act('Earlier runs');
  await expect(vera.dialog()).toContainText('3 branches');
  await vera.expectAccessible();
  await page.keyboard.press('Enter');
  await vera.expectStep(3, 3);
  await vera.button('Go back to it').click();
  await vera.expectStep(1, 1);
});

test('a check outlasts a reload of the page, and a failed reload’s message goes with the fault', async ({
  vera,
  page,
}) => {
  // The check cannot end until the page has been reloaded.
  const [gate, shut] = [join(vera.folder, 'gate'), join(vera.folder, 'shut')];
  const wait = `while (existsSync(${JSON.stringify(shut)}) && !existsSync(${JSON.stringify(gate)}));`;
  await vera.open([
    writeGame(vera.folder, { 'game.ts': `import { existsSync } from 'node:fs';\n${wait}\n${GAME}` }),
    '--timeout',
    '60',
  ]);
  writeFiles(vera.folder, { shut: '' });
  await vera.press('5');
  await page.getByLabel('Games').fill('3');
  await vera.button('Run check').click();
  await expect(page.getByRole('progressbar')).toBeVisible();
  await page.reload();
  await expect(vera.button('Checking…')).toBeDisabled();
  writeFiles(vera.folder, { gate: '' });
  await expect(vera.pane('Wiring')).toContainText('3 games from seed 0');
  await page.reload();
  await expect(vera.pane('Wiring')).toContainText('3 games from seed 0');

  writeFiles(vera.folder, { 'parts/rules.ts': `${RULES}}` });
  await expect(page.getByRole('alert')).toContainText('The last good code still runs');
  await vera.act('Reload the game');
  await expect(page.getByRole('alert')).not.toContainText('The last good code still runs');
  writeFiles(vera.folder, { 'parts/rules.ts': RULES });
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('Open in editor gives the editor the rule’s file and line', async ({ vera }) => {
  const [editor, told] = [join(vera.folder, 'editor.cjs'), join(vera.folder, 'told.json')];
  writeFiles(vera.folder, {
    'editor.cjs': `require('fs').writeFileSync(${JSON.stringify(told)}, JSON.stringify(process.argv.slice(2)));`,
  });
  const before = process.env.LAUNCH_EDITOR;
  process.env.LAUNCH_EDITOR = `'${process.execPath}' '${editor}' --wait`;
  await vera.open([writeGame(join(vera.folder, 'my game'))]).finally(() => (process.env.LAUNCH_EDITOR = before ?? ''));
  await vera.send({ type: 'Add' });
  await vera.button(/Open in editor/).click();
  await expect
    .poll(() => existsSync(told) && readFileSync(told, 'utf8'))
    .toMatch(new RegExp(`my game.+rules\\.ts","${marked('Add').line}"`));
});
