// The installed examples may be read-only, and are replaced by the next upgrade. So the user works on a copy, which
// can be edited and can take new tests.
import { createHash } from 'node:crypto';
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
} from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { globSync } from 'tinyglobby';
import { withFileErrors } from '../node/file-error.ts';
import { ownFile } from '../node/own-files.ts';
import { writeText } from '../node/write-text.ts';
import { fail } from '../values/user-error.ts';

/** By name, in the order in which to read them. */
const LESSONS = new Map([
  ['starter', 'A whole game in one file: rules, effects, one reaction and a test.'],
  ['dungeon', 'Long chains of reactions, follow-up commands, derived values and a tile map.'],
  ['cards', 'Abilities that set each other off, moves with a target, Maps and classes in state.'],
  ['chess', 'Moves made by clicking, options, an outcome, undo and an opponent that searches.'],
  ['faulty', 'One bug of each kind. Open Wiring and run the check to find them.'],
]);

const installed = (...parts: string[]): string => ownFile('fixtures', 'games', ...parts);

/** Each `picture` is SVG. */
export function listExamples(): { name: string; lesson: string; picture: string }[] {
  return [...LESSONS].map(([name, lesson]) => ({
    name,
    lesson,
    picture: readFileSync(installed('pictures', `${name}.svg`), 'utf8'),
  }));
}

/** The folder of the user's copy of an example. It is made once for each version of the example, and never overwritten. */
export function copyOfExample(home: string, name: string): string {
  if (!LESSONS.has(name)) fail('BAD_INPUT', `The examples are ${[...LESSONS.keys()].join(', ')}.`);
  const files = globSync('**', { cwd: installed(name) })
    .sort()
    .map((file) => ({ file, text: readFileSync(installed(name, file), 'utf8') }));
  const version = createHash('sha256').update(JSON.stringify(files)).digest('hex').slice(0, 8);
  const folder = join(home, 'examples', version, name);
  if (existsSync(folder)) return folder;
  withFileErrors('write', folder, () => {
    mkdirSync(dirname(folder), { recursive: true });
    // It gets its name only once it is whole.
    const draft = mkdtempSync(`${folder}-`);
    try {
      for (const { file, text } of files) writeText(join(draft, file), text);
      // This marks the top of the project, which is where the search for its scenarios begins.
      writeText(join(draft, 'package.json'), '{ "private": true, "type": "module" }\n');
      if (!existsSync(folder)) renameSync(draft, folder);
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  });
  return folder;
}

/** For a file of an example that is installed read-only, the same file in the user's copy. Any other path stays as it is. */
export function writableExample(home: string, path: string): string {
  if (!existsSync(path) || !existsSync(installed())) return path;
  const [name = '', ...inside] = relative(realpathSync(installed()), realpathSync(path)).split(sep);
  return LESSONS.has(name) && !canWriteIn(installed(name)) ? join(copyOfExample(home, name), ...inside) : path;
}

function canWriteIn(folder: string): boolean {
  try {
    // `access` does not see Windows' permissions, so there only trying tells.
    if (process.platform === 'win32') rmdirSync(mkdtempSync(join(folder, '.vera-')));
    else accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
