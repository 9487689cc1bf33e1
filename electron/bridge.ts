import { dirname, parse, resolve } from 'node:path';
import { app, dialog, ipcMain, type BrowserWindow, type FileFilter, type IpcMainInvokeEvent } from 'electron';
import type { FilePurpose, Shell } from '../renderer/state/shell.ts';
import { CHANNEL } from './channels.ts';
import { installMenu } from './menu.ts';

type Request<Name extends keyof Shell> = Parameters<Shell[Name]>[0];

const GAMES = ['ts', 'mts', 'cts', 'tsx', 'js', 'mjs', 'cjs', 'jsx'];
const TRACES = ['jsonl', 'gz', 'json', 'txt', 'log', 'html'];
const FILTERS: Record<FilePurpose, FileFilter> = {
  any: { name: 'Games, traces, saves and scenarios', extensions: [...GAMES, ...TRACES, 'yaml', 'yml', 'save', 'sav'] },
  game: { name: 'Game modules', extensions: GAMES },
  trace: { name: 'Traces', extensions: TRACES },
  script: { name: 'Commands', extensions: ['json', 'jsonl'] },
};

/** A path that came while no page was listening. Only one thing is open at a time, so the last wins. */
let waiting: string | undefined;
let listening: BrowserWindow | undefined;
/** Where dialogs start. Electron's own choice is Downloads. */
let folder: string | undefined;

/** Has the page open a file, now or as soon as it has loaded. */
export function openPath(path: string): void {
  waiting = listening ? undefined : path;
  if (!listening || listening.isDestroyed()) return;
  listening.webContents.send(CHANNEL.openPath, path);
  opened(path);
}

/** Answers the preload script's messages, for the page at `url` alone. */
export function serveBridge(window: BrowserWindow, url: string): void {
  const isOurs = ({ senderFrame }: IpcMainInvokeEvent): boolean => senderFrame?.url.startsWith(url) === true;
  const hear = <T>(channel: string, listener: (value: T) => void): void =>
    void ipcMain.on(channel, (event, value: T) => isOurs(event) && listener(value));
  const answer = <T>(channel: string, listener: (value: T) => unknown): void =>
    ipcMain.handle(channel, (event, value: T) => (isOurs(event) ? listener(value) : undefined));

  hear(
    CHANNEL.setMenu,
    installMenu((id) => window.webContents.send(CHANNEL.action, id)),
  );
  hear(CHANNEL.dropped, opened);
  hear(CHANNEL.awaitPaths, () => {
    listening = window;
    if (waiting) openPath(waiting);
  });

  answer(CHANNEL.chooseFile, async ({ title, purpose }: Request<'chooseFile'>) => {
    const { canceled, filePaths } = await dialog.showOpenDialog(window, {
      title,
      defaultPath: startFolder(),
      filters: [FILTERS[purpose], { name: 'All files', extensions: ['*'] }],
      properties: ['openFile'],
    });
    const path = canceled ? undefined : filePaths[0];
    if (path && purpose === 'any') opened(path);
    return path;
  });

  answer(CHANNEL.chooseSavePath, async ({ title, suggested }: Request<'chooseSavePath'>) => {
    const { canceled, filePath } = await dialog.showSaveDialog(window, {
      title,
      defaultPath: resolve(startFolder(), suggested),
      filters: suggested.endsWith('.html') ? [{ name: 'Web pages', extensions: ['html'] }] : [],
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    });
    return canceled ? undefined : filePath;
  });
}

function opened(path: string): void {
  folder = dirname(path);
  app.addRecentDocument(path);
}

function startFolder(): string {
  const here = process.cwd();
  // An app that was started from the desktop stands in the root or in its own folder.
  const arbitrary = here === parse(here).root || here === dirname(process.execPath);
  return folder ?? (arbitrary ? app.getPath('home') : here);
}
