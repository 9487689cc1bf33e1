import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../game-host/faulty-game.ts';
import { CLI, expect, exportPage, ROOT, test, tour } from './debugger.ts';
import { hexes } from './hex-game.ts';

const chess = (fen?: string) => ['fixtures/games/chess/game.ts', '--options', JSON.stringify({ fen })];
const item = (vera, start: string) => vera.pane('Game').getByRole('button', { name: new RegExp(`^${start}\\b`) });
const steps = (vera) => vera.pane('Steps').getByRole('button', { name: /^Step/ });

async function click(vera, ...names: string[]) {
  for (const name of names) await item(vera, name).click();
}

/** Waits until just these items have a mark. Each is given by the start of its name. */
function expectMarked(vera, mark: RegExp, names: string[]) {
  const marked = vera.pane('Game').getByRole('button', { name: mark });
  const starts = async () =>
    (await marked.evaluateAll((all) => all.map((each) => /^(hex \S+\d|\w+)/.exec(each.ariaLabel)[0]))).sort();
  return expect.poll(starts).toEqual(names.toSorted());
}
const [LIT, CHANGED] = [/: pick$/, /\(changed\)/];

test('chess is played by clicking, with second thoughts, castling and a promotion', async ({ vera, page }) => {
  await vera.open(chess('6k1/1P6/8/8/8/8/4P3/4K2R b K - 0 1'));
  await expectMarked(vera, LIT, ['g8']);
  // These do not wait for the board to catch up.
  await page.evaluate(() => {
    for (const square of ['g8', 'g7', 'e2']) document.querySelector<HTMLElement>(`.cell[title^=${square}]`).click();
  });
  await expectMarked(vera, LIT, ['e3', 'e4']);
  await expect(vera.pane('Send').getByRole('button', { name: /–/ })).toHaveText(['e2–e3', 'e2–e4']);
  await click(vera, 'e1');
  await expectMarked(vera, LIT, ['d1', 'd2', 'f1', 'f2', 'g1']);
  await vera.expectAccessible();
  for (const startAgain of [() => page.keyboard.press('Escape'), () => click(vera, 'e1'), () => click(vera, 'a5')]) {
    await startAgain();
    await expectMarked(vera, LIT, ['b7', 'e1', 'e2', 'h1']);
    await vera.expectStep(1, 1);
    await click(vera, 'e1');
  }
  await click(vera, 'g1');
  await expectMarked(vera, CHANGED, ['e1', 'f1', 'g1', 'h1', 'To', 'Castling', 'Quiet']);
  await click(vera, 'g7', 'g6', 'b7', 'b8');
  await vera.group('Move in hand').getByRole('button', { name: 'b7–b8, knight' }).click();
  await expect(item(vera, 'b8, white knight')).toBeVisible();
  await vera.expectStep(4, 4);

  await item(vera, 'g6').click({ button: 'right' });
  await vera.expectStep(3, 4);
  await expectMarked(vera, CHANGED, ['g6', 'g7']);
});

test('a move is made by keyboard alone, and one made in the past starts a branch', async ({ vera, page }) => {
  await vera.open(chess('k7/4P3/8/8/8/8/8/K7 w - - 0 1'));
  for (const keys of [['t'], ['t'], ['t', 't']]) {
    await expect(
      vera
        .pane('Game')
        .getByRole('button', { name: /: pick$|rook$/ })
        .first(),
    ).toBeVisible();
    for (const key of [...keys, 'Enter']) await page.keyboard.press(key);
  }
  await expect(item(vera, 'e8, white rook')).toBeVisible();
  await click(vera, 'a8');
  await vera.press('Home');
  await expect(vera.group('Move in hand')).toBeHidden();
  await click(vera, 'a1', 'b1');
  await expect(vera.button(/from step 0/)).toBeVisible();
  await expect(steps(vera)).toHaveAccessibleName(/from "a1" to "b1"/);
});

test('a finished board keeps its file letters in a small window', async ({ vera, page }) => {
  await page.setViewportSize({ width: 1024, height: 640 });
  await vera.playTour('chess', 34);
  await expect(vera.pane('Game').getByRole('status', { name: 'Outcome' })).toContainText('checkmate');
  await expect.poll(() => vera.group('Map').evaluate((map) => map.scrollHeight - map.clientHeight)).toBe(0);
  const [square, map] = [await item(vera, 'a1').boundingBox(), await vera.group('Map').boundingBox()];
  expect(square.y + 2 * square.height).toBeLessThanOrEqual(map.y + map.height);
});

test('a card is played at one click, and an attack takes its target at a second', async ({ vera }) => {
  await vera.open(tour('cards'));
  await vera.press(...Array(7).fill('.'));
  await vera.expectStep(7, 7);
  await vera
    .group('Your hand')
    .getByRole('button', { name: /#5 .*: pick$/ })
    .click();
  await expect(vera.selected('Steps')).toHaveAccessibleName(/Play card 5/);
  await vera.button('End turn').click();
  await vera.expectStep(9, 9);
  await vera
    .group('Your board')
    .getByRole('button', { name: /#7 .*: pick$/ })
    .click();
  await expect(vera.group('Move in hand')).toContainText('#7');
  await vera.expectAccessible();
  await click(vera, 'Rival \\d+');
  await expect(vera.selected('Steps')).toHaveAccessibleName(/Attack attacker 7 target "rival"/);
});

test('a hex map is played, panned and zoomed', async ({ vera, page }) => {
  await vera.open(hexes(vera.folder));
  // The army and the word lie over this hex.
  await click(vera, 'hex 0,0');
  await expectMarked(
    vera,
    LIT,
    ['1,0', '0,1', '-1,1', '-1,0', '0,-1', '1,-1'].map((at) => `hex ${at}`),
  );
  await vera.expectAccessible();
  await click(vera, 'hex 1,0');
  await expectMarked(vera, CHANGED, ['hex 0,0', 'hex 1,0']);
  await vera.goTo('#1');
  await expectMarked(vera, CHANGED, ['hex 1,0']);
  await vera.press('End');

  const box = () => item(vera, 'hex 1,0').boundingBox();
  const fitted = await box();
  await item(vera, 'hex 1,0').hover();
  await page.mouse.wheel(0, -500);
  await expect.poll(async () => (await box()).width / fitted.width).toBeGreaterThan(1.8);
  const zoomed = await box();
  await page.mouse.down();
  await page.mouse.move(fitted.x + fitted.width / 2 - 40, fitted.y + fitted.height / 2, { steps: 4 });
  await page.mouse.up();
  expect((await box()).x - zoomed.x).toBeCloseTo(-40, -1);
  await expect(vera.group('Move in hand')).toBeHidden();
  await vera.press('t', 'Enter', 't', 'Space');
  await vera.expectStep(2, 2);
  expect((await box()).width).toBeCloseTo(zoomed.width, 0);
  await vera.button('Fit the map').click();
  expect((await box()).x).toBeCloseTo(fitted.x, 0);
});

test('picking reaches moves past those that a scene holds', async ({ vera }) => {
  await vera.open(hexes(vera.folder, { radius: 7, everywhere: true }));
  await click(vera, 'hex 6,1', 'hex 7,0');
  await expect(steps(vera)).toHaveAccessibleName(/from \{ q: 6, r: 1 \}/);
});

test('a move whose label throws says so, and is still sent', async ({ vera, page }) => {
  await vera.open(hexes(vera.folder, { unnamedRow: -2 }));
  await vera.act('March from 0,0 to 0,-1');
  await expect(vera.pane('Send')).toContainText(/“label” failed at hexes\.js:\d+: TypeError/);
  await expect(
    vera
      .pane('Send')
      .getByRole('button', { name: /no label$/ })
      .first(),
  ).toBeAttached();
  await vera.press('ControlOrMeta+k');
  await page.keyboard.type('r: -2');
  await page
    .getByRole('option', { name: /“label” failed/ })
    .first()
    .click();
  await expect(vera.selected('Steps')).toHaveAccessibleName(/to \{ r: -2/);
});

test('the manual’s route map is played', async ({ vera }) => {
  const [, code] = /file: routes\.ts -->\s+```ts\n(.*?)```/s.exec(
    readFileSync(join(ROOT, 'docs/game-module.md'), 'utf8'),
  );
  writeFiles(vera.folder, { 'routes.ts': code });
  await vera.open([join(vera.folder, 'routes.ts')]);
  await click(vera, 'Ash');
  await expectMarked(vera, LIT, ['Birch', 'Cedar']);
  await click(vera, 'Cedar');
  await expect(vera.pane('Game').getByRole('button', { name: CHANGED })).toHaveAccessibleName(/built\[1\]/);
  await expect(vera.pane('Send').getByRole('button', { name: / to / })).toHaveText(['Ash to Birch', 'Birch to Cedar']);
});

test('in an exported page a shape is marked and explained, and nothing can be picked', async ({ vera, page }) => {
  const [game] = hexes(vera.folder);
  const trace = join(vera.folder, 'march.vera.jsonl');
  const input = '{"type":"March","from":{"q":0,"r":0},"to":{"q":1,"r":0}}';
  execFileSync(process.execPath, [CLI, 'run', game, '--commands', '-', '--out', trace], { input });
  await page.goto(exportPage(vera.folder, trace, '--game', game));
  await expectMarked(vera, CHANGED, ['hex 0,0', 'hex 1,0']);
  await expectMarked(vera, LIT, []);
  await click(vera, 'hex 1,0');
  await expect(vera.selected()).toContainText('Army.Arrive');
});

test('the words of a shape stay text, and its colour cannot be an address', async ({ vera }) => {
  const words = '<image href="x"/><b>bold</b>';
  await vera.open(hexes(vera.folder, { words }));
  await expect(vera.group('Map').locator('text')).toHaveText(words);
  await vera.open(hexes(vera.folder, { ink: 'url(paint.svg#a)' }));
  await expect(vera.pane('Game').getByRole('alert')).toContainText('shapes[20].fill must be a colour');
  await expect(vera.button('March from 0,0 to 1,0')).toBeVisible();
});

test('random moves fill an empty history, stop at an outcome, and can be cancelled', async ({ vera }) => {
  await vera.open(chess('k7/8/8/8/8/8/8/KQ6 w - - 90 60'));
  await vera.button('Play 100 random moves').click();
  await expect(vera.pane('Send')).toContainText(/Played \d+ random moves: the game is over/);

  await vera.open(hexes(vera.folder));
  await vera.act('Play random moves');
  await vera.answer('1,000,000');
  await expect(steps(vera).first()).toBeVisible();
  await vera.button('Cancel').click();
  await expect(vera.button('Cancel')).toBeHidden();
  await expect(vera.page.getByRole('alert')).toBeHidden();
  await vera.press('End');
  await vera
    .pane('Send')
    .getByRole('button', { name: /^March/ })
    .first()
    .click();
  await expect(vera.pane('Game').getByRole('button', { name: CHANGED })).toHaveCount(2);
});

test('after a move that was out of sight, Send starts from its first move again', async ({ vera, page }) => {
  await page.setViewportSize({ width: 1024, height: 640 });
  await vera.open(['fixtures/games/chess/game.ts']);
  const moves = vera.pane('Send').locator('.moves button');
  await expect(moves.last()).not.toBeInViewport();
  await moves.last().press('Enter');
  await vera.expectStep(1, 1);
  await expect(moves.first()).toHaveText(/7|8/);
  await expect(moves.first()).toBeInViewport();
});
