import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles, writeGame } from '../game-host/faulty-game.ts';
import { CLI, deliver, expect, ROOT, test } from './debugger.ts';

const rust = (name) => readFileSync(join(ROOT, 'fixtures/rust', name), 'utf8');

test('an exported trace opens on its failure with no code, and plays on once its game is chosen', async ({
  vera,
  page,
}) => {
  const game = writeGame(vera.folder);
  await vera.open([game]);
  for (const type of ['Add', 'Throw', 'Add']) await vera.send({ type });
  const download = page.waitForEvent('download');
  await vera.button('Export').click();
  const text = readFileSync(await (await download).path(), 'utf8');

  await vera.act('Close');
  await expect(vera.pane('Examples')).toContainText('dungeon');
  await deliver(page, 'drop', text);
  await vera.expectStep(2, 3);
  await expect(vera.pane('Source tree')).toContainText('boom');
  await expect(vera.pane('Game')).toContainText('The view needs the game');

  await deliver(page, 'drop', '{"not":"a trace"}', 'other.json');
  await expect(page.getByRole('complementary').getByRole('alert')).toContainText('other.json');
  await vera.expectStep(2, 3);

  await vera.pane('Send').getByRole('button', { name: 'Choose the game' }).click();
  await expect(vera.dialog().getByRole('textbox', { name: 'Path' })).not.toBeEmpty();
  await vera.add('Path', game);
  await vera.button('Add 2').click();
  await expect(vera.group('This step')).toContainText(/count\s+1\s*→\s*3/);
});

test('first launch opens an example, or a file from the picker', async ({ vera }) => {
  await vera.open([]);
  await vera.pane('Examples').getByRole('button', { name: 'cards' }).click();
  await expect(vera.group('Your hand')).toBeVisible();
  writeGame(vera.folder);
  await vera.press('ControlOrMeta+o');
  await expect(vera.dialog().getByRole('button', { name: 'game.ts' })).toBeVisible();
  await vera.add('Path', vera.folder);
  await expect(vera.dialog().getByRole('button', { name: 'parts' })).toBeVisible();
  await vera.dialog().getByRole('button', { name: 'game.ts' }).click();
  await expect(vera.page.getByRole('heading', { level: 1 })).toHaveText('counter');
});

test('pasted Rust text shows its chains and its guesses, and that it has no state', async ({ vera, page }) => {
  await vera.open([]);
  await deliver(page, 'paste', rust('kill-chain.debug.txt'));
  await expect(vera.group('Changes')).toContainText('no state to diff');
  // Its 14 effects are spread out, and not crowded into a span meant for a long run.
  await expect(page.getByRole('slider', { name: 'Cursor' })).toHaveAttribute('data-to', '32');
  await vera.goTo('#10');
  await expect(vera.group('Caused by')).toContainText(
    /Player.GainXp.*Quest.Complete.*Quest.Progress.*Combat.Kill.*rule_attack/s,
  );
  await deliver(page, 'paste', rust('ambiguous.display.txt'));
  await expect(vera.box('its trigger is a guess').first()).toBeVisible();
});

test('each domain of a game has a colour of its own, and keeps it in the game’s other files', async ({ vera }) => {
  // The hash of each of these names gives the same colour.
  const domains = ['A', 'L', 'W', 'b'];
  const game = `export default { name: 'hues', setup: () => ({}), rules: { Go: ({ to }) => ({ effects: to.map((type) => ({ type })) }) },
    apply: Object.fromEntries(${JSON.stringify(domains)}.map((type) => [type, () => {}])) };`;
  writeFiles(vera.folder, { 'game.mjs': game });
  const colorsAfter = async (to) => {
    await vera.open([join(vera.folder, 'game.mjs')]);
    await vera.send({ type: 'Go', to });
    // The server has kept the colours by the time that it answers a later call.
    await vera.send({ type: 'Go', to });
    const labels = to.map((domain) => vera.pane('Timeline').getByText(domain, { exact: true }));
    const colors = await Promise.all(labels.map((label) => label.evaluate((p) => getComputedStyle(p).color)));
    await vera.stop();
    return colors;
  };
  const first = await colorsAfter(domains);
  expect(new Set(first).size).toBe(4);
  expect(await colorsAfter(['b', 'L'])).toEqual([first[3], first[1]]);
});

test('5,000 effects, 65,536 changes and a long array are drawn a screen at a time', async ({ vera, page }) => {
  const game = `export default { name: 'large',
    setup: () => ({ hits: 0, list: Array.from({ length: 100000 }, (_, i) => i * 3), seen: Array(65536).fill(false) }),
    rules: { Storm: () => ({ effects: [...Array.from({ length: 5000 }, (_, n) => ({ type: 'Hit', n })), { type: 'RevealAll' }] }) },
    apply: { Hit: (state) => void state.hits++, RevealAll: (state) => void state.seen.fill(true) },
    view: () => ({ kind: 'grid', rows: Array(256).fill('.'.repeat(256)), cells: [{ x: 200, y: 200, glyph: '@', path: 'hits' }], focus: { x: 200, y: 200 } }) };`;
  writeFiles(vera.folder, { 'game.mjs': game });
  await vera.open([join(vera.folder, 'game.mjs')]);
  await vera.send({ type: 'Storm' });
  await expect(vera.box('4,991 more…')).toBeVisible();
  await expect(vera.button(/^@ at 200, 200/)).toBeInViewport();
  await vera.goTo('#5000');
  await expect(vera.selected()).toBeInViewport();
  await expect(page.getByRole('tab', { name: 'Changes' })).toContainText('65,536');
  await vera.group('This effect').getByRole('button', { name: 'seen[0]' }).hover();
  await vera.wheelTo(vera.group('This effect').getByRole('button', { name: 'seen[65535]' }), 5_000_000);
  await vera.tab('Why');
  await vera.add('Why a path', 'list[99999]');
  await vera.button('Show in State').click();
  await expect(vera.button('list[99999] is 299997. Why?')).toBeInViewport();
  expect(await page.locator('*').count()).toBeLessThan(3000);
});

test('a long list of steps scrolls to either end, and to a step far inside', async ({ vera, page }) => {
  const trace = join(vera.folder, 'long.vera.jsonl');
  execFileSync(process.execPath, [CLI, 'run', writeGame(vera.folder), '--random', '3000', '--out', trace]);
  await vera.open([trace]);
  const row = (step) => vera.pane('Steps').getByRole('button', { name: `Step ${step}:` });
  await expect(row(3000)).toBeInViewport();
  await row(3000).hover();
  await page.mouse.wheel(0, -1_000_000);
  await expect(row(1)).toBeInViewport();
  await page.mouse.wheel(0, 1_000_000);
  await expect(row(3000)).toBeInViewport();
  await vera.goTo('1500');
  await expect(row(1500)).toBeInViewport();
  await row(1500).click();
  await page.keyboard.press('Tab');
  await expect(page.getByRole('separator', { name: 'Resize steps and log' })).toBeFocused();
});
