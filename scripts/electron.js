import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const PATIENCE_MS = 300_000;

/**
 * Fetches Electron's binary with Electron's own installer, if `vera open` with these arguments would show it to someone.
 * A failure is left for `vera open` to meet: it says what is missing and opens a browser.
 */
export function downloadElectron(folder, args, env = process.env) {
  const hasScreen = process.platform !== 'linux' || env.DISPLAY || env.WAYLAND_DISPLAY;
  const unwanted = env.CI || args.some((arg) => ['--browser', '--no-launch', '--help', '-h'].includes(arg));
  if (!hasScreen || unwanted || env.ELECTRON_OVERRIDE_DIST_PATH || existsSync(join(folder, 'path.txt'))) return;
  console.error('Downloading Electron, once. To use a browser instead: npm start -- --browser');
  spawnSync(process.execPath, [join(folder, 'install.js')], { stdio: 'ignore', timeout: PATIENCE_MS });
}
