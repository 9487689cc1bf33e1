// Tests and checks need many instances of a game's module, each with variables of its own, and Node never frees a module
// that it has imported. So a game is bundled as the body of a function, and an instance is one call. A function's body
// cannot import or export, so esbuild is given no reason to: the entry hands its exports to a parameter, and each module
// that stays outside the bundle is stood in for by a small one that fetches it through another parameter.
import { realpathSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { BuildFailure, Plugin } from 'esbuild';
import type { Bundle } from '../game-client/protocol.ts';
import { entryAt, isGameFile } from '../node/file-kinds.ts';
import { ownRequire } from '../node/own-files.ts';
import { pathFrom } from '../node/paths.ts';
import { fail, UserError, type Problem } from '../values/user-error.ts';
import { META, META_PRELUDE, readModules, SourceReader, type Variant } from './read-modules.ts';
import { loadAssets } from './vite/assets.ts';
import { mayUseConstants, projectOf, type Project } from './vite/project.ts';
import { resolveAsVite } from './vite/resolve.ts';
import { referencedTsconfig } from './vite/tsconfig.ts';

const BUILT_IN = new RegExp(`^(node:.*|${builtinModules.join('|')})$`);
// esbuild gives these errors no id, so they are told by their first words.
const UNRESOLVED = 'Could not resolve';
const IMPORT_REMEDIES = [
  [UNRESOLVED, ' Check the path, or install the package.'],
  ['No matching export', ' Check its spelling.'],
  ['No loader', ' Add ?raw to import its text or ?url for its address, or import it only where you draw.'],
] as const;

/**
 * Bundles a game from any folder, with or without `node_modules`. Throws a `UserError`.
 * `sources` is filled with the text of each file that was read, by absolute path, even when bundling fails.
 */
export async function bundleGame(
  path: string,
  sources = new Map<string, string>(),
  variant?: Variant,
): Promise<Bundle> {
  if (!entryAt(path)?.isFile()) fail('BAD_INPUT', `There is no game module at ${path}.`);
  if (!isGameFile(path)) fail('BAD_INPUT', `${path} is not a game module: expected a TypeScript or JavaScript file.`);
  const entry = realpathSync(path);
  const folder = dirname(entry);
  const reader = new SourceReader(sources, variant);
  const project = await projectOf(folder, reader, false);
  // One of Vite's plugins may add an alias or a constant that the config's text does not show.
  const askingConfig = async (): Promise<Bundle> => bundleIn(await projectOf(folder, reader, true), entry, reader);
  return bundleIn(project, entry, reader)
    .then(
      (bundle) => (project.unaskedConfig && mayUseConstants(sources) ? askingConfig() : bundle),
      (error: BuildFailure) => {
        if (!project.unaskedConfig || !error.errors?.[0]!.text.startsWith(UNRESOLVED)) throw error;
        return askingConfig();
      },
    )
    .catch((error: BuildFailure) => {
      throw error.errors ? new UserError(buildProblem(error, folder)) : error;
    });
}

async function bundleIn(project: Project, entry: string, reader: SourceReader): Promise<Bundle> {
  const folder = dirname(entry);
  const tsconfig = await referencedTsconfig(entry);
  const { build } = await import('esbuild');
  const imports: string[] = [];
  const { outputFiles, metafile } = await build({
    stdin: {
      contents: `import * as __veraGame from ${JSON.stringify(`./${basename(entry)}`)}; __veraLoaded(__veraGame);`,
      resolveDir: folder,
    },
    absWorkingDir: folder,
    outfile: join(folder, 'bundle.js'),
    write: false,
    metafile: true,
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: `node${process.versions.node}`,
    sourcemap: 'external',
    sourcesContent: false,
    logLevel: 'silent',
    // With no text that spans lines, a line's start tells a top-level statement, which `variablesIn` relies on.
    supported: { 'template-literal': false },
    legalComments: 'none',
    // A game with no packages of its own can still use our zod for its schemas.
    nodePaths: [resolve(ownRequire.resolve('zod/package.json'), '../..')],
    ...(tsconfig && { tsconfig }),
    define: { ...project.define, 'import.meta': META, __dirname: `${META}.dirname`, __filename: `${META}.filename` },
    banner: {
      js: `export default async (require, __veraImport, __veraLoaded) => {${META_PRELUDE}${reader.variant?.prelude ?? ''}`,
    },
    plugins: [
      shareModules(imports),
      resolveAsVite(project),
      loadAssets(project, reader.read, reader.mention),
      readModules(reader, project, tsconfig),
    ],
  });
  const output = (ending: string): string => outputFiles.find((file) => file.path.endsWith(ending))!.text;
  const body = output('.js');
  const readers = variablesIn(body, Object.keys(metafile.inputs)).map(
    (name) => `${name}: typeof ${name} === 'undefined' ? undefined : ${name}`,
  );
  return { entry, code: `${body}\nreturn () => ({ ${readers.join()} }); };`, map: output('.js.map'), imports };
}

/** The top-level variables of the game's own files. esbuild heads each input's code with its path, and declares with `var`. */
function variablesIn(code: string, inputs: string[]): string[] {
  const isOwn = new Map(inputs.map((path) => [`// ${path}`, !/node_modules\/|^(<stdin>|vera-)/.test(path)]));
  let inOwnFile = false;
  return code.split('\n').flatMap((line, index, lines) => {
    inOwnFile = isOwn.get(line) ?? inOwnFile;
    // These two hold another module's exports.
    const isNamespace = line.includes(' = __toESM(') || lines[index + 1]?.startsWith('__export(');
    return (inOwnFile && !isNamespace && /^var ([\p{ID_Continue}$]+)/u.exec(line)?.[1]) || [];
  });
}

/**
 * Keeps three things out of the bundle: Node's own modules; vera-kit, so that the game has the same classes as its
 * process; and zod, whose top level takes longer than most scenarios and holds nothing that play can change.
 */
function shareModules(imports: string[]): Plugin {
  return {
    name: 'shared',
    setup(build) {
      build.onResolve({ filter: /./, namespace: 'vera-require' }, ({ path }) => ({ path, external: true }));
      build.onResolve({ filter: BUILT_IN }, ({ path, kind }) =>
        kind === 'import-statement' ? { path, namespace: 'vera-require' } : undefined,
      );
      build.onResolve({ filter: /^zod(\/|$)/ }, async ({ path, resolveDir, pluginData }) => {
        if (pluginData) return undefined;
        const found = await build.resolve(path, { resolveDir, kind: 'require-call', pluginData: 'again' });
        return found.path ? { path: found.path, namespace: 'vera-require' } : undefined;
      });
      build.onLoad({ filter: /./, namespace: 'vera-require' }, ({ path }) => ({
        contents: `module.exports = require(${JSON.stringify(path)});`,
      }));

      build.onResolve({ filter: /^vera-kit(\/|$)/ }, ({ path }) => {
        try {
          const file = ownRequire.resolve(path);
          return isGameFile(file) ? { path, namespace: 'vera-import' } : { path: file };
        } catch {
          return { errors: [{ text: `vera-kit has no entry point "${path}"` }] };
        }
      });
      // Each name is declared, so that esbuild refuses an import of one that does not exist.
      build.onLoad({ filter: /./, namespace: 'vera-import' }, async ({ path }) => {
        const url = pathToFileURL(ownRequire.resolve(path)).href;
        const index = imports.push(url) - 1;
        const declare = (name: string): string =>
          `export const ${name} = /* @__PURE__ */ __veraImport(${index}, '${name}');`;
        return { contents: [...Object.keys((await import(url)) as object).map(declare), 'export {};'].join('\n') };
      });
    },
  };
}

function buildProblem({ errors }: BuildFailure, folder: string): Problem {
  const { text, location, detail } = errors[0]!;
  const remedy = IMPORT_REMEDIES.find(([start]) => text.startsWith(start))?.[1] ?? '';
  const others = errors.length > 1 ? ` (${errors.length - 1} more after this.)` : '';
  const problem = {
    code: remedy || detail === 'LOAD' ? 'LOAD' : 'SYNTAX',
    message: `${text.replace('vera-import:', '')}.${remedy}${others}`,
  };
  if (!location) return problem;
  const file = pathFrom(folder, resolve(folder, location.file));
  return { ...problem, file, line: location.line };
}
