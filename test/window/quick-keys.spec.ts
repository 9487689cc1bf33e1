import { attack } from '../stepping/arena.ts';
import { playArena } from './arena.ts';
import { expect, test } from './debugger.ts';

/** Gives a function that does something while the server's answers are held back. */
async function slowServer(page) {
  let held: (() => void)[] | undefined;
  await page.routeWebSocket(/rpc$/, (socket) => {
    socket.connectToServer().onMessage((text) => (held ? held.push(() => socket.send(text)) : socket.send(text)));
  });
  return async (act: () => Promise<unknown>) => {
    held = [];
    await act();
    for (const send of held) send();
    held = undefined;
  };
}

test('a key that follows a move at once acts on where the move ends', async ({ vera, page }) => {
  const atOnce = await slowServer(page);
  await playArena(vera, [attack(2), attack(7), attack(1)]);
  const expectEditing = async (step: number, id: number) => {
    await expect(vera.dialog()).toContainText(`Edit step ${step}`);
    await expect(vera.dialog().getByLabel('JSON')).toHaveValue(new RegExp(`"id": ?${id}`));
    await page.keyboard.press('Escape');
    await expect(vera.dialog()).toBeHidden();
  };
  await vera.expectLine('@find');
  await atOnce(() => vera.press('ArrowUp', 'e'));
  await expectEditing(2, 7);
  await atOnce(() => vera.press('End', 'e'));
  await expectEditing(3, 1);

  await atOnce(() => vera.press('ArrowUp', 'ArrowUp', 'n', 'n', 'l'));
  await vera.expectStep(1, 3);
  await vera.expectLine('@level');
  await expect(vera.group('Breakpoints')).toContainText('game.ts:29');

  await atOnce(async () => {
    await vera.press('ArrowDown');
    await vera.button('Skip').click();
  });
  await vera.expectStep(1, 2);
  await expect(vera.pane('Steps')).not.toContainText('id 7');
});

test('Edit, right after a move of the game, edits that move', async ({ vera, page }) => {
  const atOnce = await slowServer(page);
  await vera.open(['fixtures/games/starter/game.ts']);
  const move = vera
    .pane('Send')
    .getByRole('button', { name: /^Attack/ })
    .first();
  await move.click();
  await expect(vera.button('Edit')).toBeVisible();
  await atOnce(async () => {
    await move.click();
    await vera.press('e');
  });
  await expect(vera.dialog()).toContainText('Edit step 2');
});

test('the game is labelled with the moment of its picture, while that of the cursor is on its way', async ({
  vera,
  page,
}) => {
  const atOnce = await slowServer(page);
  await vera.open(['fixtures/games/starter/game.ts']);
  await vera
    .pane('Send')
    .getByRole('button', { name: /^Attack/ })
    .first()
    .click();
  await expect(vera.pane('Game')).toContainText('at step 1');
  await atOnce(async () => {
    await vera.button('Start').click();
    await vera.expectStep(0, 1);
    await expect(vera.pane('Game')).toContainText('at step 1');
  });
  await expect(vera.pane('Game')).toContainText('at the start');
});
