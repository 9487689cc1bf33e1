import { once } from 'node:events';
import { isGameFile } from '../host/bundle.ts';
import { UserError } from '../host/user-error.ts';
import { startServer, type Opening } from '../server/start.ts';
import type { GameFlags } from './game-options.ts';
import { describeProblem, limitsOf } from './game-problems.ts';
import { showDebugger } from './launch.ts';
import { flushOutput, print, printJson, printNote } from './output.ts';

interface OpenFlags extends GameFlags {
  launch: boolean;
  browser?: boolean;
  port?: number;
  seed?: string;
  commands?: string;
  game?: string;
}

/** Serves the debugger until it is told to stop. */
export async function open(path: string | undefined, flags: OpenFlags): Promise<void> {
  const opening = openingOf(path, flags);
  const server = await startServer({ port: flags.port, limits: limitsOf(flags) });
  try {
    const stopped = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
    const problem = opening && (await Promise.race([server.open(opening), stopped.then(() => null)]));
    if (problem === null) return;
    // A game that does not load can be mended while the window waits. A file that cannot be read cannot.
    if (problem?.code === 'BAD_INPUT') throw new UserError(problem.message);
    if (problem) printNote(describeProblem(problem, flags.game ?? path!));
    if (flags.json) printJson({ url: server.url });
    else print(server.url);
    await flushOutput();
    await showDebugger(server.url, flags, stopped);
  } finally {
    await server.close();
  }
}

/** Checks that the options go together. */
function openingOf(path: string | undefined, { seed, commands, game }: OpenFlags): Opening | undefined {
  const isTrace = path !== undefined && !isGameFile(path);
  if (game !== undefined && !isTrace) throw new UserError('--game goes with a trace: vera open TRACE --game GAME.');
  if (seed !== undefined && (path === undefined || isTrace)) {
    throw new UserError('--seed goes with a game. A trace has its own.');
  }
  if (commands !== undefined && (path === undefined || (isTrace && game === undefined))) {
    throw new UserError('--commands needs a game to send them to.');
  }
  return path === undefined ? undefined : { path, seed, commands, game };
}
