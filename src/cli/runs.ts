import { describeSaved, listSaved, type SavedRun } from '../server/saved-sessions.ts';
import { defaultHome } from '../server/settings.ts';
import { printable } from '../values/format.ts';
import { counted } from '../values/plural.ts';
import { colors, printNote } from './output.ts';
import { printAnswer } from './traces.ts';

export async function runs(flags: { json?: boolean }): Promise<void> {
  const home = defaultHome();
  const saved = listSaved(home);
  if (saved.length === 0)
    printNote(`There are no earlier runs in ${home}. A run is listed once its window has closed.`);
  for (const each of saved) await printAnswer(flags, [await describeSaved(home, each)], runLines);
}

function* runLines({ game, savedAt, crashed, branches }: SavedRun): Generator<string> {
  yield `${colors.bold(printable(game))}  ${new Date(savedAt).toLocaleString()}${crashed ? ', cut short' : ''}`;
  for (const { name, seed, steps, removed, trace } of branches) {
    yield `  ${printable(name)}: seed ${seed}, ${counted(steps, 'step')}${removed ? ', removed' : ''}`;
    yield `    ${colors.dim(printable(trace))}`;
  }
}
