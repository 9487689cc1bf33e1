import { join } from 'node:path';
import { writeFiles, writeGame } from '../game-host/faulty-game.ts';
import { expect, test, tour } from './debugger.ts';

test('a move shows its source tree, changes, view and presentation', async ({ vera }) => {
  await vera.open([writeGame(vera.folder)]);
  await expect(vera.pane('Steps')).toContainText('No steps yet');
  await vera.button('Add 1').click();
  await vera.button('Add 2').click();
  await vera.expectStep(2, 2);
  await expect(vera.box(/./).filter({ hasText: /Add|note|Push/ })).toHaveText([
    /Add\s+by 2/,
    /rule Add/,
    /Count.Add\s+by 2/,
    /note/,
    /Log.Push\s+count 3/,
  ]);
  await expect(vera.group('This step')).toContainText(/count\s+1\s*→\s*3\s*log\[1\]\s+\+\s*3/);
  await vera.box('effect Log.Push').click();
  await expect(vera.group('This effect')).not.toContainText('count');
  await expect(vera.group('Caused by')).toContainText(
    /Log.Push\s+#3\s+reaction\s+note\s+game.ts:\d+\s*Count.Add\s+#2\s+rule\s+Add\s+rules.ts:\d+/,
  );
  await vera.button('range').click();
  await expect(vera.group('Since the start')).toContainText(/count\s+0\s*→\s*3/);
  await vera.tab('State');
  await expect(vera.group('Derived')).toContainText('{ value: 6 }');
  await vera.press('Home');
  await expect(vera.group('Derived')).toContainText('{ value: 0 }');
});

test('commands come from a schema’s form or from JSON, and a bad one is explained', async ({ vera, page }) => {
  await vera.open([writeGame(vera.folder)]);
  await vera.button('Other…').click();
  await page.getByRole('spinbutton', { name: 'by' }).fill('7');
  await expect(page.getByRole('textbox', { name: 'JSON' })).toHaveValue(/"by": 7/);
  await vera.button('Send').click();
  await expect(vera.box('effect Count.Add by 7')).toBeVisible();
  await vera.button('Other…').click();
  await vera.answer('{ "type": ');
  await expect(vera.dialog().getByRole('alert')).toContainText('JSON');
  await vera.answer('{ "type": "Add", "by": 0 }');
  await expect(vera.pane('Source tree').getByRole('alert')).toContainText(/INVALID_COMMAND.*by:/s);
  await vera.send({ type: 'Refuse' });
  await expect(vera.selected('Steps')).toContainText('rejected: no');
});

test('a game with no moves, schemas or view is fully usable', async ({ vera }) => {
  const game = `module.exports = { name: 'bare', setup: () => ({ n: 0 }),
    rules: { Up: () => ({ effects: [{ type: 'Up' }], presentation: ['went up'] }) }, apply: { Up: (state) => void state.n++ } };`;
  writeFiles(vera.folder, { 'game.cjs': game });
  await vera.open([join(vera.folder, 'game.cjs')]);
  await expect(vera.pane('Game')).toContainText('This game has no view');
  await vera.button('Up…').click();
  await vera.button('Send').click();
  await expect(vera.group('This step')).toContainText(/n\s+0\s*→\s*1/);
  await expect(vera.pane('Log')).toContainText('went up');
  await vera.send({ type: 'Up', far: true });
  await vera.press('Home');
  await vera.button('Up…').click();
  await expect(vera.dialog().getByRole('textbox', { name: 'JSON' })).toHaveValue(/"far": true/);
});

test('keys move by effect, step, turn and cause, and do nothing while typing', async ({ vera, page }) => {
  await vera.playTour('dungeon', 96);
  await vera.press('Home', 'PageDown', 'PageDown');
  await vera.expectStep(5, 96);
  await vera.press('ArrowUp', 'ArrowRight', 'ArrowRight');
  await expect(vera.selected()).toContainText('Combat.DealDamage');
  await vera.press(']');
  await expect(vera.selected()).toContainText('Combat.Kill');
  await vera.press('[', '[');
  await expect(vera.selected()).toContainText('rule Attack');
  await page.getByRole('textbox', { name: 'Add a watch' }).pressSequentially('x g?');
  await page.keyboard.press('End');
  await expect(vera.dialog()).toBeHidden();
  await vera.press('ArrowDown');
  await vera.expectStep(6, 96);
});

test('the timeline scrubs, zooms and pans, and selecting does not zoom', async ({ vera, page }) => {
  await vera.playTour('dungeon', 96);
  const cursor = page.getByRole('slider', { name: 'Cursor' });
  const range = () => cursor.evaluate(({ dataset }) => [Number(dataset.from), Number(dataset.to)]);
  const span = async () => (await range()).reduce((from, to) => to - from);
  await vera.press('0');
  const whole = await span();
  const { x, y, width } = await cursor.boundingBox();
  await page.mouse.move(x + 5, y + 30);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + 30, { steps: 20 });
  await page.mouse.up();
  await expect
    .poll(async () => Math.abs(Number(await cursor.getAttribute('aria-valuenow')) - whole / 2))
    .toBeLessThan(3);
  expect(await span()).toBe(whole);
  await page.mouse.wheel(0, -500);
  await expect.poll(span).toBeLessThan(whole * 0.6);
  const [from, to] = await range();
  expect(Math.abs((from + to) / 2 - whole / 2)).toBeLessThan(3);
  await vera.press('d');
  expect((await range())[0]).toBeGreaterThan(from);
});

test('a script is sent one command at a time, or played, and a restart keeps the old run', async ({ vera, page }) => {
  await vera.open(tour('dungeon'));
  await vera.button(/^Script 1\/96/).click();
  await vera.press('.');
  await vera.expectStep(2, 2);
  await vera.press('Space');
  await expect(vera.pane('Steps')).toContainText('EndTurn');
  await vera.button('Pause').click();
  await vera.button('seed 0').click();
  await vera.answer('not a seed');
  await expect(vera.dialog().getByRole('alert')).toBeVisible();
  await vera.answer('42');
  await expect(vera.button('seed 42')).toBeVisible();
  await vera.expectStep(0, 0);
  await vera.button(/^Branch:/).click();
  await page.getByRole('menuitem', { name: 'main' }).click();
  await expect(vera.button('seed 0')).toBeVisible();
});

test('the user’s place survives stepping and a reload of the page', async ({ vera, page }) => {
  await vera.playTour('dungeon', 96);
  await vera.tab('State');
  await vera.pane('Inspector').getByRole('button', { name: 'player', exact: true }).click();
  await vera.goTo('#22');
  await expect(vera.button('player.xp is 25. Why?')).toBeVisible();
  await vera.press('w', 'w');
  const cursor = page.getByRole('slider', { name: 'Cursor' });
  const to = await cursor.getAttribute('data-to');
  await page.reload();
  await expect(vera.selected()).toContainText(/Player.GainXp\s+amount 20/);
  await expect(vera.button('player.xp is 25. Why?')).toBeVisible();
  await expect(cursor).toHaveAttribute('data-to', to);
});

test('a card in the zones view sends its command or explains its path', async ({ vera, page }) => {
  await vera.open(['fixtures/games/starter/game.ts']);
  await vera.group('Monsters').locator('[aria-haspopup]').first().click();
  await page.getByRole('menuitem', { name: /^Send Attack/ }).click();
  await vera.expectStep(1, 1);
  await vera.group('Monsters').locator('[aria-haspopup]').first().click();
  await page.getByRole('menuitem', { name: /^Why/ }).click();
  await expect(vera.group('Writes, newest first')).toContainText('Monster.');
});
