// Many games live in a Vite project and use what Vite adds to JavaScript. This folder gives our bundler the same
// features, with the values of Vite's development server. Vite does not bundle the game itself, since it takes several
// times as long to start and may not be installed. It is asked only for the project's config, and only if that matters.
import { dirname, join } from 'node:path';
import type { ViteSettings } from '../../game-client/protocol.ts';
import { contentOf } from '../../node/content-of.ts';
import { findUp } from '../../node/paths.ts';
import { startProcess } from '../process.ts';
import type { SourceReader } from '../read-modules.ts';

/** Gives a file's text, or `''` if there is none, and notes the file as one of the game's. */
export type ReadSource = (path: string) => string;

export interface Project extends ViteSettings {
  /** A config file that has not been asked, because nothing in its text seemed to matter. */
  unaskedConfig?: string | undefined;
}

const CONFIG_FILES = ['js', 'mjs', 'ts', 'cjs', 'mts', 'cts'].map((ending) => `vite.config.${ending}`);
// A relative import may bring any of these from another file.
const MATTERS = /\b(alias|base|define|envDir|envPrefix|publicDir|root)\b|from ['"]\./;
/** How constants are named by custom. `__proto__` and a bundler's `__PURE__` are none. */
const CONSTANT = /\bimport\.meta\.env\b|\b__(?!PURE__)[A-Z][A-Z\d_]*__\b/;
const CONFIG_LIMITS = { timeoutMs: 30_000, memoryMb: 1024 };

/** The last answer, which a reload can use again while the config and the files that it imports have the same text. */
let last: { key: string; settings: Promise<ViteSettings | undefined>; imports?: [string, string][] } | undefined;

/** The project that a game's folder lies in. With `insist`, its Vite config is asked whatever its text. */
export async function projectOf(folder: string, { read, mention }: SourceReader, insist: boolean): Promise<Project> {
  const marker = findUp(folder, [...CONFIG_FILES, 'package.json']);
  const root = marker ? dirname(marker) : folder;
  const usual = { root, base: '/', publicDir: join(root, 'public'), envDir: root, envPrefixes: ['VITE_'] };
  const plain: Project = { ...usual, aliases: [], define: {}, configImports: [] };
  if (!marker || marker.endsWith('package.json')) return plain;
  const text = read(marker);
  if (!insist && !MATTERS.test(text)) return { ...plain, unaskedConfig: marker };
  const key = `${marker}\n${text}`;
  if (last?.key !== key || last.imports?.some(([path, before]) => textOf(path) !== before))
    last = { key, settings: askVite(marker) };
  const answer = last;
  const settings = await answer.settings.catch((error: unknown) => {
    last = undefined;
    throw error;
  });
  if (!settings) last = undefined;
  answer.imports ??= settings?.configImports.map((path) => [path, textOf(path)]) ?? [];
  for (const [path, content] of answer.imports) mention(path, content);
  return settings ?? plain;
}

/** Whether one of these files, outside any package, has a name that `define` may be meant to replace. */
export function mayUseConstants(sources: ReadonlyMap<string, string>): boolean {
  return [...sources].some(([path, text]) => !path.includes('node_modules') && CONSTANT.test(text));
}

const textOf = (path: string): string => contentOf(path).toString();

/** A config is the user's code, and may print, hang or exit, so it runs in a process of its own. */
async function askVite(configFile: string): Promise<ViteSettings | undefined> {
  const child = startProcess({ limits: CONFIG_LIMITS });
  return child.call.viteSettings(configFile).finally(child.stop);
}
