import { execFileSync } from 'node:child_process';
import { readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { marked, RULES, writeFiles, writeGame } from '../game-host/faulty-game.ts';
import { CLI, expect, test } from './debugger.ts';

const place = (name) => `${marked(name).file}:${marked(name).line}`;

test('each way of going wrong shows in place, and play carries on', async ({ vera }) => {
  await vera.open([writeGame(vera.folder), '--timeout', '3']);
  const faults = [
    ['Throw', 'GAME_THREW', 'Throw'],
    ['Spin', 'TIMEOUT', 'spin'],
    ['Echo', 'CASCADE_LIMIT', 'again'],
    ['Exit', 'EXIT', 'Exit'],
    ['Sink', 'INVARIANT', 'afloat'],
  ];
  for (const [index, [type, code, mark]] of faults.entries()) {
    await vera.send({ type });
    const alert = vera.pane('Source tree').getByRole('alert');
    await expect(alert).toContainText(code);
    await expect(alert).toContainText(place(mark));
    await vera.send({ type: 'Add' });
    await expect(vera.group('This step')).toContainText(new RegExp(`count\\s+${index}\\s*→\\s*${index + 1}`));
  }
  await vera.press('x');
  await vera.expectStep(1, 10);
  await vera.button(place('Throw')).click();
  await expect(vera.markedLine()).toContainText("throw new Error('boom')");
});

test('running out of memory shows in place too', async ({ vera }) => {
  await vera.open([writeGame(vera.folder), '--timeout', '600', '--memory', '128']);
  await vera.send({ type: 'Hoard' });
  await expect(vera.pane('Source tree').getByRole('alert')).toContainText('OUT_OF_MEMORY');
  await vera.button('Add 1').click();
  await vera.expectStep(2, 2);
});

test('a game that does not load says where, and opens once it is mended', async ({ vera, page }) => {
  await vera.open([writeGame(vera.folder, { 'parts/rules.ts': 'export const rules = {\n  Add: () => ,\n};' })]);
  await expect(page.getByRole('alert')).toContainText(/SYNTAX.*parts\/rules.ts:2/s);
  writeFiles(vera.folder, { 'parts/rules.ts': RULES, 'game.ts': 'export const game = {};' });
  await expect(page.getByRole('alert')).toContainText('default export');
  writeGame(vera.folder);
  await vera.button('Add 1').click();
  await vera.expectStep(1, 1);
  await expect(page.getByRole('alert')).toBeHidden();
});

test('what a game prints or returns stays text', async ({ vera, page }) => {
  const markup = '<img src=x onerror=alert(1)>';
  await vera.open([writeGame(vera.folder)]);
  await vera.send({ type: 'Say', text: markup });
  await vera.tab('Console');
  await expect(vera.pane('Log')).toContainText(`said ${markup}`);
  await expect(vera.box(`command Say text "${markup}"`)).toBeVisible();
  await expect(page.locator('img')).toHaveCount(0);
});

test('a run that was killed is offered again', async ({ vera }) => {
  await vera.open([writeGame(vera.folder)]);
  await vera.button('Add 1').click();
  await vera.expectStep(1, 1);
  await vera.stop('SIGKILL');
  await expect(vera.page.getByRole('alert')).toContainText('server has stopped');
  await vera.open([]);
  await vera.button('Recover').click();
  await vera.button('Add 2').click();
  await vera.expectStep(2, 2);
});

test('a question that fails says why in its pane, until one succeeds', async ({ vera }) => {
  const trace = join(vera.folder, 'long.vera.jsonl');
  execFileSync(process.execPath, [CLI, 'run', writeGame(vera.folder), '--random', '3000', '--out', trace]);
  await vera.open([trace]);
  await expect(vera.pane('Source tree')).toContainText('step 3,000');
  // The window reads its own copy of the trace.
  const histories = join(vera.folder, '.home/histories');
  truncateSync(join(histories, readdirSync(histories)[0], '1.vera.jsonl'), 100);
  await vera.goTo('900');
  for (const pane of ['Steps', 'Source tree', 'Inspector'])
    await expect(vera.pane(pane).getByRole('alert').first()).toContainText('has changed since it was opened');
  await vera.press('End');
  await expect(vera.pane('Source tree')).toContainText('step 3,000');
  await expect(vera.pane('Source tree').getByRole('alert')).toBeHidden();
});

test('a bug of ours is shown as ours, with its stack', async ({ vera, page }) => {
  // The page is made to ask for changes with no scope, which the server does not expect.
  await page.routeWebSocket(/rpc$/, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((text) => server.send(String(text).replace(/("m":"changes","a":\[0,)\{.*?\}/, '$1null')));
  });
  await vera.open([writeGame(vera.folder)]);
  await vera.button('Add 1').click();
  await expect(vera.pane('Inspector').getByRole('alert')).toContainText(/INTERNAL.*bug in vera-kit.*TypeError.* at /s);
  await expect(vera.box('command Add')).toBeVisible();
});
