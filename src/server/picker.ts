import { existsSync, statSync, type Dirent } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { isGameFile } from '../node/file-kinds.ts';
import { fileError } from '../node/file-error.ts';

export interface FileEntry {
  name: string;
  /** Absolute. */
  path: string;
  /** A guess from the name. */
  kind: 'folder' | 'game' | 'trace' | 'save' | 'other';
}

export interface Folder {
  path: string;
  parent?: string;
  /** Folders first. Hidden files and `node_modules` are left out. */
  entries: FileEntry[];
}

const TRACE = /\.(jsonl?|gz|txt|log|html?)$/i;
const SAVE = /\.save?(\.json)?$/i;
const byName = new Intl.Collator(undefined, { numeric: true });

/** A path as the user would write it: from the working folder, where it lies inside that. */
export function shownPath(path: string): string {
  const inside = relative('', path);
  return inside.startsWith('..') || isAbsolute(inside) ? path : inside;
}

function fileEntry(path: string): FileEntry {
  const kind = isGameFile(path) ? 'game' : SAVE.test(path) ? 'save' : TRACE.test(path) ? 'trace' : 'other';
  return { name: basename(path), path, kind };
}

/** Each is named with as many of its folders as tell it from the others, and a game with at least one. */
export function recentEntries(paths: string[]): FileEntry[] {
  const tail = (path: string, length: number): string => path.split(sep).slice(-length).join(sep);
  return paths.map((path) => {
    let length = isGameFile(path) ? 2 : 1;
    while (paths.some((other) => other !== path && tail(other, length) === tail(path, length))) length++;
    return { ...fileEntry(path), name: tail(path, length) };
  });
}

export async function listFolder(given: string): Promise<Folder> {
  const path = resolve(given);
  const found = await readdir(path, { withFileTypes: true }).catch((error: unknown) => {
    throw fileError(error, 'read', path);
  });
  const entries = found
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .map((item): FileEntry => {
      const entry = fileEntry(join(path, item.name));
      return isFolder(item, entry.path) ? { ...entry, kind: 'folder' } : entry;
    })
    .sort((a, b) => Number(b.kind === 'folder') - Number(a.kind === 'folder') || byName.compare(a.name, b.name));
  return dirname(path) === path ? { path, entries } : { path, parent: dirname(path), entries };
}

/** What a typed path names: relative to the folder on show, or with `~` to the user's own. It must be there. */
export async function locateTyped(typed: string, shown: string): Promise<FileEntry> {
  // Windows puts quotes round a copied path.
  const text = typed.trim().replace(/^"(.*)"$/, '$1');
  const path = /^~([/\\]|$)/.test(text) ? join(homedir(), text.slice(1)) : resolve(shown, text);
  const found = await stat(path).catch((error: unknown) => {
    throw fileError(error, 'read', path);
  });
  return found.isDirectory() ? { ...fileEntry(path), kind: 'folder' } : fileEntry(path);
}

function isFolder(item: Dirent, path: string): boolean {
  // A link may lead nowhere.
  return item.isSymbolicLink() ? existsSync(path) && statSync(path).isDirectory() : item.isDirectory();
}
