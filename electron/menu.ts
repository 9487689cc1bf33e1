import { Menu, type MenuItemConstructorOptions as Item } from 'electron';
import type { Shell } from '../renderer/state/shell.ts';

type Action = Parameters<Shell['setMenu']>[0][number];

const LINE: Item = { type: 'separator' };
// The timeline has a zoom of its own, so these get other names.
const PAGE: Item[] = [
  { role: 'zoomIn', label: 'Larger text' },
  { role: 'zoomOut', label: 'Smaller text' },
  { role: 'resetZoom', label: 'Normal text' },
  { role: 'togglefullscreen' },
  { role: 'reload' },
  { role: 'toggleDevTools' },
];

/** Sets the native menu, and gives the function that keeps it in step with the page's actions. */
export function installMenu(choose: (id: string) => void): Shell['setMenu'] {
  let menu = build([], choose);
  return (actions) => {
    // Replacing the menu would close it under the pointer, so that is done only when it lacks an action.
    if (actions.some(({ id }) => !menu.getMenuItemById(id))) menu = build(actions, choose);
    for (const { id, enabled } of actions) menu.getMenuItemById(id)!.enabled = enabled;
  };
}

function build(actions: Action[], choose: (id: string) => void): Menu {
  const mac = process.platform === 'darwin';
  const onMac = (...items: Item[]): Item[] => (mac ? items : []);
  const under = (name: Action['menu']): Item[] =>
    actions
      .filter((action) => action.menu === name)
      .map(({ id, label, key }) => ({ id, label, click: () => choose(id), ...showKey(key, mac) }));
  const recent: Item = { role: 'recentDocuments', submenu: [{ role: 'clearRecentDocuments' }] };

  const menu = Menu.buildFromTemplate([
    ...onMac({ role: 'appMenu' }),
    { label: 'File', submenu: [...under('File'), ...onMac(recent), LINE, { role: mac ? 'close' : 'quit' }] },
    { role: 'editMenu' },
    { label: 'View', submenu: [...under('View'), LINE, ...PAGE] },
    { label: 'Go', submenu: under('Go') },
    { label: 'Run', submenu: under('Run') },
    { label: 'Code', submenu: under('Code') },
    ...onMac({ role: 'windowMenu' }),
    { role: 'help', submenu: under('Help') },
  ]);
  Menu.setApplicationMenu(menu);
  return menu;
}

/** The page handles keys, so the menu only shows them. macOS registers all it shows, which would take them from typing. */
function showKey(key: string | undefined, mac: boolean): Item {
  if (!key) return {};
  const accelerator = key.replace('Mod+', 'CommandOrControl+').replace('Arrow', '');
  return mac && !key.startsWith('Mod+') ? { toolTip: accelerator } : { accelerator, registerAccelerator: false };
}
