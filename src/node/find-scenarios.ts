import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { didYouMean } from '../values/suggest.ts';
import { UserError } from '../values/user-error.ts';
import { entryAt } from './file-kinds.ts';
import { pathFrom } from './paths.ts';

export const SCENARIO = /\.scenario\.(ya?ml|json)$/i;
const SKIPPED = ['node_modules', '.git', '.vera'];
const TEST_FOLDER = /^(tests?|__tests__|scenarios|goldens?)$/i;
const DOCUMENT = /\.(ya?ml|json)$/i;

export function isScenarioFile(path: string): boolean {
  return SCENARIO.test(path) || /\.ya?ml$/i.test(path);
}

/** A path as it is shown: from the working folder, with forward slashes. */
export function shown(path: string): string {
  return pathFrom('.', path) || '.';
}

/**
 * The scenario files that these files, folders and globs stand for, as `shown` gives them, in the same order on every
 * machine. `note` hears of each file whose name is nearly right, and of a path among others that gives nothing.
 */
export async function findScenarios(paths: readonly string[], note?: (message: string) => void): Promise<string[]> {
  const found = new Set<string>();
  for (const path of paths) {
    const entry = entryAt(path);
    if (entry?.isFile()) {
      const remedy = path.includes('.jsonl')
        ? 'Name it as the "golden" of a scenario, or use vera replay.'
        : 'Give a NAME.scenario.yaml or .json, or a folder.';
      if (!DOCUMENT.test(path)) throw new UserError(`${path} is not a scenario. ${remedy}`);
      found.add(real(path));
      continue;
    }
    const { isDynamicPattern } = await import('tinyglobby');
    const pattern = entry ? '**/*.{yaml,yml,json}' : path.replaceAll(sep, '/');
    if (!entry && !isDynamicPattern(pattern)) throw new UserError(`There is no file or folder at ${path}.`);
    const cwd = resolve(entry ? path : '.');
    const files = await search(pattern, cwd);
    const scenarios = files.filter((file) => SCENARIO.test(file));
    for (const file of scenarios) found.add(real(file));
    if (scenarios.length === 0 && paths.length > 1) note?.(`${path} has no scenarios.`);
    for (const file of files.filter(isNearlyScenario))
      note?.(`${shown(file)} is not run, since its name does not end in .scenario.yaml or .scenario.json.`);
  }
  return [...found].sort();
}

/** Each folder that `findScenarios` searches for these paths, as an absolute path. */
export async function foldersUnder(paths: readonly string[]): Promise<string[]> {
  const tops = paths.filter((path) => entryAt(path)?.isDirectory());
  const under = tops.map((cwd) => search('**', cwd, true));
  return [...tops, ...(await Promise.all(under)).flat()].map((folder) => resolve(folder));
}

/**
 * The traces under these paths that look like goldens, though none of the `scenarios` names them: those beside a scenario
 * or a golden, and those in a folder such as `tests`.
 */
export async function unusedGoldens(
  paths: readonly string[],
  scenarios: Iterable<string>,
  goldens: Set<string>,
): Promise<string[]> {
  const tops = paths.filter((path) => entryAt(path)?.isDirectory());
  const traces = await Promise.all(tops.map((cwd) => search('**/*.vera.jsonl{,.gz}', cwd)));
  const found = new Set(traces.flat().map(real));
  for (const golden of goldens) if (existsSync(golden)) found.delete(real(golden));
  const files = [...scenarios];
  // `vera check` writes a fault's trace beside its scenario, under the same name.
  for (const file of files) found.delete(shown(file).replace(/\.scenario\.ya?ml$/, '.vera.jsonl'));
  const folders = new Set([...files, ...goldens].map((file) => dirname(shown(file))));
  return [...found]
    .filter((file) => folders.has(dirname(file)) || TEST_FOLDER.test(basename(dirname(resolve(file)))))
    .sort();
}

/** A folder of `SKIPPED` is searched only if the pattern names it. */
async function search(pattern: string, cwd: string, onlyDirectories = false): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  const ignore = SKIPPED.filter((name) => !pattern.split('/').includes(name)).map((name) => `**/${name}/**`);
  return glob(pattern, { cwd, absolute: true, dot: true, caseSensitiveMatch: false, onlyDirectories, ignore });
}

/** Whether this is a folder that a search goes into. */
export function isSearched(path: string): boolean {
  return !SKIPPED.includes(basename(path)) && existsSync(path) && !!entryAt(path)?.isDirectory();
}

/** A scenario that is reached through a link runs once, and its paths start from where it really is. */
function real(path: string): string {
  return shown(realpathSync(path));
}

function isNearlyScenario(file: string): boolean {
  return !SCENARIO.test(file) && didYouMean(/[._-](\w+)\.\w+$/.exec(file)?.[1] ?? '', ['scenario']) !== '';
}

/** Where to look for a game's scenarios: the nearest folder with a package.json. */
export function searchFolderOf(module: string): string {
  const own = dirname(resolve(module));
  for (let folder = own; folder !== dirname(folder); folder = dirname(folder))
    if (existsSync(join(folder, 'package.json'))) return folder;
  // Without one, the working folder counts only if the game is just below it.
  return dirname(own) === resolve('.') ? '.' : own;
}

export function isSameFile(a: string, b: string): boolean {
  return existsSync(a) && existsSync(b) && realpathSync(a) === realpathSync(b);
}

export function isWithin(folder: string, path: string): boolean {
  return resolve(path).startsWith(resolve(folder) + sep);
}
