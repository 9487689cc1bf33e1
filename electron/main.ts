import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { app, dialog } from 'electron';
import { invitation, runHosted } from '../src/cli/desktop.ts';
import { defaultHome } from '../src/server/settings.ts';
import { readLaunch } from './arguments.ts';
import { openPath } from './bridge.ts';
import { addEditorsToPath } from './mac-path.ts';
import { spawnUtility } from './spawn.ts';
import { raiseWindow, showWindow } from './window.ts';

const PARENT_CHECK_MS = 500;

const userData = join(defaultHome(), 'desktop');
// Electron refuses a folder that does not exist yet.
mkdirSync(userData, { recursive: true, mode: 0o700 });
app.setPath('userData', userData);
app.setName('Vera');
if (process.platform === 'darwin') addEditorsToPath();

// macOS sends the file that launched the app before `ready`.
app.on('open-file', (event, path) => {
  event.preventDefault();
  receive(path);
});
// Without a listener Electron would quit here, before the server has closed its files.
app.on('window-all-closed', () => {});

const invited = invitation();
if (invited) showForParent(invited.url, invited.parent);
else runAlone();

/** Under `vera open`, the server and the game belong to the parent, and this process is only the window. */
function showForParent(url: string, parent: number): void {
  setInterval(() => {
    try {
      process.kill(parent, 0);
    } catch {
      app.quit();
    }
  }, PARENT_CHECK_MS);
  exitAfter(() => showWindow(url).then(() => 0));
}

/** The packaged app is the whole command line, with this shell's window and processes. */
function runAlone(): void {
  const launch = readLaunch(process.argv.slice(1), Boolean(process.defaultApp));
  if (launch.kind === 'window') {
    const path = launch.path && resolve(launch.path);
    if (!app.requestSingleInstanceLock({ path })) return app.exit(0);
    app.on('second-instance', (_event, _argv, _folder, data) => receive((data as { path?: string } | null)?.path));
    // The page opens it, so that a bad file is explained there. A launch from the desktop has no terminal.
    receive(path);
  }
  const args = launch.kind === 'window' ? ['open'] : launch.args;
  if (!['open', 'listen'].includes(args[0]!)) {
    app.disableHardwareAcceleration();
    app.dock?.hide();
    // Electron would put up a dialog, and wait for someone to close it.
    process.on('uncaughtException', (error) => app.exit(report(error)));
  }
  const show = (url: string): Promise<void> =>
    showWindow(url).catch((error: Error) => dialog.showErrorBox('Vera could not start', error.message));
  exitAfter(() => runHosted(args, { spawn: spawnUtility, show }));
}

function receive(path: string | undefined): void {
  if (path) openPath(path);
  raiseWindow();
}

function exitAfter(work: () => Promise<number>): void {
  // Not awaited: `ready` does not fire until an ES module has finished loading.
  void app
    .whenReady()
    .then(work)
    .catch(report)
    .then((code) => process.stdout.write('', () => app.exit(code)));
}

function report(error: unknown): number {
  console.error(error);
  return 1;
}
