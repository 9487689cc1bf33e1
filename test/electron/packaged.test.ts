import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { packageOnPlaceholder } from '../../scripts/placeholder-app.js';
import { scratch } from '../cli/vera.ts';
import { connect } from '../mcp/client.ts';

const output = mkdtempSync(join(tmpdir(), 'vera app '));
let app: string;
const onLinux = process.platform === 'linux';
beforeAll(() => {
  // In place of fpm, which makes the .deb and would be downloaded. It notes its arguments where the package would be.
  const fpm = join(output, 'fpm');
  const script = '#!/bin/sh\ngiven="$*"\nwhile [ "$1" != --package ]; do shift; done\necho "$given" > "$2"\n';
  writeFileSync(fpm, script, { mode: 0o755 });
  app = packageOnPlaceholder(output, onLinux ? 'deb' : 'dir', { ...process.env, CUSTOM_FPM_PATH: fpm });
}, 300_000);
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
  const files = [
    'dist/renderer/index.html',
    'dist/page-head.html',
    'dist/preload.cjs',
    'dist/icon.png',
    'fixtures/games/dungeon/game.ts',
  ];
  expect(files.filter((file) => !existsSync(join(app, file)))).toEqual([]);
  expect(existsSync(join(app, 'node_modules/electron'))).toBe(false);
  expect(readFileSync(join(app, 'dist/preload.cjs'), 'utf8').match(/require\(.*?\)/g)).toEqual(['require("electron")']);
});

test.runIf(onLinux)('the .deb installs the app where its AppArmor profile lets it make a sandbox', () => {
  const deb = readdirSync(output).find((name) => name.endsWith('.deb'));
  expect(readFileSync(join(output, deb), 'utf8')).toContain('linux-unpacked/=/opt/Vera ');
  expect(readFileSync(join(app, '../apparmor-profile'), 'utf8')).toMatch(/"\/opt\/Vera\/vera".*\{\s+userns,/);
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

test.skipIf(process.platform === 'win32')('the vera script runs the app as Node, through a link too', async () => {
  const folder = scratch();
  const asNode = `#!/bin/sh\n[ "$ELECTRON_RUN_AS_NODE" = 1 ] && exec '${process.execPath}' "$@"\n`;
  rmSync(join(app, '../../vera'));
  writeFileSync(join(app, '../../vera'), asNode, { mode: 0o755 });
  symlinkSync(join(app, '../bin/vera'), join(folder, 'vera'));
  const vera = (...args: string[]) => spawnSync('./vera', args, { cwd: folder, encoding: 'utf8' });
  vera('init');
  const { status, stdout } = vera('test', '--reporter', 'junit');
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^<testsuites /)]);
  expect(vera('run', 'no such game.ts', '--random', '1')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no such game.ts'),
  });

  const agent = await connect(['./vera', 'mcp'], folder, scratch());
  onTestFinished(() => agent.client.close());
  expect(await agent.ask('test')).toBe('1 passed.');
  expect(existsSync(join(folder, 'AGENTS.md'))).toBe(true);
});

test('loads an example that uses zod', () => {
  const { stdout } = packaged(scratch(), 'run', join(app, 'fixtures/games/dungeon/game.ts'), '--random', '5', '--json');
  expect(JSON.parse(stdout)).toMatchObject({ steps: 5 });
});
