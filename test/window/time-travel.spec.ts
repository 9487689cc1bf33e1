import { writeFiles, writeGame } from '../game-host/faulty-game.ts';
import { expect, test } from './debugger.ts';

test('one click on a value reaches the effect that wrote it, and each read leads on', async ({ vera }) => {
  await vera.playTour('dungeon', 96);
  await vera.goTo('12');
  await vera.tab('State');
  await vera.pane('Inspector').getByRole('button', { name: 'player', exact: true }).click();
  await vera.button('player.level is 2. Why?').click();
  await expect(vera.selected()).toContainText('Player.LevelUp');
  await expect(vera.group('Caused by')).toContainText(
    /levelUp.*payReward.*finishQuest.*advanceQuest.*slay.*rule\s+Attack/s,
  );
  await vera.tab('Rule');
  await expect(vera.pane('Code')).toContainText('levelUp');
  await vera.group('Read').getByRole('button', { name: 'player.xp' }).click();
  await expect(vera.group('Writes, newest first').getByRole('button').first()).toContainText('Player.GainXp');
  await vera.press('Backspace', 'Backspace');
  await vera.expectStep(12, 96);
});

test('a removed element is explained, and not the one that slid into its place', async ({ vera }) => {
  await vera.playTour('dungeon', 96);
  await vera.goTo('#21');
  await vera.group('This effect').getByRole('button', { name: 'enemies[0]' }).click();
  await expect(vera.group('Writes, newest first').getByRole('button')).toContainText([
    'Combat.Kill',
    'Combat.DealDamage',
  ]);
});

test('the Rule tab lists rolls and the reactions that returned nothing', async ({ vera }) => {
  await vera.playTour('dungeon', 96);
  await vera.goTo('#13');
  await vera.tab('Rule');
  await vera.group('Called, but returned nothing').getByRole('button', { name: 'dropLoot' }).click();
  await expect(vera.selected()).toContainText('dropLoot');
  await expect(vera.group('Rolled')).toContainText(/chance\(0.6\)\s+false/);
});

test('watches and breakpoints work both ways, and outlast a launch', async ({ vera }) => {
  await vera.playTour('dungeon', 96);
  await vera.add('Add a watch', 'player.hp');
  await expect(vera.pane('Timeline')).toContainText('player.hp');
  await vera.add('Add a breakpoint', 'player.hp < 20');
  await expect(vera.button('Run on ›')).toBeVisible();
  await vera.press('Home', 'b');
  await expect(vera.selected()).toContainText(/Combat.DealDamage\s+target "player" amount 6/);
  await expect(vera.group('Watches')).toContainText(/player.hp\s*19/);
  await vera.add('Add a breakpoint', 'type:Enemy.Move');
  await expect(vera.group('Breakpoints')).toContainText('type:Enemy.Move');
  await vera.press('Shift+B');
  await expect(vera.selected()).toContainText('Enemy.Move');
  await vera.stop();
  await vera.open(['fixtures/games/dungeon/game.ts']);
  await expect(vera.group('Watches')).toContainText(/player.hp\s*30/);
});

test('a filter says what it hides, and a half-typed one gets a hint', async ({ vera, page }) => {
  await vera.playTour('dungeon', 96);
  const filter = page.getByRole('searchbox', { name: 'Filter' });
  await filter.fill('type:Player.LevelUp turn:2');
  await expect(vera.pane('Steps')).toContainText('hides 95 steps');
  await filter.press('Shift+Enter');
  await expect(vera.selected()).toContainText('Player.LevelUp');
  await vera.expectAccessible();
  await filter.fill('amount>');
  await expect(filter).toHaveAttribute('aria-invalid', 'true');
  await expect(vera.pane('Steps')).toContainText('hides 95 steps');
  await vera.press('/');
  await page.keyboard.type('firebomb');
  await expect(vera.group(/^Found at/)).toContainText('player.inventory[1]');
});

test('sending in the past, skipping, forcing a roll and editing a value each make a branch', async ({ vera, page }) => {
  await vera.open([writeGame(vera.folder)]);
  for (const command of [{ type: 'Add', by: 2 }, { type: 'Roll' }, { type: 'Add', by: 10 }]) await vera.send(command);
  const expectEnd = async (count) => {
    await vera.press('End', '2');
    await expect(vera.button(`count is ${count}. Why?`)).toBeVisible();
    await vera.press('1');
  };

  await vera.goTo('2');
  await vera.group('Rolls in this step').getByRole('button').click();
  await vera.answer('7');
  await expect(vera.dialog()).toContainText('from 1 to 6');
  await vera.answer('6');
  await expect(vera.dialog()).toBeHidden();
  await expectEnd(18);

  await vera.goTo('1');
  await vera.button('Skip').click();
  await vera.expectStep(0, 2);
  await expectEnd(16);

  await vera.press('Home', '2');
  await vera.button('count is 0. Why?').hover();
  await vera.button('Edit count').click();
  await vera.answer('100');
  await vera.expectStep(1, 3);
  await expect(vera.dialog()).toBeHidden();
  await expectEnd(116);

  await vera.goTo('1');
  await expect(vera.pane('Send')).toContainText('sending starts a new branch');
  await vera.send({ type: 'Add', by: 5 });
  await expectEnd(105);
  await vera.button(/^Branch:/).click();
  await expect(page.getByRole('menuitem', { name: /\d steps/ })).toHaveCount(5);
  await page.keyboard.press('Escape');

  await vera.act('Compare…');
  await vera.dialog().getByRole('button', { name: 'main' }).click();
  await expect(vera.group('State after step 1')).toContainText(/count\s+0\s*→\s*100/);
});

test('a save replays the commands, keeps the place and shows old beside new', async ({ vera, page }) => {
  await vera.open([writeGame(vera.folder)]);
  for (const type of ['Roll', 'Add', 'Roll']) await vera.send({ type });
  await vera.goTo('#3');
  writeFiles(vera.folder, { 'parts/step.json': '{ "step": ' });
  await expect(page.getByRole('alert')).toContainText(/step.json:1/);
  await vera.expectStep(2, 3);
  writeFiles(vera.folder, { 'parts/step.json': '{ "step": 50 }' });
  await expect(vera.box('effect Count.Add by 50')).toBeVisible();
  await expect(page.getByRole('alert')).toBeHidden();
  await expect(vera.selected()).toContainText('Log.Push');
  await expect(vera.selected('Steps')).toContainText('differs');
  await vera.button('Show old beside new').click();
  await expect(vera.pane('Compare').getByRole('button', { name: 'effect Count.Add' })).toHaveText([/by 1/, /by 50/]);
  await vera.expectAccessible();
});
