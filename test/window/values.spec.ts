import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './debugger.ts';

test.use({ viewport: { width: 1024, height: 640 }, permissions: ['clipboard-read', 'clipboard-write'] });

const GAME = `export default {
  name: 'vault',
  setup: () => ({ gold: 1, row: '.'.repeat(250), guards: [{ id: 1, hp: 3 }] }),
  rules: {
    Build: () => ({ effects: [{ type: 'Vault.Build' }] }),
    Spend: () => ({ effects: [{ type: 'Gold.Spend' }], presentation: ['You pay.'] }),
  },
  apply: {
    'Vault.Build'(state) {
      state.row = state.row.slice(0, 200) + 'D' + state.row.slice(201);
      state.guards[0].hp--;
      state.guards.push({ id: 2, hp: 4, story: 'long '.repeat(30), gear: { sword: 'rusty' } });
    },
    'Gold.Spend': (state) => void (state.gold -= 2),
  },
  invariants: { noDebt: (state) => state.gold >= 0 },
  view: ({ state }) => ({ kind: 'zones', zones: [], stats: [{ label: 'Gold', value: state.gold }] }),
};`;

test('a change shows where it differs, opens and is copied, and what was undone is marked', async ({ vera, page }) => {
  /** A button in the row that has the path in a tooltip. */
  const inRow = (path: string, name: string) =>
    page
      .getByTitle(path, { exact: true })
      .or(page.getByTitle(`Why did ${path} change?`))
      .locator('..')
      .getByRole('button', { name, exact: true });
  const copied = async (from: string, what: string): Promise<string> => {
    await inRow(from, 'Copy…').focus();
    await page.keyboard.press('Enter');
    await page.getByRole('menuitem', { name: `Copy ${what}` }).click();
    await expect(page.getByText(`Copied the ${what}.`)).toBeVisible();
    return page.evaluate(() => navigator.clipboard.readText());
  };
  writeFileSync(join(vera.folder, 'game.js'), GAME);
  await vera.open([join(vera.folder, 'game.js')]);
  await vera.send({ type: 'Build' });
  const changes = vera.group('This step');
  await expect(changes).toContainText(/"…\.+D\.+…"\s+at index 200/);
  expect(await copied('row', 'old value')).toBe(`"${'.'.repeat(250)}"`);
  expect(JSON.parse(await copied('guards[1]', 'value'))).toMatchObject({ id: 2, gear: { sword: 'rusty' } });
  await inRow('row', 'Expand').click();
  await expect(changes).toContainText(`${'.'.repeat(200)}D`);
  await inRow('row', 'Expand').click();
  await inRow('guards[1]', 'Expand').click();
  await changes.getByRole('button', { name: 'gear', exact: true }).click();
  expect(await copied('guards[1].gear.sword', 'path')).toBe('guards[1].gear.sword');
  await vera.expectAccessible();

  await vera.add('Add a watch', 'guards[0]');
  await vera.group('Watches').getByRole('button', { name: 'Copy…' }).click();
  await page.getByRole('menuitem', { name: 'Copy value' }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('{"id":1,"hp":2}');

  await vera.tab('Why');
  await vera.add('Why a path', 'guards[*].hp');
  await expect(vera.group('Writes, newest first')).toContainText(/3 → 2.*guards\[0\]\.hp.*4.*guards\[1\]\.hp/s);
  await expect(vera.pane('Inspector')).toContainText('2 places');

  await vera.send({ type: 'Spend' });
  await vera.expectStep(2, 2);
  await vera.goTo('2');
  await vera.add('Why a path', 'gold');
  await expect(vera.pane('Game')).toContainText('this is the game before it');
  await vera
    .group('Undone by the failure')
    .getByRole('button', { name: /Gold\.Spend/ })
    .click();
  await expect(vera.group('Writes, newest first')).toContainText(/-1.*undone/s);
  await expect(vera.pane('Game')).toContainText(/Undone.*Gold -1/s);
  await expect(vera.pane('Log')).toContainText('Undone');
  await expect(vera.pane('Log').getByRole('deletion')).toHaveText('You pay.');
  await vera.expectAccessible();
  await vera.tab('State');
  await expect(vera.pane('Inspector').getByRole('note')).toContainText('this state did not last');
  expect(await copied('guards', 'value')).toContain('"rusty"');
});

test('the cards tour has no cut row in Changes, and a drawn card tells its way', async ({ vera, page }) => {
  await vera.playTour('cards', 70);
  const panel = vera.pane('Inspector').getByRole('tabpanel', { name: 'Changes' });
  const cut = [];
  await vera.goTo('#0');
  for (let effect = 0; effect < 120; effect++) {
    await expect(vera.group('Caused by')).toContainText(`#${effect}`);
    const isCut = (all) =>
      all
        .filter((each) => each.clientWidth > 0 && each.scrollWidth > each.clientWidth + 1)
        .map((each) => each.textContent);
    cut.push(...(await panel.locator('*').evaluateAll(isCut)));
    await vera.press('ArrowRight');
  }
  expect(cut).toEqual([]);

  await vera.goTo('#3');
  await vera.tab('Rule');
  await vera.group('Read').getByRole('button', { name: 'Copy…' }).first().click();
  await expect(page.getByRole('menuitem', { name: 'Copy path' })).toBeInViewport({ ratio: 1 });
  await page.keyboard.press('Escape');

  await vera.goTo('2');
  await vera
    .group('Your hand')
    .getByRole('button', { name: /#18/ })
    .click({ modifiers: ['Shift'] });
  await expect(vera.group('Writes, newest first')).toContainText(
    /Card\.Draw\s+heroes\.you\.hand\[5\] moved from heroes\.you\.deck\[0\]/,
  );
});

test('a finished chess board is whole in a small window', async ({ vera, page }) => {
  await vera.open(['fixtures/games/chess/game.ts', '--commands', 'fixtures/games/chess/tour.commands.jsonl']);
  await vera.act('Send the rest of the script');
  await expect(page.getByRole('status', { name: 'Outcome' })).toBeVisible();
  await expect.poll(() => vera.group('Map').evaluate((map) => map.scrollHeight - map.clientHeight)).toBe(0);
});
