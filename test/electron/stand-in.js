// What the shell uses of Electron, for plain Node. It keeps Electron's rules where the shell could break one.
import { fork } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute } from 'node:path';
import { PassThrough } from 'node:stream';

const AS_UTILITY = [
  '--unhandled-rejections=warn-with-error-code',
  `--import=${new URL('utility-process.js', import.meta.url)}`,
];

export function standIn() {
  /** What a test can set, and what it can see. */
  const world = {
    firstInstance: true,
    screen: { x: 0, y: 0, width: 1920, height: 1080 },
    windows: [],
    children: [],
    recent: [],
    dialogs: [],
    handlers: {},
    answer: { canceled: true, filePaths: [], filePath: '' },
  };
  const paths = { home: tmpdir() };
  let ready = false;
  const whenReady = new Promise((resolve) => (world.becomeReady = () => resolve((ready = true))));
  world.exited = new Promise((resolve) => (world.exit = resolve));
  const needReady = (what) => {
    if (!ready) throw new Error(`${what} was used before the app was ready`);
  };
  const prevented = (target, name, fields, ...rest) => {
    let stopped = false;
    target.emit(name, { ...fields, preventDefault: () => (stopped = true) }, ...rest);
    return stopped;
  };
  world.prevented = prevented;

  const app = Object.assign(new EventEmitter(), {
    setName() {},
    setPath(name, path) {
      if (!isAbsolute(path)) throw new Error('Path must be absolute');
      if (!existsSync(path)) throw new Error(`There is no folder ${path}`);
      paths[name] = path;
    },
    getPath: (name) => paths[name],
    whenReady: () => whenReady,
    disableHardwareAcceleration() {
      if (ready) throw new Error('Too late to disable hardware acceleration');
    },
    requestSingleInstanceLock: (data) => ((world.lockData = data), world.firstInstance),
    addRecentDocument: (path) => world.recent.push(path),
    exit: (code) => world.exit(code),
    quit() {
      for (const window of world.windows) window.close();
      if (!prevented(app, 'will-quit')) world.exit('quit');
    },
  });

  class BrowserWindow extends EventEmitter {
    constructor(options) {
      super();
      needReady('BrowserWindow');
      const session = {
        setPermissionRequestHandler: (handler) => (this.requestPermission = handler),
        setPermissionCheckHandler: (handler) => (this.checkPermission = handler),
      };
      const { x, y, width, height } = options;
      Object.assign(this, { options, bounds: { x, y, width, height }, maximized: false, destroyed: false });
      this.webContents = Object.assign(new EventEmitter(), {
        session,
        setWindowOpenHandler: (handler) => (this.openWindow = handler),
        send: (channel, value) => ipcRenderer.emit(channel, {}, value),
      });
      world.windows.push(this);
    }
    async loadURL(url) {
      this.page = await fetch(url).catch(() => Promise.reject({ code: 'ERR_CONNECTION_REFUSED' }));
      this.url = url;
      world.onLoad?.(this);
    }
    close() {
      if (this.destroyed) return;
      this.emit('close');
      this.destroyed = true;
      this.emit('closed');
    }
    maximize = () => (this.maximized = true);
    restore = () => (this.minimized = false);
    focus = () => (this.focused = true);
    reload = () => (this.reloaded = true);
    isMaximized = () => this.maximized;
    isMinimized = () => this.minimized;
    isDestroyed = () => this.destroyed;
    getNormalBounds = () => this.bounds;
  }

  const fromPage = () => ({ senderFrame: { url: world.pageUrl ?? world.windows[0].url } });
  const ipcMain = Object.assign(new EventEmitter(), { handle: (name, handler) => (world.handlers[name] = handler) });
  const ipcRenderer = Object.assign(new EventEmitter(), {
    send: (name, value) => ipcMain.emit(name, fromPage(), structuredClone(value)),
    invoke: async (name, value) => world.handlers[name](fromPage(), structuredClone(value)),
  });

  function forkUtility(module, args, { execArgv }) {
    needReady('utilityProcess');
    // V8 hears only of the flags inside this switch.
    const v8Flags = execArgv.flatMap((flag) => /^--js-flags=(.+)/.exec(flag)?.[1].split(' ') ?? []);
    const real = fork(module, args, { execArgv: [...v8Flags, ...AS_UTILITY], silent: true });
    const child = Object.assign(new EventEmitter(), {
      stdout: real.stdout.pipe(new PassThrough()),
      stderr: real.stderr.pipe(new PassThrough()),
      postMessage: (message) => real.send(message, () => {}),
      kill: () => child.pid !== undefined && real.kill('SIGKILL'),
    });
    real.on('message', (message) => child.emit('message', message));
    real.on('spawn', () => ((child.pid = real.pid), child.emit('spawn')));
    real.on('exit', (code) => {
      child.emit('exit', code ?? 1);
      child.pid = undefined;
      for (const stream of [child.stdout, child.stderr]) stream.removeAllListeners();
    });
    world.children.push(child);
    return child;
  }

  const ask = async (_window, options) => (world.dialogs.push(options), world.answer);
  const display = () => (needReady('screen'), { workArea: world.screen });
  const electron = {
    app,
    BrowserWindow,
    ipcMain,
    ipcRenderer,
    contextBridge: { exposeInMainWorld: (name, api) => (world[name] = api) },
    dialog: { showOpenDialog: ask, showSaveDialog: ask, showMessageBox: ask, showErrorBox: ask },
    Menu: {
      buildFromTemplate(template) {
        const items = template.flatMap(({ submenu = [] }) => submenu);
        return { template, getMenuItemById: (id) => items.find((item) => item.id === id) ?? null };
      },
      setApplicationMenu: (menu) => (world.menu = menu),
    },
    nativeTheme: { shouldUseDarkColors: false },
    screen: { getDisplayMatching: display, getPrimaryDisplay: display },
    utilityProcess: { fork: forkUtility },
    webUtils: { getPathForFile: (file) => file.path ?? '' },
  };
  return { electron, world };
}
