import { expect, test } from './debugger.ts';

for (const colorScheme of ['light', 'dark'] as const) {
  test.describe(colorScheme, () => {
    test.use({ colorScheme, viewport: { width: 1024, height: 640 } });

    test('every pane, tab and dialog passes axe, and fits the smallest window', async ({ vera, page }) => {
      await vera.open([]);
      await expect(vera.pane('Examples')).toBeVisible();
      await vera.expectAccessible();
      await vera.playTour(...((colorScheme === 'dark' ? ['dungeon', 96] : ['cards', 70]) as [string, number]));
      await vera.goTo('#22');
      await vera.expectAccessible();
      for (const name of ['Timeline', 'Steps', 'Source tree', 'Inspector', 'Game', 'Code', 'Send']) {
        await expect(vera.pane(name)).toBeInViewport({ ratio: 0.99 });
      }
      await expect(vera.button('More actions')).toBeInViewport({ ratio: 1 });

      await vera
        .group('This effect')
        .getByTitle(/^Why did/)
        .first()
        .click();
      await expect(vera.group('Writes, newest first')).toBeVisible();
      await vera.expectAccessible();
      for (const key of ['2', '4', 'o', '?', 'ControlOrMeta+k', 'ControlOrMeta+o']) {
        await vera.press(key);
        await vera.expectAccessible();
        await page.keyboard.press('Escape');
      }
    });
  });
}
