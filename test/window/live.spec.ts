import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, test as base, type Page } from '@playwright/test';

const ROOT = join(import.meta.dirname, '../..');
const CLI = process.env.VERA_CLI ?? join(ROOT, 'dist/cli.js');
const GAME = join(ROOT, 'fixtures/games/dungeon/game.ts');

const test = base.extend({
  /** Starts a program, and gives the first line that it prints. */
  // eslint-disable-next-line no-empty-pattern
  start: async ({}, use, info) => {
    const children: ChildProcess[] = [];
    await use(async (...args: string[]) => {
      const child = spawn(process.execPath, args, { env: { ...process.env, VERA_HOME: info.outputPath('home') } });
      children.push(child);
      const [printed] = await once(child.stdout, 'data');
      return { line: String(printed).split('\n')[0], kill: () => (child.kill('SIGKILL'), once(child, 'close')) };
    });
    for (const child of children) child.kill();
  },
  dungeon: async ({ start, context }, use) => {
    const { line } = await start(join(GAME, '../page/serve.js'));
    const page = await context.newPage();
    const errors: Error[] = [];
    page.on('pageerror', (error) => errors.push(error));
    await page.goto(`${line}?seed=42`);
    const link = (text: string) => expect(page.locator('#link')).toHaveText(text);
    await use({
      ...{ page, link },
      async attach(address: string) {
        await page.getByLabel('Debugger address').fill(address);
        await page.getByRole('button', { name: 'Attach' }).click();
        await link('Debugger connected');
      },
      /** Each is two steps: a move toward the amulet, and the end of the turn. */
      async playTurns(count: number) {
        for (const key of 'te'.repeat(count)) await page.keyboard.press(key);
      },
      health: () => page.locator('dd').first().innerText(),
    });
    expect(errors).toEqual([]);
  },
});

const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
const status = (page: Page) => page.getByRole('status', { name: 'Live' });
const isAt = (page: Page, step: number, of: number) => expect(region(page, 'Steps')).toContainText(`${step} of ${of}`);
const shownAddress = async (page: Page) => /http[^']+/.exec(await page.locator('pre').innerText())![0];
const violations = async (page: Page) => (await new AxeBuilder({ page }).analyze()).violations;

test('the window follows the page from mid-game, only from the tail, and keeps a run across a reload', async ({
  page,
  start,
  dungeon,
}, info) => {
  const out = info.outputPath('run.vera.jsonl');
  const { line } = await start(CLI, 'listen', '--json', '--no-launch', '--game', GAME, '--out', out);
  await page.goto(JSON.parse(line).url);
  await expect(page.getByRole('heading', { name: 'Waiting for a running game' })).toBeVisible();
  expect(await violations(page)).toEqual([]);
  await dungeon.playTurns(2);
  await dungeon.attach(await shownAddress(page));
  await dungeon.playTurns(12);
  await isAt(page, 24, 24);
  await expect(status(page)).toHaveText('connected');
  await expect(region(page, 'Game')).toContainText(await dungeon.health());

  await page.keyboard.press('ArrowUp');
  await isAt(page, 23, 24);
  await dungeon.playTurns(1);
  await isAt(page, 23, 26);
  await dungeon.page.reload();
  await dungeon.link('Debugger connected');
  await dungeon.playTurns(1);
  await expect(status(page)).toContainText('disconnected');
  await isAt(page, 23, 26);
  await page.getByRole('button', { name: 'Show live 2' }).click();
  await isAt(page, 2, 2);

  await dungeon.page.reload();
  await dungeon.link('Debugger connected');
  await dungeon.playTurns(2);
  await isAt(page, 4, 4);
  expect(readFileSync(out, 'utf8').trim().split('\n')).toHaveLength(1 + 26);
  execFileSync(process.execPath, [CLI, 'replay', out, '--game', GAME]);
});

test('the page attaches to an open window, and a restart of it shows a gap', async ({ page, start, dungeon }) => {
  const first = await start(CLI, 'open', GAME, '--no-launch');
  await page.goto(first.line);
  await page.getByRole('button', { name: 'More actions' }).click();
  await page.getByRole('menuitem', { name: 'Attach a running game' }).click();
  await dungeon.attach(await shownAddress(page));
  await page.keyboard.press('Escape');
  await dungeon.playTurns(9);
  await isAt(page, 18, 18);

  await first.kill();
  await dungeon.link('No debugger');
  await dungeon.playTurns(3);
  await page.goto(JSON.parse((await start(CLI, 'listen', '--json', '--no-launch', '--game', GAME)).line).url);
  await isAt(page, 7, 7);
  await expect(region(page, 'Game')).toContainText(await dungeon.health());
  await region(page, 'Steps').getByRole('button', { name: '18 steps not received' }).click();
  await expect(region(page, 'Source tree')).toContainText('18 steps never arrived');
  expect(await violations(page)).toEqual([]);
});

test('the window waits for a followed file, and grows with it', async ({ page, start }, info) => {
  const path = info.outputPath('run.vera.jsonl');
  const lines = readFileSync(join(ROOT, 'fixtures/traces/dungeon.vera.jsonl'), 'utf8').split(/(?<=\n)/);
  await page.goto((await start(CLI, 'open', '--follow', path, '--no-launch')).line);
  await expect(page.getByRole('heading', { name: /Waiting for .*run\.vera\.jsonl/ })).toBeVisible();
  writeFileSync(path, lines.slice(0, 4).join(''));
  await isAt(page, 3, 3);
  await expect(status(page)).toHaveText('following');
  appendFileSync(path, `${lines[4]}oops\n`);
  await isAt(page, 4, 4);
  await expect(page.getByRole('alert')).toContainText('damaged at line 6');
});

test('a hosted page says why it cannot attach, and attaches once it is allowed to', async ({ start, playwright }) => {
  const { line } = await start(join(GAME, '../page/serve.js'));
  // The example's server answers only to its own host name.
  const site = createServer(async (request, response) => {
    const served = await fetch(new URL(request.url, line));
    response.writeHead(served.status, { 'content-type': served.headers.get('content-type') }).end(await served.text());
  });
  await once(site.listen(0, '127.0.0.1').unref(), 'listening');
  const { port } = site.address();
  const { address } = JSON.parse((await start(CLI, 'listen', '--json', '--no-launch')).line);
  // The page is served from this machine, and Chromium is told to take it for a secure site elsewhere.
  const origin = `http://game.test:${port}`;
  const args = [
    '--host-resolver-rules=MAP game.test 127.0.0.1',
    `--ip-address-space-overrides=127.0.0.1:${port}=public`,
    `--unsafely-treat-insecure-origin-as-secure=${origin}`,
  ];
  const browser = await playwright.chromium.launch({ ...test.info().project.use.launchOptions, args });
  const page = await browser.newPage();
  await page.goto(origin);
  const warned = page.waitForEvent('console', (message) => message.type() === 'warning');
  await page.getByLabel('Debugger address').fill(address);
  await page.getByRole('button', { name: 'Attach' }).click();
  expect((await warned).text()).toContain('allow it local network access');
  await page.context().grantPermissions(['local-network-access']);
  await expect(page.locator('#link')).toHaveText('Debugger connected');
  await browser.close();
});
