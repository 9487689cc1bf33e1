import { attack } from '../stepping/arena.ts';
import { playArena } from './arena.ts';
import { expect, test } from './debugger.ts';

test.use({ viewport: { width: 1024, height: 640 } });

test('a narrow pane cuts no word of its header, and a failed step keeps its name', async ({ vera, page }) => {
  await playArena(vera, [...Array(999).fill(attack(7)), { type: 'Look' }]);
  const summary = vera.pane('Source tree').getByTitle(/^step 1,000/);
  const [room, first] = [await summary.boundingBox(), await summary.getByText('step 1,000').boundingBox()];
  const isOutOfSight = first.y >= room.y + room.height - 1;
  expect(isOutOfSight || first.x >= room.x).toBe(true);
  const name = page.getByText('✕ Look');
  expect(await name.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
});

test('the first screen shows each example’s lesson beside recent files and earlier runs', async ({ vera }) => {
  for (const name of ['starter', 'dungeon', 'cards', 'chess']) {
    await vera.stop();
    await vera.open([`fixtures/games/${name}/game.ts`]);
    await vera.button('Play 100 random moves').click();
    await expect(vera.button(/^Step \d+:/).first()).toBeVisible();
  }
  await vera.act('Close');
  await expect(vera.pane('Recent').getByRole('button')).toHaveCount(4);
  await expect(vera.pane('Earlier runs').getByRole('button')).toHaveCount(4);
  for (const example of await vera.pane('Examples').getByRole('button').all())
    await expect(example).toBeInViewport({ ratio: 1 });
  await vera.expectAccessible();
});

test('the marked line stays in sight when Code shrinks, unless it was scrolled away', async ({ vera, page }) => {
  await playArena(vera, [attack(2)]);
  await vera.press('6');
  await vera.line('@earn').locator('code').click();
  await vera.press('6');
  await expect(vera.pane('Game')).toBeVisible();
  await vera.expectLine('@earn');

  await vera.group('Lines of game.ts').hover();
  await vera.wheelTo(vera.line('import { twice }'), -10_000);
  await page.setViewportSize({ width: 1100, height: 700 });
  await vera.expectAccessible();
  await expect(vera.line('import { twice }')).toBeInViewport();
});
