import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { isGameFile } from '../node/file-kinds.ts';
import { headerOfSave } from '../reading/save.ts';
import { describeProblem } from '../report/problem.ts';
import { problemOf, UserError } from '../values/user-error.ts';
import { startReceiving } from '../server/live/start.ts';
import { openPath, type Opening } from '../server/opening.ts';
import { serve } from '../server/serve.ts';
import { defaultHome } from '../server/settings.ts';
import { Workspace } from '../server/workspace.ts';
import { isMendable } from '../session/reload.ts';
import {
  assertGame,
  inspectorFor,
  limitsOf,
  readStartFlags,
  type GameFlags,
  type InspectFlags,
  type StartFlags,
} from './games.ts';
import { showDebugger, stopSignal, type WindowFlags } from './launch.ts';
import { flushOutput, print, printJson, printNote } from './output.ts';

interface OpenFlags extends GameFlags, InspectFlags, WindowFlags, StartFlags, Pick<Opening, 'commands' | 'game'> {
  seed?: string;
  follow?: boolean;
}

/** Serves the debugger until it is told to stop. */
export async function open(path: string | undefined, flags: OpenFlags): Promise<void> {
  const asked = await openingOf(path, flags);
  const follow = flags.follow ? followed(asked) : undefined;
  const opening = follow ? undefined : asked;
  const workspace = new Workspace(defaultHome(), limitsOf(flags));
  workspace.inspector = await inspectorFor(flags);
  try {
    const url = await serve(workspace, flags.port);
    const stopped = stopSignal();
    const problem =
      opening && (await Promise.race([openPath(workspace, opening).catch(problemOf), stopped.then(() => null)]));
    if (problem === null) return;
    // A game that does not load can be mended while the window waits. A file that cannot be read cannot.
    if (problem && !isMendable(problem)) throw new UserError(problem);
    if (problem?.code === 'INVALID_OPTIONS') throw new UserError(problem);
    if (problem) printNote(describeProblem(problem, flags.game ?? path!));
    const { address } = await startReceiving(workspace, { ...follow, onProblem: printNote });
    if (flags.json) printJson({ url, address });
    else print(url);
    await flushOutput();
    await showDebugger(url, flags, stopped);
  } finally {
    await workspace.stop();
  }
}

function followed(opening: Opening | undefined): { follow: string; game: string | undefined } {
  if (!opening || isGameFile(opening.path) || opening.path === '-' || opening.commands !== undefined)
    throw new UserError('--follow goes with a trace file, and no --commands: vera open --follow FILE.');
  const { path, game } = opening;
  if (game !== undefined) assertGame(game);
  if (!existsSync(path)) printNote(`${path} is not there yet. Waiting for it.`);
  else if (!statSync(path).isFile()) throw new UserError(`${path} is not a plain file, so it cannot be followed.`);
  return { follow: resolve(path), game };
}

/** Checks that the options go together. */
async function openingOf(path: string | undefined, flags: OpenFlags): Promise<Opening | undefined> {
  const { seed = '0', commands, game } = flags;
  const isTrace = path !== undefined && !isGameFile(path);
  if (game !== undefined && !isTrace)
    throw new UserError('--game goes with a trace or a save: vera open FILE --game GAME.');
  const starting = (['seed', 'options', 'from'] as const).find((flag) => flags[flag] !== undefined);
  if (starting && (path === undefined || isTrace))
    throw new UserError(`--${starting} goes with a game. A trace, a save or a scenario has its own start.`);
  if (commands !== undefined && (path === undefined || (isTrace && game === undefined)))
    throw new UserError('--commands needs a game to send them to.');
  const start = await readStartFlags(flags);
  // No change to the game can mend a damaged save, so that is refused before the window opens.
  if ('save' in start) headerOfSave(start.save, flags.from!);
  return path === undefined ? undefined : { path, commands, game, start: 'save' in start ? start : { seed, ...start } };
}
