import type { Server } from './connection.svelte.ts';

export type Shelf = Pick<Storage, 'getItem' | 'setItem'>;

/** Storage that outlasts a launch. The page's own does not, as its port changes. */
export function serverShelf(server: Server, kept: Record<string, unknown>): Shelf {
  return {
    getItem: (key) => (typeof kept[key] === 'string' ? kept[key] : null),
    setItem(key, value) {
      if (kept[key] === value) return;
      kept[key] = value;
      server.setPreference(key, value).catch(() => {});
    },
  };
}
