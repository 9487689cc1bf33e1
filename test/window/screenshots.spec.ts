// The manual's pictures. They are taken on every run, and replace those in docs/images when SCREENSHOTS is set.
import { join } from 'node:path';
import { expect, ROOT, test } from './debugger.ts';

const pathOf = (name) => (process.env.SCREENSHOTS ? join(ROOT, 'docs/images', name) : test.info().outputPath(name));

test('the dungeon, with a chain lit', async ({ vera, page }) => {
  await page.emulateMedia({ colorScheme: 'dark' });
  await vera.playTour('dungeon', 96);
  await vera.add('Add a watch', 'player.hp');
  await vera.goTo('#288');
  await expect(vera.group('Caused by')).toContainText('payReward');
  await expect(vera.pane('Game')).toContainText('at effect #288');
  await expect(vera.markedLine()).toContainText('made #288');
  await expect(vera.pane('Code')).toContainText('×');
  await page.screenshot({ path: pathOf('debugger.png') });

  await vera.press('5');
  await expect(vera.pane('Wiring')).toContainText('Combat.Kill');
  await page.screenshot({ path: pathOf('wiring.png') });
});

test('the card game, asked why', async ({ vera, page }) => {
  await page.emulateMedia({ colorScheme: 'light' });
  await vera.playTour('cards', 70);
  await vera.pane('Game').getByRole('button', { name: /^Life/ }).click();
  await expect(vera.group('Caused by')).toContainText('Hero.Heal');
  await expect(vera.selected()).toContainText('Hero.Heal');
  await expect(vera.countOf('const amount')).toContainText('×');
  await page.screenshot({ path: pathOf('why.png') });

  await vera.press('6');
  await vera.countOf('const amount').click();
  await vera.add('Expression', 'state.heroes[side].life.missing');
  await expect(vera.group(/^Each time line/)).toContainText(/Ran \d+ times(?! so far).*step 70 · turn 23\s*2/s);
  await expect(vera.group('Variables')).toContainText('most');
  await expect.poll(vera.hitMarks).toBeGreaterThan(3);
  await page.screenshot({ path: pathOf('code.png') });
});
