import { readFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Loader, Plugin } from 'esbuild';
import { entryAt, isGameFile } from '../node/file-kinds.ts';
import { UserError } from '../values/user-error.ts';
import type { Project, ReadSource } from './vite/project.ts';

/** The variable that stands for `import.meta` in each module. */
export const META = '__veraMeta';

/** Runs first in a bundle, where `require` is Node's. */
export const META_PRELUDE = [
  'const __veraResolve = (from) => (path) => /^(\\.{0,2}\\/|\\w+:)/.test(path) ? new URL(path, from).href',
  `: require('node:url').pathToFileURL(require('node:module').createRequire(from).resolve(path)).href;`,
].join(' ');

const MENTIONED = '\0mentioned:';

/** How to bundle a game once more, with changes to its code. */
export interface Variant {
  /** The text of each file as it was first bundled, by absolute path. */
  sources: ReadonlyMap<string, string>;
  /** Statements on one line, to run before the game's top level. */
  prelude: string;
  rewrite(text: string, path: string): string;
}

/** Reads a game's files, and notes each in `sources`, from which its version is made and its files are watched. */
export class SourceReader {
  readonly variant: Variant | undefined;
  private readonly sources: Map<string, string>;

  constructor(sources: Map<string, string>, variant: Variant | undefined) {
    this.sources = sources;
    this.variant = variant;
  }

  readonly read: ReadSource = (path) => {
    const text =
      this.variant?.sources.get(path) ?? (entryAt(path)?.isFile() ? new TextDecoder().decode(readFileSync(path)) : '');
    this.sources.set(path, text);
    return text;
  };

  /**
   * Notes a file that is no module of the game but that it depends on, such as a picture. Its text in `sources` is a
   * marker, followed by any `content` that should count towards the game's version.
   */
  readonly mention = (path: string, content = ''): void => {
    if (!this.sources.has(path)) this.sources.set(path, MENTIONED + content);
  };
}

/** Whether a text in `sources` is the marker of `SourceReader.mention`, and not the file's own. */
export function isMentioned(text: string): boolean {
  return text.startsWith(MENTIONED);
}

/** Gives each module an `import.meta` of its own. It goes on the first line, so that line numbers hold. */
export function readModules(reader: SourceReader, project: Project, tsconfig: string | undefined): Plugin {
  const { read, mention, variant } = reader;
  const belongs = (path: string): boolean => variant?.sources.has(path) ?? true;

  async function withMeta(text: string, path: string): Promise<string> {
    const url = pathToFileURL(path).href;
    const env =
      /import\.meta/.test(text) && /\benv\b/.test(text)
        ? (await import('./vite/env.ts')).envOf(project, read)
        : undefined;
    const meta = JSON.stringify({ url, dirname: dirname(path), filename: path, env });
    const code = /import\.meta[^;]{0,40}\.glob\b/.test(text)
      ? (await import('./vite/glob.ts')).expandGlobs(text, path, { project, tsconfig, belongs, mention })
      : text;
    return `var ${META} = { ...${meta}, resolve: __veraResolve(${JSON.stringify(url)}) }; ${code.replace(/^#!/, '//')}`;
  }

  return {
    name: 'sources',
    setup(build) {
      build.onLoad({ filter: /\.([cm]?[jt]sx?|json|txt)$/, namespace: 'file' }, async ({ path }) => {
        const source = read(path);
        if (!isGameFile(path)) return variant && { contents: source, loader: path.endsWith('.json') ? 'json' : 'text' };
        const text = variant?.rewrite(source, path) ?? source;
        const loader = extname(path).replace(/^\.[cm]?/, '') as Loader;
        if (!/import\.meta|__dirname|__filename/.test(text)) return { contents: text, loader };
        try {
          return { contents: await withMeta(text, path), loader };
        } catch (error) {
          // esbuild says better what is wrong with a file that does not parse.
          if (error instanceof SyntaxError) return { contents: text, loader };
          if (!(error instanceof UserError)) throw error;
          const { message, line = 1 } = error.problem;
          return { errors: [{ text: message, detail: 'LOAD', location: { file: path, line } }] };
        }
      });
    },
  };
}
