import { UserError } from '../values/user-error.ts';
import { startReceiving } from '../server/live/start.ts';
import { defaultHome } from '../server/settings.ts';
import { serve } from '../server/serve.ts';
import { Workspace } from '../server/workspace.ts';
import { assertGame, limitsOf, type GameFlags } from './games.ts';
import { showDebugger, stopSignal, type WindowFlags } from './launch.ts';
import { LiveReport } from './live-report.ts';
import { flushOutput, print, printJson, printNote } from './output.ts';

interface ListenFlags extends GameFlags, WindowFlags {
  headless?: boolean;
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
  const workspace = new Workspace(defaultHome(), limitsOf(flags));
  try {
    const url = headless ? undefined : await serve(workspace);
    const { address, notice } = await startReceiving(workspace, { port, game, expected: true, listener: report });
    if (notice) printNote(notice);
    if (json) printJson({ event: 'listening', address, ...(url && { url }) });
    else {
      print("Add these lines to the game, after it has made its engine:\n\n  import { attach } from 'vera-kit/live';");
      print(`  attach(engine, '${address}');\n`);
      if (url) print(`The window: ${url}`);
    }
    await flushOutput();
    await (url ? showDebugger(url, flags, stopped) : stopped);
  } finally {
    await workspace.stop();
    report.close();
  }
  return report.failed ? 2 : 0;
}
