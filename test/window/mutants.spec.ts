import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../game-host/faulty-game.ts';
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
  await expect(status).not.toContainText('changed since');
  const added = join(vera.folder, 'more', 'rest.scenario.yaml');
  writeFiles(vera.folder, {
    'more/rest.scenario.yaml': onMine('do: Rest, expect: { ok: true }').replace('mine.js', '../mine.js'),
  });
  await expect(status).toContainText('The scenarios have changed since');
  rmSync(added);
  await expect(status).not.toContainText('changed since');
  writeFileSync(join(vera.folder, 'dig.scenario.yaml'), onMine('do: Dig, rolls: [3], expect: { state: { gold: 30 } }'));
  await expect(status).toContainText('The scenarios have changed since');
  writeFileSync(game, MINE.replace('* 10', '* 11'));
  await expect(status).toContainText('The game has changed since');
});

test('the Code pane marks what the last run never reached, until the code changes', async ({ vera, page }) => {
  const game = join(vera.folder, 'mine.js');
  const text = MINE.replace(
    'Rest: () => ({',
    "Rest: (_, { state }) => state.day < 0\n? { rejected: 'early' }\n: ({",
  ).replace(
    'rules: {',
    "moves: () => [{ type: 'Dig' }, { type: 'Walk', x: 1 }], intended: { inert: ['Dust.Puff'] }, rules: {",
  );
  writeFileSync(game, text);
  writeFileSync(join(vera.folder, 'dig.scenario.yaml'), onMine('do: Dig, expect: { ok: true }'));
  const lineWith = (words: string) => vera.pane('Code').locator('[data-line]', { hasText: words });
  const showFirst = () => vera.group('Lines never reached').getByRole('button').first().click({ timeout: 60_000 });
  await vera.open([game]);
  await vera.button('Wiring').click();
  await vera.button('The scenarios').click();
  await vera.button('Run coverage').click();
  await showFirst();
  await expect(lineWith('early')).toContainText('not reached by the scenarios');
  await expect(lineWith('Walk:')).toContainText('not reached by the scenarios');
  await expect(lineWith('Day.End').first()).not.toContainText('not reached');
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await vera.expectAccessible();
  }

  await vera.button('Wiring').click();
  await vera.button('This branch').click();
  await vera.pane('Wiring').getByLabel('Games').fill('3');
  await page.keyboard.press('Enter');
  await showFirst();
  await expect(lineWith('early')).toContainText('not reached by the check');
  await expect(lineWith('Walk:')).not.toContainText('not reached');

  writeFileSync(game, text.replace('early', 'too early'));
  await vera.button('Wiring').click();
  await expect(vera.pane('Wiring')).toContainText('has changed since');
  await showFirst();
  await expect(lineWith('too early')).not.toContainText('not reached');
});
