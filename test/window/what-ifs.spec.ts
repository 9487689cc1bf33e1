import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { earn, spawn, writeZoo, ZOO } from '../game-host/zoo-game.ts';
import { expect, test } from './debugger.ts';

const SCRIPT = [spawn('rat'), spawn('wolf'), earn(1), { type: 'Hit', index: 0 }, { type: 'Roll' }, earn(2)];

async function openZoo(vera) {
  writeFileSync(join(vera.folder, 'script.json'), JSON.stringify(SCRIPT));
  await vera.open([writeZoo(vera.folder), '--commands', join(vera.folder, 'script.json')]);
  await vera.act('Send the rest of the script');
  await vera.expectStep(6, 6);
}

test('a skip is made once, marks what plays differently, and is compared step by step', async ({ vera, page }) => {
  await openZoo(vera);
  await vera.goTo('2');
  await expect(vera.pane('Send')).toContainText('Script 3/6');
  // The second click comes after the first has been carried out.
  await vera.button('Skip').hover();
  await page.mouse.down();
  await page.mouse.up();
  await vera.expectStep(1, 5);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  const marked = vera.pane('Steps').getByRole('button', { name: /plays differently/ });
  await expect(marked).toHaveText([/Hit.*differs/]);
  await marked.click();
  await vera.expectStep(3, 5);

  await vera.button('Compare with “main”').click();
  const compare = vera.pane('Compare');
  await expect(compare.getByRole('status')).toContainText('"wolf" in “main”, and Zoo.Hit id "rat" in “step 2 skipped”');
  await expect(compare).toContainText('Difference 2 of 2');
  await expect(vera.group('main')).toContainText('step 4');
  await vera.button('Previous difference').click();
  await expect(compare.getByRole('status')).toHaveText('Only “main” has Spawn id "wolf", as step 2.');
  await expect(vera.group('step 2 skipped')).toContainText('No such step');
  await vera.expectAccessible();

  writeZoo(vera.folder, `${ZOO}// saved\n`);
  await expect(vera.group('main')).toContainText('Made by other code');
  await vera.goTo('5');
  await expect(compare.getByRole('status')).toHaveText('This step plays the same on both.');
  await vera.group('main').getByRole('button', { name: 'rule Earn' }).click();
  await vera.expectStep(6, 6);

  await vera.button('Close the comparison').click();
  await vera.tab('Console');
  await vera.button('Step 2 on step 2 skipped').first().click();
  await vera.expectStep(2, 5);
});

test('forced rolls add up, and the window says when one or an edit no longer applies', async ({ vera }) => {
  await openZoo(vera);
  await vera.goTo('5');
  for (const [index, value] of [
    [1, '6'],
    [0, '2'],
  ]) {
    await vera
      .button(/int\(1, 6\)/)
      .nth(index)
      .click();
    await vera.answer(value);
    await expect(vera.dialog()).toBeHidden();
  }
  await expect(vera.button(/int\(1, 6\)/)).toHaveText([/forced\s+2/, /forced\s+6/]);
  await vera
    .button(/int\(1, 6\)/)
    .first()
    .click();
  await vera.page.keyboard.press('Backspace');
  await vera.page.keyboard.press('Enter');
  await expect(vera.button(/int\(1, 6\).*forced/)).toHaveText([/forced\s+6/]);

  await vera.goTo('2');
  await vera.press('2');
  await vera.button(/^sides is/).hover();
  await vera.button('Edit sides').click();
  await vera.answer('3');
  await vera.expectStep(3, 7);
  await vera
    .pane('Steps')
    .getByRole('button', { name: /a forced roll no longer applies/ })
    .click();
  await expect(vera.pane('Source tree')).toContainText('Roll 2 was forced to 6, which no longer applies');

  await vera.page.getByRole('searchbox', { name: 'Search the state' }).fill('hp');
  await vera.button(/^field\[0\]\.hp is/).hover();
  await vera.button('Edit field[0].hp').click();
  await vera.answer('1');
  await vera.expectStep(7, 8);
  await vera.goTo('2');
  await vera.button('Skip').click();
  await vera
    .pane('Steps')
    .getByRole('button', { name: /no longer fits/ })
    .click();
  await expect(vera.pane('Source tree')).toContainText('nothing was edited');
  await vera.expectAccessible();
});
