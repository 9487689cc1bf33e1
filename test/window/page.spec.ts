import { execFileSync } from 'node:child_process';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { CLI, deliver, expect, exportPage, ROOT, test } from './debugger.ts';

const DUNGEON = join(ROOT, 'fixtures/traces/dungeon.vera.jsonl');
const FAILING = join(ROOT, 'fixtures/traces/failing.vera.jsonl');
const GAME = ['--game', 'fixtures/games/dungeon/game.ts'];
const [HEADER, ...STEPS] = readFileSync(FAILING, 'utf8').trim().split('\n');
const REJECTED = STEPS[2];

function traceOf(folder: string, lines: string[]): string {
  writeFileSync(join(folder, 'made.vera.jsonl'), `${lines.join('\n')}\n`);
  return join(folder, 'made.vera.jsonl');
}

async function choose(vera, file) {
  const chooser = vera.page.waitForEvent('filechooser');
  await vera.act('Open…');
  await (await chooser).setFiles(file);
}

test('it opens from disk on the first failure, answers there, and asks nothing of any network', async ({
  vera,
  page,
}) => {
  const requests = [];
  page.on('request', (request) => /^(data|blob):/.test(request.url()) || requests.push(request.url()));
  const url = exportPage(vera.folder, traceOf(vera.folder, [HEADER, ...STEPS, REJECTED]));
  await page.goto(url);
  await vera.expectStep(6, 7);
  await expect(vera.pane('Source tree')).toContainText('The invariant alive was broken');
  await vera.expectAccessible();

  await vera.add('Add a watch', 'hp');
  await vera.add('Add a breakpoint', 'hp < 5');
  await vera.press('Home', 'b');
  await vera.expectStep(5, 7);
  await vera.press('End', '3');
  await vera.add('Why a path', 'hp');
  await expect(vera.selected()).toContainText('Player.Hurt');
  await expect.poll(() => page.url()).toBe(`${url}#step=5&effect=3&path=hp&fromStep=7`);
  await page.reload();
  await expect(vera.selected()).toContainText('Player.Hurt');
  await expect(vera.pane('Inspector')).toContainText('hp < 5');
  await page
    .getByRole('searchbox')
    .or(page.getByRole('textbox', { name: /Filter/ }))
    .first()
    .fill('domain:Combat');
  await expect(vera.pane('Steps')).toContainText('The filter hides 5 steps');
  await vera.press('5');
  await expect(vera.pane('Wiring')).toContainText('Player.Hurt');

  const download = page.waitForEvent('download');
  await vera.button('Export').click();
  expect(readFileSync(await (await download).path(), 'utf8')).toBe(
    readFileSync(join(vera.folder, 'made.vera.jsonl'), 'utf8'),
  );
  expect(new Set(requests.map((each) => each.split('#')[0]))).toEqual(new Set([url]));
  await expect(page.getByRole('alert').filter({ hasText: 'INTERNAL' })).toHaveCount(0);
});

test('written again from another run, it opens on that run’s failure', async ({ vera, page }) => {
  const url = exportPage(vera.folder, DUNGEON);
  await page.goto(`${url}#step=40`);
  await vera.expectStep(40, 96);
  exportPage(vera.folder, FAILING);
  await page.reload();
  await expect(page.getByRole('alert').filter({ hasText: 'The address is of another run' })).toBeVisible();
  await vera.press('Home');
  await vera.expectStep(0, 6);
  await page.goto('about:blank');
  await page.goto(url);
  await vera.expectStep(6, 6);
});

test('it shows the stored views, and no control that needs the game', async ({ vera, page }) => {
  await page.goto(`${exportPage(vera.folder, DUNGEON, ...GAME)}#effect=100`);
  await vera.expectStep(37, 96);
  await expect(vera.pane('Game')).toContainText('after step 37');
  await expect(vera.pane('Game')).toContainText('HP 30/36');
  await vera.expectAccessible();
  await vera.pane('Game').getByRole('button', { name: /^HP/ }).click();
  await vera.expectStep(35, 96);
  await expect(page).toHaveURL(/#step=35&effect=97&path=player.hp&fromStep=37$/);
  await expect(vera.pane('Game').getByRole('button', { name: /send/i })).toHaveCount(0);

  const needsGame =
    /choose (the|its) game|send|restart|reload|check|scenario|test|edit|skip|force|script|attach|console|code pane|editor/i;
  for (const key of ['1', '2', '3', '4', '5', '?', 'ControlOrMeta+k']) {
    await vera.press(key);
    const controls = await page.locator('button, [role=tab], [role=option], dialog .group p').allInnerTexts();
    expect(
      controls.filter((text) => needsGame.test(text)),
      key,
    ).toEqual([]);
    if (key.length > 1 || key === '?') await page.keyboard.press('Escape');
  }
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('text in a trace stays text', async ({ vera, page }) => {
  const text = '</script><!--<script>document.title="run"</script><img src=x onerror=alert(1)>\u2028$&%HASHES%';
  const [header, step] = [JSON.parse(HEADER), JSON.parse(REJECTED)];
  const lines = [
    { ...header, game: text },
    { ...step, command: { type: text }, rejected: text },
  ];
  await page.goto(
    exportPage(
      vera.folder,
      traceOf(
        vera.folder,
        lines.map((each) => JSON.stringify(each)),
      ),
    ),
  );
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(text);
  await expect(vera.pane('Source tree')).toContainText(text);
  await expect(page.locator('img')).toHaveCount(0);
});

test('other traces are dropped on it, to open or to compare', async ({ vera, page }) => {
  const other = exportPage(join(vera.folder, 'other'), DUNGEON, ...GAME);
  await page.goto(exportPage(vera.folder, FAILING));
  await vera.expectStep(6, 6);
  await deliver(page, 'drop', [HEADER, ...STEPS.slice(0, 4)].join('\n'), 'short.vera.jsonl', 1400);
  await expect(vera.pane('Compare')).toContainText('short.vera.jsonl');
  await expect(vera.pane('Compare')).toContainText('ends after step 4, and “main” goes on to step 6');
  await deliver(page, 'drop', 'not a trace');
  await expect(page.getByRole('alert').first()).toContainText('dropped.vera.jsonl is not a trace');
  await expect(vera.pane('Compare')).toBeVisible();

  await deliver(page, 'drop', readFileSync(new URL(other), 'utf8'), 'other.html');
  await vera.expectStep(96, 96);
  await expect(vera.pane('Game')).toContainText('after step 96');
  await expect.poll(() => new URL(page.url()).hash).toBe('');
  await choose(vera, join(ROOT, 'fixtures/traces/rust.txt'));
  await expect(page.getByText('A Rust trace holds effects only')).toBeVisible();

  const members = Buffer.concat([HEADER, ...STEPS].map((line) => gzipSync(`${line}\n`)));
  const packed = (buffer) => ({ name: 'packed.gz', mimeType: 'application/gzip', buffer: Buffer.from(buffer) });
  await choose(vera, packed(members));
  await vera.expectStep(6, 6);
  await choose(vera, packed(members.subarray(0, -40)));
  await expect(page.getByText('packed.gz is cut short')).toBeVisible();
  await choose(vera, packed(members.with(members.length - 6, members.at(-6) ^ 1)));
  await expect(page.getByText('packed.gz is a damaged gzip file')).toBeVisible();

  const huge = traceOf(vera.folder, [HEADER]);
  truncateSync(huge, 501 * 2 ** 20);
  await choose(vera, huge);
  await expect(page.getByText('made.vera.jsonl is over the limit of 500 MB')).toBeVisible();
});

test('a link waits for its place in a long trace', async ({ vera, page }) => {
  const url = exportPage(
    vera.folder,
    traceOf(vera.folder, [HEADER, ...Array(150_000).fill(REJECTED), ...STEPS, REJECTED]),
  );
  await page.goto(`${url}#effect=2`);
  await vera.expectStep(150_002, 150_007);
  const fresh = await page.context().newPage();
  await fresh.goto(url);
  await expect(fresh.getByRole('region', { name: 'Steps' })).toContainText('150,006 of 150,007');
});

test('a cut page says so, and takes another trace', async ({ vera, page }) => {
  const url = new URL(exportPage(vera.folder, DUNGEON));
  writeFileSync(url, readFileSync(url).subarray(0, -200));
  await page.goto(url.href);
  await expect(page.getByRole('alert')).toContainText('run.html is cut short before its trace');
  await deliver(page, 'drop', readFileSync(FAILING, 'utf8'));
  await vera.expectStep(6, 6);
});

test('the served window exports a page with its views, compares with a drop, and opens the page', async ({
  vera,
  page,
}) => {
  await vera.open([DUNGEON, ...GAME]);
  await deliver(page, 'drop', readFileSync(DUNGEON, 'utf8'), 'stored.vera.jsonl', 1400);
  await expect(vera.pane('Compare')).toContainText('The two are the same');
  await vera.button('Ways to export').click();
  const download = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'One page' }).click();
  const path = join(vera.folder, (await download).suggestedFilename());
  await (await download).saveAs(path);
  expect(execFileSync(process.execPath, [CLI, 'diff', path, DUNGEON], { encoding: 'utf8' })).toContain('the same');

  await page.goto(pathToFileURL(path).href);
  await expect(page).toHaveURL(/dungeon\.html/);
  await expect(vera.pane('Game')).toContainText('HP');
  await vera.stop();
  await vera.open([path]);
  await expect(vera.pane('Game')).toContainText('after step 96');
  await expect(vera.button('Choose the game…')).toBeVisible();
});
