import { readFileSync, realpathSync } from 'node:fs';
import { dirname, extname, join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { BuildFailure, Loader, Plugin } from 'esbuild';
import { entryAt, isGameFile } from '../node/file-kinds.ts';
import { ownRequire } from '../node/own-files.ts';
import { fail, UserError, type Problem } from '../values/user-error.ts';

/** A game with all that it imports, as one ES module. It is plain data, so it can be sent to a child. */
export interface Bundle {
  /** The game module's absolute path. */
  entry: string;
  code: string;
  /** A source map in JSON, whose sources are relative to the module's folder. */
  map: string;
}

const META = '__veraMeta';
const IMPORT_REMEDIES = [
  ['Could not resolve', ' Check the path, or install the package.'],
  ['No loader', ' A game can import code, JSON and .txt files. Import other assets where you draw, or use readFile.'],
] as const;

/**
 * Bundles a game from any folder, with or without `node_modules`. Throws a `UserError`.
 * `sources` is filled with the text of each file that was read, by absolute path, even when bundling fails.
 */
export async function bundleGame(path: string, sources = new Map<string, string>()): Promise<Bundle> {
  if (!entryAt(path)?.isFile()) fail('BAD_INPUT', `There is no game module at ${path}.`);
  if (!isGameFile(path)) fail('BAD_INPUT', `${path} is not a game module: expected a TypeScript or JavaScript file.`);
  const entry = realpathSync(path);
  const folder = dirname(entry);
  const { build } = await import('esbuild');
  const { outputFiles } = await build({
    entryPoints: [entry],
    absWorkingDir: folder,
    outfile: join(folder, 'bundle.js'),
    write: false,
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: `node${process.versions.node}`,
    sourcemap: 'external',
    sourcesContent: false,
    logLevel: 'silent',
    // With no text that spans lines, a line's start tells a top-level statement, which `openLab` relies on.
    supported: { 'template-literal': false },
    legalComments: 'none',
    // A game with no packages of its own can still use our zod for its schemas.
    nodePaths: [resolve(ownRequire.resolve('zod/package.json'), '../..')],
    define: { 'import.meta': META, __dirname: `${META}.dirname`, __filename: `${META}.filename` },
    banner: {
      js: `import { createRequire as __veraRequire } from 'node:module'; const require = __veraRequire(${JSON.stringify(entry)});`,
    },
    plugins: [shareOurModules, readModules(sources)],
  }).catch((error: BuildFailure) => {
    throw error.errors ? new UserError(buildProblem(error, folder)) : error;
  });
  const output = (ending: string): string => outputFiles.find((file) => file.path.endsWith(ending))!.text;
  return { entry, code: output('.js'), map: output('.js.map') };
}

/** The game imports the very files that its process runs on, so that both have the same classes. */
const shareOurModules: Plugin = {
  name: 'vera-kit',
  setup(build) {
    build.onResolve({ filter: /^vera-kit(\/|$)/ }, ({ path, kind }) => {
      try {
        const file = ownRequire.resolve(path);
        return { path: kind === 'require-call' ? file : pathToFileURL(file).href, external: true };
      } catch {
        return { errors: [{ text: `vera-kit has no entry point "${path}"` }] };
      }
    });
  },
};

/** Gives each module an `import.meta` of its own. It goes on the first line, so that line numbers hold. */
function readModules(sources: Map<string, string>): Plugin {
  return {
    name: 'sources',
    setup(build) {
      build.onLoad({ filter: /\.([cm]?[jt]sx?|json|txt)$/, namespace: 'file' }, ({ path }) => {
        const text = new TextDecoder().decode(readFileSync(path));
        sources.set(path, text);
        if (!isGameFile(path)) return undefined;
        const loader = extname(path).replace(/^\.[cm]?/, '') as Loader;
        if (!/import\.meta|__dirname|__filename/.test(text)) return { contents: text, loader };
        const meta = JSON.stringify({ url: pathToFileURL(path).href, dirname: dirname(path), filename: path });
        return { contents: `var ${META} = ${meta}; ${text.replace(/^#!/, '//')}`, loader };
      });
    },
  };
}

function buildProblem({ errors }: BuildFailure, folder: string): Problem {
  const { text, location } = errors[0]!;
  const remedy = IMPORT_REMEDIES.find(([start]) => text.startsWith(start))?.[1] ?? '';
  const others = errors.length > 1 ? ` (${errors.length - 1} more after this.)` : '';
  const problem = { code: remedy ? 'LOAD' : 'SYNTAX', message: `${text}.${remedy}${others}` };
  if (!location) return problem;
  const file = relative(folder, resolve(folder, location.file)).replaceAll(sep, '/');
  return { ...problem, file, line: location.line };
}
