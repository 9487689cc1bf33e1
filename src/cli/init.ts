import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ownFile } from '../node/own-files.ts';
import { withFileErrors } from '../node/file-error.ts';
import { writeText } from '../node/write-text.ts';
import { UserError } from '../values/user-error.ts';
import { printable } from '../values/format.ts';
import { print, printJson } from './output.ts';

const STARTER = ['game.ts', 'kill.scenario.yaml'];
/** For coding agents. A project's own is left as it is. */
const GUIDE = 'AGENTS.md';

/** Writes both of the starter's files or neither, as its scenario would fail on a game of the user's own. */
export function init(given: string | undefined, { json }: { json?: boolean }): void {
  const folder = given || '.';
  const files = STARTER.map((name) => join(folder, name));
  const taken = withFileErrors('write', folder, () => files.find((path) => lstatSync(path, { throwIfNoEntry: false })));
  if (taken) throw new UserError(`${taken} already exists, so nothing was written. Name a new folder: vera init DIR.`);
  // Not `copyFile`, which would carry over the read-only mode of an installed app's files.
  const copy = (name: string): void =>
    writeText(join(folder, name), readFileSync(ownFile('fixtures', 'games', 'starter', name), 'utf8'), 'wx');
  STARTER.forEach(copy);
  const guide = join(folder, GUIDE);
  if (!lstatSync(guide, { throwIfNoEntry: false })) {
    copy(GUIDE);
    files.push(guide);
  }

  if (json) return printJson({ files });
  for (const path of files) print(`Wrote ${printable(path)}`);
  print(`\nNext, ${given ? 'in that folder' : 'from here'} (after npx, if vera-kit is installed in the project):`);
  print('  vera open game.ts    play it in the debugger');
  print('  vera test            run its scenario');
  print('  vera check game.ts   look for faults by random play');
}
