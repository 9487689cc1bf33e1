import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI, scratch } from '../cli/vera.ts';

const PATIENT = { timeout: 30_000 };
const ON_STAND_IN = `exec "${process.execPath}" "${join(import.meta.dirname, 'as-electron.js')}" "$@"`;

/** Runs `vera open` with shell scripts in the places of Electron and the browser. */
function open(electron: string | undefined, { args = [] as string[], onWindow = '' } = {}) {
  const folder = scratch();
  const script = (name: string, text: string) =>
    writeFileSync(join(folder, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  script('browser', 'printf %s "$1" > browsed');
  if (electron) script('electron', electron);
  const env = { PATH: process.env.PATH, BROWSER: join(folder, 'browser'), VERA_HOME: folder, ON_WINDOW: onWindow };
  const child = spawn(process.execPath, [CLI, 'open', ...args], {
    cwd: folder,
    env: { ...env, ELECTRON_OVERRIDE_DIST_PATH: folder, ELECTRON_RUN_AS_NODE: '1' },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const seen = { stdout: '', stderr: '' };
  child.stdout.on('data', (text) => (seen.stdout += text));
  child.stderr.on('data', (text) => (seen.stderr += text));
  const read = (name: string) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : '');
  return { child, seen, read };
}

describe.runIf(process.platform === 'linux')('vera open', () => {
  test.each([
    ['is missing', undefined, /binary has not been downloaded/],
    [
      'aborts',
      'echo "[1:FATAL:sandbox.cc(1)] No usable sandbox!" >&2; echo noise >&2; kill -TRAP $$',
      /\(SIGTRAP\): No usable sandbox!$/,
    ],
    ['lacks a library', 'echo "libnss3.so: cannot open" >&2; exit 127', /\(exit code 127\): libnss3.so: cannot open$/],
  ])('opens a browser, with one line, when Electron %s', async (_name, electron, reason) => {
    const { seen, read } = open(electron);
    await expect.poll(() => read('browsed'), PATIENT).toMatch(/^http:/);
    expect(seen.stderr.trimEnd().split('\n')).toEqual([expect.stringMatching(reason)]);
    expect((await fetch(read('browsed'))).status).toBe(200);
  });

  test('leaves Electron alone with --browser', async () => {
    const { seen, read } = open('echo ran > ran', { args: ['--browser'] });
    await expect.poll(() => read('browsed'), PATIENT).toMatch(/^http:/);
    expect([read('ran'), seen.stderr]).toEqual(['', '']);
  });

  test('ends when the window is closed, and keeps the token out of its arguments', async () => {
    const onWindow = 'if (window.page.ok) setImmediate(() => window.close())';
    const { child, seen, read } = open(`echo "$ELECTRON_RUN_AS_NODE$*" > given; ${ON_STAND_IN}`, { onWindow });
    expect(await once(child, 'close')).toEqual([0, null]);
    expect(read('given')).toBe(`${join(CLI, '../electron.js')}\n`);
    expect([read('browsed'), seen.stderr]).toEqual(['', '']);
  });

  test.each(['SIGTERM', 'SIGKILL'] as const)('leaves no window after %s', async (signal) => {
    const { child, read } = open(`echo $$ > pid; ${ON_STAND_IN}`, { onWindow: 'return' });
    await expect.poll(() => read('pid'), PATIENT).toMatch(/\n/);
    // A process that has ended but has not been reaped has an empty command line.
    const commandLine = join('/proc', read('pid').trim(), 'cmdline');
    const running = () => existsSync(commandLine) && readFileSync(commandLine).length > 0;
    await expect.poll(running, PATIENT).toBe(true);
    child.kill(signal);
    await expect.poll(running, PATIENT).toBe(false);
  });
});
