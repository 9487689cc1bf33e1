import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Fetches Electron's binary with Electron's own installer, if `vera open` with these arguments would show it to someone.
 * A failure is left for `vera open` to meet: it says what is missing and opens a browser.
 */
export function downloadElectron(folder, args, env = process.env) {
  const hasScreen = process.platform !== 'linux' || env.DISPLAY || env.WAYLAND_DISPLAY;
  const unwanted = env.CI || args.some((arg) => ['--browser', '--no-launch', '--help', '-h'].includes(arg));
  if (!hasScreen || unwanted || env.ELECTRON_OVERRIDE_DIST_PATH || existsSync(join(folder, 'path.txt'))) return;
  console.error('Downloading Electron, once. To use a browser instead: npm start -- --browser');
  // The installer draws a progress bar once a download has taken 30 s, and says why one fails.
  const { status } = spawnSync(process.execPath, [join(folder, 'install.js')], { stdio: ['ignore', 2, 2] });
  if (status !== 0) console.error('Electron was not downloaded. The next npm start tries again.');
}
