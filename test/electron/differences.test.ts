// The built shell on the stand-in, where Electron or the system behaves otherwise than Node on Linux.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratch } from '../cli/vera.ts';
import { launch } from '../server/debugger.ts';

function gameWith(rule: string, cwd = scratch()) {
  const rest = `name: 'g', setup: () => ({ n: 0 }), apply: { Add(state, { n }) { state.n += n; } }`;
  const lines = [`export default { ${rest}, moves: () => [{ type: 'Go' }],`, 'rules: { Go() {', rule, '} } };'];
  writeFileSync(join(cwd, 'game.js'), lines.join('\n'));
  return cwd;
}

function app(cwd: string, args: string[], env = {}) {
  return spawnSync(
    process.execPath,
    [join(import.meta.dirname, 'as-electron.js'), join(ROOT, 'dist/electron.js'), ...args],
    {
      cwd,
      encoding: 'utf8',
      env: { ...process.env, VERA_HOME: join(cwd, 'home'), ...env },
    },
  );
}

const RUN = ['run', 'game.js', '--random', '1'];
const AS_WINDOWS = { NODE_OPTIONS: `--import=${new URL('windows-rename.js', import.meta.url)}` };

test('--memory sets the heap of the game’s process', () => {
  const heap = `Math.round(require('node:v8').getHeapStatistics().heap_size_limit / 2 ** 20)`;
  const cwd = gameWith(`return { effects: [{ type: 'Add', n: ${heap} }] };`);
  const [small, large] = ['200', '300'].map((memory) => {
    app(cwd, [...RUN, '--memory', memory, '--out', 'run.vera.jsonl']);
    return Number(app(cwd, ['state', 'run.vera.jsonl', 'n', '--json']).stdout.match(/\d{3,}/)[0]);
  });
  expect(large - small).toBe(100);
});

test('a relative VERA_HOME is taken from the current folder', () => {
  const cwd = scratch();
  expect(app(cwd, ['--version'], { VERA_HOME: 'data' })).toMatchObject({ status: 0, stderr: '' });
  expect(existsSync(join(cwd, 'data/desktop'))).toBe(true);
});

test('a rejection that nothing handles is the game’s error, with its line', () => {
  const cwd = gameWith(`Promise.reject(new Error('too late')); return { effects: [] };`);
  const { stderr } = app(cwd, RUN);
  expect(stderr).toMatch(/too late[^]*game\.js:3/);
  expect(stderr).not.toContain('Warning');
});

test('an endless loop is named by its own line, with no JavaScript run inside an interrupt', () => {
  const { status, stderr } = app(gameWith('for (;;);'), [...RUN, '--timeout', '3']);
  expect(stderr).toMatch(/TIMEOUT[^]*game\.js:3/);
  expect(status).toBe(1);
});

test.runIf(process.platform === 'linux')('replay --update renames onto no open file, as Windows demands', () => {
  const cwd = gameWith(`return { effects: [{ type: 'Add', n: 1 }] };`);
  app(cwd, [...RUN, '--out', 'run.vera.jsonl']);
  gameWith(`return { effects: [{ type: 'Add', n: 2 }] };`, cwd);
  const { status, stderr } = app(cwd, ['replay', 'run.vera.jsonl', '--game', 'game.js', '--update'], AS_WINDOWS);
  expect(status, stderr).toBe(0);
  expect(readFileSync(join(cwd, 'run.vera.jsonl'), 'utf8')).toContain('"n":2');
});

test.runIf(process.platform === 'linux')('so does an export over the trace that is open', async () => {
  const cwd = gameWith(`return { effects: [{ type: 'Add', n: 1 }] };`);
  const trace = join(cwd, 'run.vera.jsonl');
  app(cwd, [...RUN, '--out', trace]);
  const window = await launch([trace, '--game', join(cwd, 'game.js')], { env: AS_WINDOWS });
  await window.send('Go');
  await window.rpc.exportTo(window.branch().id, trace);
  expect(readFileSync(trace, 'utf8').trim().split('\n')).toHaveLength(3);
});
