import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { packageOnPlaceholder } from '../../scripts/placeholder-app.js';
import { scratch } from '../cli/vera.ts';

const output = mkdtempSync(join(tmpdir(), 'vera app '));
let app: string;
beforeAll(() => void (app = packageOnPlaceholder(output)), 300_000);
afterAll(() => rmSync(output, { recursive: true, force: true }));

/** Runs the shipped main script, with no Node on the path. Opening a window fails it. */
function packaged(cwd: string, ...args: string[]) {
  const { main } = JSON.parse(readFileSync(join(app, 'package.json'), 'utf8'));
  return spawnSync(process.execPath, [join(import.meta.dirname, 'as-electron.js'), join(app, main), ...args], {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, PATH: '', VERA_HOME: join(cwd, 'home') },
  });
}

test('ships the page, the preload script and the examples, and no second Electron', () => {
  const files = ['dist/renderer/index.html', 'dist/preload.cjs', 'dist/icon.png', 'fixtures/games/dungeon/game.ts'];
  expect(files.filter((file) => !existsSync(join(app, file)))).toEqual([]);
  expect(existsSync(join(app, 'node_modules/electron'))).toBe(false);
  expect(readFileSync(join(app, 'dist/preload.cjs'), 'utf8').match(/require\(.*?\)/g)).toEqual(['require("electron")']);
});

test('runs init, run, test and check with no window, and passes on their exit codes', () => {
  const folder = scratch();
  for (const args of [['init'], ['run', 'game.ts', '--random', '3'], ['test'], ['check', 'game.ts', '--runs', '20']]) {
    const { status, stdout, stderr } = packaged(folder, ...args, '--json');
    expect(status, `${args}: ${stdout}${stderr}`).toBe(0);
    expect(stdout).toMatch(/^\{/);
  }
  const game = join(folder, 'game.ts');
  writeFileSync(game, readFileSync(game, 'utf8').replace('hero.gold += amount', 'hero.gold -= amount'));
  expect(packaged(folder, 'test').status).toBe(1);
  expect(packaged(folder, 'run', 'missing.ts', '--random', '1').status).toBe(2);
});

test('loads an example that uses zod', () => {
  const { stdout } = packaged(scratch(), 'run', join(app, 'fixtures/games/dungeon/game.ts'), '--random', '5', '--json');
  expect(JSON.parse(stdout)).toMatchObject({ steps: 5 });
});
