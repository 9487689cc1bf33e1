import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lineOf, MINE, onMine } from '../mutate/mine.ts';
import { expect, test } from './debugger.ts';

test('the Wiring view lists missed mutants and unreached lines, and says when they are old', async ({ vera, page }) => {
  const game = join(vera.folder, 'mine.js');
  writeFileSync(game, MINE);
  writeFileSync(join(vera.folder, 'dig.scenario.yaml'), onMine('do: Dig, rolls: [3], expect: { state: { day: 2 } }'));
  await vera.open([game]);
  await vera.button('Wiring').click();
  await vera.button('The scenarios').click();
  await vera.button('Run mutants').click();
  const status = vera.pane('Wiring').getByRole('status');
  await expect(status).toContainText(/\d+ mutants caught, \d+ missed/, { timeout: 60_000 });
  const missed = vera.group('Missed mutants');
  await expect(missed).toContainText('change amount of Gold.Gain: after dig.scenario.yaml:3, gold is 31, not 30');
  await expect(vera.button(/^reaction sell: .*4 missed mutants$/)).toBeVisible();
  await expect(vera.group('Lines never reached').getByRole('button').first()).toContainText(`${lineOf('Walk:')}`);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await vera.expectAccessible();
  }

  await page.reload();
  await vera.button('The scenarios').click();
  await expect(missed.getByRole('button', { name: `mine.js:${lineOf("type: 'Gold.Gain'")}` })).toBeVisible();
  writeFileSync(game, MINE.replace('* 10', '* 11'));
  await expect(status).toContainText('The game has changed since');
});
