import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { _electron, expect, test } from '@playwright/test';
import { globSync } from 'tinyglobby';
import { findElectron } from '../../src/node/electron-binary.ts';

const ROOT = join(import.meta.dirname, '../..');
const GAME = join(ROOT, 'fixtures/games/starter/game.ts');
const electron = findElectron();
const [packaged] = globSync(['linux*-unpacked/vera', 'win*-unpacked/Vera.exe', 'mac*/Vera.app/Contents/MacOS/Vera'], {
  cwd: join(ROOT, 'release'),
  absolute: true,
});

const shells = {
  Electron: { executablePath: 'path' in electron ? electron.path : undefined, first: [join(ROOT, 'dist/electron.js')] },
  'the packaged app': { executablePath: packaged, first: [] },
};

for (const [name, { executablePath, first }] of Object.entries(shells)) {
  test.describe(name, () => {
    const env = () => ({ ...process.env, VERA_HOME: test.info().outputPath('home') });
    const run = (...args: string[]) =>
      spawnSync(executablePath!, [...first, ...args], { env: env(), encoding: 'utf8' });

    test.skip(!executablePath && !process.env.VERA_NEEDS_ELECTRON, `${name} is not installed`);
    // Given no path, Playwright would download Electron.
    test.beforeEach(() => expect(executablePath).toBeDefined());

    test('opens a game from a second launch, plays it and obeys the menu', async () => {
      const app = await _electron.launch({ executablePath, args: first, env: env() });
      const page = await app.firstWindow();
      expect(await page.evaluate('[typeof veraShell, typeof require]')).toEqual(['object', 'undefined']);
      expect(run(GAME).status).toBe(0);

      const tree = page.getByRole('region', { name: 'Source tree' });
      await page
        .getByRole('region', { name: 'Send' })
        .getByRole('button', { name: /Attack/ })
        .first()
        .click();
      await expect(tree).toContainText('Monster.Hurt');
      await app.evaluate(({ Menu }) => Menu.getApplicationMenu()!.getMenuItemById('start')!.click());
      await expect(tree).not.toContainText('Monster.Hurt');
      await app.close();
    });

    test('tests, runs and checks with no window', () => {
      const display = process.platform === 'linux' ? ['--ozone-platform=headless'] : [];
      for (const args of [
        ['test', join(GAME, '..')],
        ['run', GAME, '--random', '3'],
        ['check', GAME],
      ]) {
        const { status, stdout, stderr } = run(...display, ...args);
        expect(status, stdout + stderr).toBe(0);
        expect(stdout.trim()).not.toBe('');
      }
    });

    test('obeys --memory', () => {
      const game = test.info().outputPath('grow.js');
      mkdirSync(join(game, '..'), { recursive: true });
      const rest = `name: 'grow', setup: () => ({}), apply: {}, moves: () => [{ type: 'Grow' }]`;
      const grow = 'Array.from({ length: 15 }, () => new Array(1e6).fill(0.5)); return { effects: [] };';
      writeFileSync(game, `export default { ${rest}, rules: { Grow() { ${grow} } } };`);
      expect(run('run', game, '--random', '1').status).toBe(0);
      expect(run('run', game, '--random', '1', '--memory', '64').stderr).toContain('OUT_OF_MEMORY');
    });

    test('stops an endless loop, and names its line', () => {
      const game = test.info().outputPath('loop.js');
      mkdirSync(join(game, '..'), { recursive: true });
      const rest = `name: 'loop', setup: () => ({}), apply: {}, moves: () => [{ type: 'Spin' }]`;
      writeFileSync(game, `export default { ${rest},\nrules: { Spin() {\nfor (;;); } } };`);
      expect(run('run', game, '--random', '1')).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('loop.js:3'),
      });
    });
  });
}
