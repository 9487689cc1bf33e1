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

const DICE = `export default {
  name: 'dice',
  setup: () => ({ n: 0 }),
  rules: { Add: (_, { state }) => ({ effects: [{ type: 'Added', by: state.n === 1 ? Math.ceil(Math.random() * 2) : 1 }] }) },
  apply: { Added: (state, { by }) => { state.n += by; } },
  outcome: () => undefined,
  moves: ({ state }) => (state.n < 4 ? [{ type: 'Add' }] : []),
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
  await expect(wiring.getByRole('status')).toContainText('1 fault and 1 unwired part in 12 steps');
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

test('a fault that makes no step fail opens with its message too', async ({ vera }) => {
  writeFileSync(join(vera.folder, 'game.ts'), DICE);
  await vera.open([join(vera.folder, 'game.ts')]);
  await vera.press('5');
  await vera.pane('Wiring').getByLabel('Games').fill('2');
  await vera.button('Run check').click();
  await expect(vera.pane('Wiring')).toContainText(/still open\s*2 random games/);
  await vera.button(/^NONDETERMINISM/).click();
  await vera.expectStep(2, 2);
  await expect(vera.selected('Steps')).toContainText('NONDETERMINISM');
  await expect(vera.pane('Source tree')).toContainText('the call of Math.random at game.ts:');
  await vera.press('5');
  await vera.button(/^STUCK/).click();
  await expect(vera.pane('Source tree')).toContainText('No move is on offer');
});

test('a play that reaches a breakpoint opens as a branch from the cursor', async ({ vera, page }) => {
  writeFileSync(join(vera.folder, 'game.ts'), ECHO);
  await vera.open([join(vera.folder, 'game.ts')]);
  await vera.button('Ring').click();
  await vera.expectStep(1, 1);
  await vera.add('Add a breakpoint', 'rings = 4');
  await vera.button('Find a play that reaches this').click();
  await vera.expectStep(2, 2);
  await expect(page.getByText('Reached in 1 command from step 1.')).toBeVisible();
  await expect(page.getByText('reaches rings = 4').first()).toBeVisible();

  await vera.add('Add a breakpoint', 'rings = 3');
  await vera.button('Find a play that reaches this').nth(1).click();
  await expect(page.getByText(/^No play from step 2 reached this/)).toBeVisible();
  await vera.expectAccessible();

  // An answer is about the code and the branch that it was found for.
  writeFileSync(join(vera.folder, 'game.ts'), `${ECHO}\n// Edited.`);
  await expect(page.getByText(/^No play from|^Reached in/)).toHaveCount(0);
  await vera.button('Find a play that reaches this').first().click();
  await expect(page.getByText('It holds at step 2 already.')).toBeVisible();
  await vera.goTo('0');
  await vera.button('Ring').click();
  await expect(page.getByText('It holds at step 2 already.')).toHaveCount(0);
});
