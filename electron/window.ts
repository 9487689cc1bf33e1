import { app, BrowserWindow, dialog, nativeTheme, type WebContents } from 'electron';
import { ownFile } from '../src/cli/desktop.ts';
import { serveBridge } from './bridge.ts';
import { rememberPlace, savedPlace, SMALLEST } from './place.ts';

let current: BrowserWindow | undefined;

/** Shows the debugger's page, and resolves when the user has closed it. Rejects if the page does not load. */
export async function showWindow(url: string): Promise<void> {
  const { bounds, maximized } = savedPlace();
  const window = new BrowserWindow({
    ...bounds,
    minWidth: SMALLEST.width,
    minHeight: SMALLEST.height,
    title: 'Vera',
    icon: ownFile('dist', 'icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#15171c' : '#ffffff',
    webPreferences: {
      preload: ownFile('dist', 'preload.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: false,
      // In memory, so that the token is never on disk and several windows need not share a cache.
      partition: 'vera',
    },
  });
  current = window;
  if (maximized) window.maximize();
  rememberPlace(window);
  confine(window.webContents, url);
  serveBridge(window, url);
  window.webContents.on('render-process-gone', (_event, { reason }) => void offerReload(window, reason));
  // Quit closes the window like any other way out. The caller then cleans up and exits.
  app.on('will-quit', (event) => event.preventDefault());

  const closed = new Promise<void>((resolve) => window.once('closed', resolve));
  await window.loadURL(url).catch((error: NodeJS.ErrnoException) => {
    if (window.isDestroyed() || error.code === 'ERR_ABORTED') return;
    throw new Error(`The page did not load (${error.code})`);
  });
  await closed;
}

export function raiseWindow(): void {
  if (!current || current.isDestroyed()) return;
  if (current.isMinimized()) current.restore();
  current.focus();
}

/** The page stays at our address and gets no permission but to copy text. Its content policy comes from the server. */
function confine(contents: WebContents, url: string): void {
  const allowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  contents.session.setPermissionRequestHandler((_contents, permission, answer) => answer(allowed(permission)));
  contents.session.setPermissionCheckHandler((_contents, permission) => allowed(permission));
  contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  contents.on('will-attach-webview', (event) => event.preventDefault());
  contents.on('will-navigate', (event) => {
    if (event.url !== url) event.preventDefault();
  });
}

async function offerReload(window: BrowserWindow, reason: string): Promise<void> {
  if (reason === 'clean-exit' || window.isDestroyed()) return;
  const { response } = await dialog.showMessageBox(window, {
    type: 'error',
    message: `The page stopped (${reason}).`,
    detail: 'Every finished step is kept.',
    buttons: ['Reload', 'Quit'],
  });
  if (window.isDestroyed()) return;
  if (response === 0) window.reload();
  else window.close();
}
