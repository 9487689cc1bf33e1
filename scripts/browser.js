import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { npm, run } from './setup.js';

function onPath(name) {
  return process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

/** The Chromium that CHROMIUM names or PATH holds. Without one, Playwright uses its own. */
export function findChromium() {
  return process.env.CHROMIUM || onPath('chromium') || onPath('google-chrome');
}

/** The Firefox that FIREFOX names or PATH holds, if any. */
export function findFirefox() {
  return process.env.FIREFOX || onPath('firefox-esr') || onPath('firefox');
}

/** Gets a browser for the window's tests: Debian's where this runs as root there, else Playwright's download. */
export function installChromium() {
  if (findChromium()) return;
  if (process.getuid?.() === 0 && spawnSync('grep', ['-qx', 'ID=debian', '/etc/os-release']).status === 0) {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    run('apt-get', ['update', '-qq'], { env });
    run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', 'chromium'], { env });
  } else npm('exec', '--', 'playwright', 'install', '--with-deps', 'chromium');
}
