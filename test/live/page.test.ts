import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { chromium, expect as expectPage, type Browser } from '@playwright/test';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { findChromium } from '../../scripts/browser.js';
import { ROOT, scratch, vera } from '../cli/vera.ts';
import { eventually } from '../server/debugger.ts';
import { listen } from './helpers.ts';

const DUNGEON = join(ROOT, 'fixtures/games/dungeon');
const see = expectPage.configure({ timeout: 40_000 });
let browser: Browser;
let pageUrl: string;

beforeAll(async () => {
  const server = spawn(process.execPath, [join(DUNGEON, 'page/serve.js')]);
  pageUrl = String((await once(server.stdout, 'data'))[0]).trim();
  browser = await chromium.launch({ executablePath: findChromium() });
  return () => void server.kill();
});
afterAll(() => browser.close());

async function newPage(url: string) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

async function dungeon() {
  const page = await newPage(`${pageUrl}?seed=42`);
  const errors: Error[] = [];
  page.on('pageerror', (error) => errors.push(error));
  const link = (text: string) => see(page.locator('#link')).toHaveText(text);
  return {
    ...{ page, errors, link },
    async attach(address: string) {
      await page.getByLabel('Debugger address').fill(address);
      await page.getByRole('button', { name: 'Attach' }).click();
      await link('Debugger connected');
    },
    /** Each is two steps: a move toward the amulet, and the end of the turn. */
    async playTurns(count: number) {
      for (const key of 'te'.repeat(count)) await page.keyboard.press(key);
    },
    health: () => page.getByRole('meter').evaluate((meter: HTMLMeterElement) => meter.value),
  };
}

test('the page attaches in mid-game, and a reload is a second run', async () => {
  const out = join(scratch(), 'run.vera.jsonl');
  const { address, events } = await listen(['--out', out]);
  const stepsOf = (run) => events.filter((event) => event.event === 'step' && event.run === run).length;
  const game = await dungeon();
  await game.playTurns(2);
  await game.attach(address);
  await game.playTurns(12);
  const health = await game.health();
  await eventually(() => expect(stepsOf(1)).toBe(24));

  await game.page.reload();
  await game.link('Debugger connected');
  await game.playTurns(1);
  await eventually(() => expect([stepsOf(1), stepsOf(2)]).toEqual([24, 2]));
  await eventually(() => expect(events).toContainEqual({ event: 'disconnected', run: 1 }));
  expect(health).not.toBe(await game.health());
  expect((await vera(['state', out, 'player.hp', '--json'])).stdout).toBe(`${health}\n`);
  expect(await vera(['replay', out, '--game', join(DUNGEON, 'game.ts')])).toMatchObject({ code: 0 });
  expect(game.errors).toEqual([]);
});
