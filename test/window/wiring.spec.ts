import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './debugger.ts';

const ECHO = `export default {
  name: 'echo',
  setup: () => ({ rings: 0 }),
  rules: { Ring: () => ({ effects: [{ type: 'Bell.Ring' }] }), Hush: () => ({ effects: [] }) },
  apply: { 'Bell.Ring': (state) => { state.rings++; } },
  reactions: { 'Bell.Ring': { echo: (_, { state }) => (state.rings % 2 ? [{ type: 'Bell.Ring' }] : []) } },
  invariants: { quiet: ({ rings }) => rings < 6 },
  moves: () => [{ type: 'Ring' }],
};`;

test('a check can be cancelled, marks what is dead, and opens a fault at its step', async ({ vera, page }) => {
  writeFileSync(join(vera.folder, 'game.ts'), ECHO);
  await vera.open([join(vera.folder, 'game.ts')]);
  await vera.button('Wiring').click();
  const wiring = vera.pane('Wiring');
  await wiring.getByLabel('Games').fill('5000000');
  await vera.button('Run check').click();
  await vera.button('Cancel').click();

  await wiring.getByLabel('Games').fill('4');
  await vera.button('Run check').click();
  await expect(wiring.getByRole('status')).toContainText('1 fault and 1 unwired part in 800 steps');
  await expect(vera.button('command Hush: never sent')).toBeDisabled();
  await expect(vera.button(/^reaction echo: .*in a cycle$/)).toBeVisible();
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await vera.expectAccessible();
  }

  await vera.button(/^INVARIANT/).click();
  await vera.expectStep(3, 3);
  await expect(vera.pane('Source tree')).toContainText('The invariant quiet was broken');
  await vera.press('5');
  await expect(wiring.getByRole('status')).toContainText('1 fault');
});

test("a trace's wiring needs no game, and a part leads to an occurrence", async ({ vera }) => {
  await vera.open(['fixtures/rust/kill-chain.debug.txt']);
  await vera.press('Home', '5');
  await expect(vera.button('Run check')).toBeHidden();
  await vera.button(/^effect Combat\.Kill: emitted 1 time/).click();
  await expect(vera.selected()).toContainText('Combat.Kill');
});
