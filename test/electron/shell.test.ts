import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readLaunch } from '../../electron/arguments.ts';
import { ACTIONS } from '../../renderer/state/action-table.ts';
import { ROOT, scratch } from '../cli/vera.ts';
import { load, start } from './load.ts';

const GAME = join(ROOT, 'fixtures/games/starter/game.ts');

test.each([
  [[], { kind: 'window' }],
  [['--no-sandbox', 'a b.vera.jsonl'], { kind: 'window', path: 'a b.vera.jsonl' }],
  [['open', 'game.ts'], { kind: 'window', path: 'game.ts' }],
  [['C:\\games\\game.ts'], { kind: 'window', path: 'C:\\games\\game.ts' }],
  [['game.ts', '--seed', '3'], { kind: 'command', args: ['open', 'game.ts', '--seed', '3'] }],
  [['--ozone-platform=headless', 'test', '--json'], { kind: 'command', args: ['test', '--json'] }],
  [['--', 'show', 't', '--filter', 'type:A'], { kind: 'command', args: ['show', 't', '--filter', 'type:A'] }],
  [['--version'], { kind: 'command', args: ['--version'] }],
])('reads the launch %j', (argv, launch) => {
  expect(readLaunch(argv, false)).toEqual(launch);
  expect(readLaunch(['--inspect=0', 'electron.js', ...argv], true)).toEqual(launch);
});

test('shows the served page in a sandboxed window that cannot leave it', async () => {
  const { window, world } = await start();
  expect(window.page.status).toBe(200);
  expect(window.page.headers.get('content-security-policy')).toContain("default-src 'self'");
  expect(window.options.webPreferences).toMatchObject({
    contextIsolation: true,
    sandbox: true,
    nodeIntegration: false,
  });
  expect(window.openWindow({ url: window.url })).toEqual({ action: 'deny' });
  expect(world.prevented(window.webContents, 'will-navigate', { url: 'file:///dropped.html' })).toBe(true);
  expect(world.prevented(window.webContents, 'will-navigate', { url: window.url })).toBe(false);
  expect(window.checkPermission(null, 'media')).toBe(false);
  expect(await new Promise((answer) => window.requestPermission(null, 'openExternal', answer))).toBe(false);
});

test.each(['close', 'quit'])('%s ends the server and the game’s process before the app', async (way) => {
  const { app, window, world } = await start(['open', GAME, '--seed', '3']);
  expect(world.children.some(({ pid }) => pid)).toBe(true);
  if (way === 'close') window.close();
  else app.quit();
  expect(await world.exited).toBe(0);
  await expect(fetch(window.url)).rejects.toThrow();
  await expect.poll(() => world.children.filter(({ pid }) => pid), { timeout: 20_000 }).toEqual([]);
});

describe('files', () => {
  test('one from the system before ready waits for the page, and one from a second launch raises it', async () => {
    const { app, world, ready } = await load([]);
    expect(world.prevented(app, 'open-file', {}, GAME)).toBe(true);
    const { shell, window } = await ready();
    const heard = vi.fn();
    shell.onOpenPath(heard);
    window.minimized = true;
    app.emit('second-instance', {}, [], '', { path: resolve('other.vera.jsonl') });
    app.emit('second-instance', {}, [], '', null);
    expect(heard.mock.calls).toEqual([[GAME], [resolve('other.vera.jsonl')]]);
    expect(world.recent).toEqual(heard.mock.calls.flat());
    expect(window).toMatchObject({ minimized: false, focused: true });
  });

  test('a second launch hands over an absolute path and exits', async () => {
    const { world } = await load(['run.vera.jsonl'], { firstInstance: false });
    expect(await world.exited).toBe(0);
    expect(world.lockData).toEqual({ path: resolve('run.vera.jsonl') });
  });

  test('dialogs give a path or nothing, and start beside the last file', async () => {
    const { shell, world } = await start();
    expect(await shell.chooseFile({ title: 'Open', purpose: 'any' })).toBeUndefined();
    expect(await shell.chooseSavePath({ title: 'Export', suggested: 'a.vera.jsonl' })).toBeUndefined();
    expect(shell.pathOf({ path: GAME })).toBe(GAME);
    world.answer = { canceled: false, filePaths: [GAME], filePath: 'chosen' };
    expect(await shell.chooseFile({ title: 'Game', purpose: 'game' })).toBe(GAME);
    expect(await shell.chooseSavePath({ title: 'Export', suggested: 'a.vera.jsonl' })).toBe('chosen');
    expect(world.dialogs.at(-1).defaultPath).toBe(join(GAME, '../a.vera.jsonl'));
  });

  test('another page gets no dialog', async () => {
    const { shell, world } = await start([], { pageUrl: 'about:blank' });
    await shell.chooseFile({ title: 'Open', purpose: 'any' });
    expect(world.dialogs).toEqual([]);
  });
});

test.each(['linux', 'darwin'])('the menu on %s holds every action and takes no bare key', async (platform) => {
  const { shell, world } = await start();
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  const chosen: string[] = [];
  shell.onAction((id) => chosen.push(id));
  shell.setMenu(ACTIONS.map((action) => ({ ...action, enabled: true })));
  const { menu } = world;
  for (const { id } of ACTIONS) menu.getMenuItemById(id).click();
  expect(chosen).toEqual(ACTIONS.map(({ id }) => id));
  expect(menu.getMenuItemById('open')).toMatchObject({ accelerator: 'CommandOrControl+O', registerAccelerator: false });
  expect(menu.getMenuItemById('next-step').accelerator).toBe(platform === 'darwin' ? undefined : 'Down');

  shell.setMenu(ACTIONS.map((action) => ({ ...action, enabled: false })));
  expect(world.menu).toBe(menu);
  expect(menu.getMenuItemById('open').enabled).toBe(false);
});

test('on macOS the commands of editors are on the PATH, after what was there', async () => {
  vi.stubEnv('PATH', '/usr/bin:/bin');
  vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  onTestFinished(() => void vi.unstubAllEnvs());
  await load([], { firstInstance: false });
  expect(process.env.PATH).toMatch(/^\/usr\/bin:\/bin:.*:\/Applications\/Visual Studio Code.app\/[\w/]+\/bin:/);
});

test('a page that crashed can be reloaded', async () => {
  const { window } = await start([], { answer: { response: 0 } });
  window.webContents.emit('render-process-gone', {}, { reason: 'oom' });
  await expect.poll(() => window.reloaded).toBe(true);
});

describe('the window’s place', () => {
  const wide = { x: 2000, y: 100, width: 1800, height: 1000 };

  test.each([
    ['is kept', { x: 1920, y: 0, width: 2560, height: 1440 }, wide],
    [
      'fits a screen that is left',
      { x: 0, y: 25, width: 1280, height: 775 },
      { x: 0, y: 25, width: 1280, height: 775 },
    ],
  ])('%s', async (_name, screen, expected) => {
    const home = scratch();
    const first = await start([], { home });
    Object.assign(first.window, { bounds: wide, maximized: true }).close();
    await first.world.exited;
    expect((await start([], { home, screen })).window).toMatchObject({ bounds: expected, maximized: true });
  });

  test.each(['{"bounds":{"x":"left"}}', '{"bou', 'null'])('is centred after the damaged record %s', async (text) => {
    const home = scratch();
    mkdirSync(join(home, 'desktop'));
    writeFileSync(join(home, 'desktop/window.json'), text);
    expect((await start([], { home })).window.bounds).toEqual({ x: 240, y: 90, width: 1440, height: 900 });
  });
});
