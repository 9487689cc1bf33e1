// The page's side of the desktop bridge, with the shell stood in for.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeGame } from '../game-host/faulty-game.ts';
import { expect, test } from './debugger.ts';

test('the shell’s menu, dialogs and opened files drive the page', async ({ vera, page }) => {
  const [game, saved] = [writeGame(vera.folder), join(vera.folder, 'out.vera.jsonl')];
  await page.addInitScript(
    ([game, saved]) => {
      window.veraShell = {
        setMenu: (actions) => (window.menu = structuredClone(actions)),
        onAction: (listener) => (window.choose = listener),
        onOpenPath: (listener) => listener(game),
        chooseSavePath: async () => saved,
      };
    },
    [game, saved],
  );
  await vera.open([]);
  const enabled = () => page.evaluate(() => window.menu.find(({ id }) => id === 'start').enabled);
  await expect(vera.button('Add 1')).toBeVisible();
  expect(await enabled()).toBe(false);
  await vera.button('Add 1').click();
  await expect.poll(enabled).toBe(true);
  await page.evaluate(() => ['start', 'export'].forEach(window.choose));
  await vera.expectStep(0, 1);
  await expect(vera.pane('Send')).toContainText('Exported to');
  expect(existsSync(saved)).toBe(true);
});
