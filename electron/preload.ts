import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Shell } from '../renderer/state/shell.ts';
import { CHANNEL } from './channels.ts';

// A listener gets the value alone: the event would hand the page `ipcRenderer`.
const shell: Shell = {
  setMenu: (actions) => ipcRenderer.send(CHANNEL.setMenu, actions),
  onAction: (listener) => void ipcRenderer.on(CHANNEL.action, (_event, id: string) => listener(id)),
  onOpenPath(listener) {
    ipcRenderer.on(CHANNEL.openPath, (_event, path: string) => listener(path));
    ipcRenderer.send(CHANNEL.awaitPaths);
  },
  chooseFile: (request) => ipcRenderer.invoke(CHANNEL.chooseFile, request),
  chooseSavePath: (request) => ipcRenderer.invoke(CHANNEL.chooseSavePath, request),
  pathOf(file) {
    const path = webUtils.getPathForFile(file);
    if (path) ipcRenderer.send(CHANNEL.dropped, path);
    return path;
  },
};

contextBridge.exposeInMainWorld('veraShell', shell);
