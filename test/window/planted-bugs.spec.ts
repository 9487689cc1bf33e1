// Each test plants a bug in a helper of the card game, plays until it shows, and then only clicks.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, ROOT, test } from './debugger.ts';

async function playWithBug(vera, file: string, right: string, wrong: string, steps: number) {
  cpSync(join(ROOT, 'fixtures/games/cards'), vera.folder, { recursive: true });
  const [path, tour] = [file, 'tour.commands.jsonl'].map((name) => join(vera.folder, name));
  writeFileSync(path, readFileSync(path, 'utf8').replace(right, wrong));
  writeFileSync(tour, readFileSync(tour, 'utf8').split('\n').slice(0, steps).join('\n'));
  await vera.open([join(vera.folder, 'game.ts'), '--commands', tour]);
  await vera.act('Send the rest of the script');
  await vera.expectStep(steps, steps);
}

test('a card that heals 1 heals in full', async ({ vera }) => {
  await playWithBug(vera, 'queries.ts', 'Math.min(most', 'Math.max(most', 8);
  await vera
    .pane('Game')
    .getByRole('button', { name: /^Life 25/ })
    .click();
  await vera.button('The line that made Hero.Heal').click();
  await vera.expectLine('made #61');
  await expect(vera.line('function heal')).toContainText('most 1');
  await expect(vera.line('Math.max(most')).toContainText('amount 3');
  await expect(vera.line('Math.max(most')).toBeInViewport();
});

test('a mana is left after spending all of it', async ({ vera }) => {
  await playWithBug(vera, 'gauge.ts', 'Math.max(0', 'Math.max(1', 3);
  await vera
    .pane('Game')
    .getByRole('button', { name: /^Mana 1/ })
    .click();
  await vera.button('The line that wrote the value').click();
  await vera.expectLine(/Math.max\(1.*mana.value 5 → 1/s);
  await expect(vera.group('Variables')).toContainText(/amount\s*-5/);
});

test('an attack is refused for a guard that is not there', async ({ vera }) => {
  await playWithBug(vera, 'derives.ts', 'guards.length > 0', 'guards.length >= 0', 10);
  await expect(vera.pane('Source tree')).toContainText('a guard before any other');
  await vera
    .line('derived.exposed')
    .getByRole('button', { name: /^derived.exposed.rival/ })
    .first()
    .click();
  await expect(vera.group('Calls')).toContainText('derive exposed');
  await vera.button('Into').click();
  await vera.line('function exposedOn').getByRole('button', { name: 'Next call' }).click();
  await expect(vera.line('function exposedOn')).toContainText('side "rival"');
  await expect(vera.line('const guards')).toContainText('guards []');
  await expect(vera.line('guards.length >= 0')).toContainText('returned []');
  await expect(vera.line('guards.length >= 0')).toBeInViewport();
});
