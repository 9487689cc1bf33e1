import { UserError } from '../values/user-error.ts';
import { startReceiving, type Receiving } from '../server/live/start.ts';
import { defaultHome } from '../server/settings.ts';
import { startServer } from '../server/start.ts';
import { Workspace } from '../server/workspace.ts';
import type { GameFlags } from './game-options.ts';
import { assertGame, limitsOf } from './game-problems.ts';
import { showDebugger, stopSignal } from './launch.ts';
import { LiveReport } from './live-report.ts';
import { flushOutput, print, printJson, printNote } from './output.ts';

interface ListenFlags extends GameFlags {
  launch: boolean;
  browser?: boolean;
  headless?: boolean;
  port?: number;
  game?: string;
  out?: string;
}

/** Receives running games' steps until it is told to stop. */
export async function listen(flags: ListenFlags): Promise<number> {
  const { json = false, launch, browser, port, game, out } = flags;
  const headless = flags.headless ?? (json && launch && !browser);
  if (game !== undefined && headless) throw new UserError('--game gives the window its view. Here there is no window.');
  if (game !== undefined) assertGame(game);
  const stopped = stopSignal();
  const report = new LiveReport({ json, steps: headless || json, out });
  const options = { port, game, expected: true, listener: report };
  const server = headless ? undefined : await startServer({ limits: limitsOf(flags) });
  const workspace = headless ? new Workspace(defaultHome(), undefined) : undefined;
  let receiving: Receiving | undefined;
  try {
    receiving = await (server ? server.receive(options) : startReceiving(workspace!, options));
    const { address, notice } = receiving;
    if (notice) printNote(notice);
    if (json) printJson({ event: 'listening', address, ...(server && { url: server.url }) });
    else {
      print("Add these lines to the game, after it has made its engine:\n\n  import { attach } from 'vera-kit/live';");
      print(`  attach(engine, '${address}');\n`);
      if (server) print(`The window: ${server.url}`);
    }
    await flushOutput();
    await (server ? showDebugger(server.url, flags, stopped) : stopped);
  } finally {
    receiving?.close();
    await (server ?? workspace)!.close();
    report.close();
  }
  return report.failed ? 2 : 0;
}
