import { serveAgent } from '../mcp/serve.ts';
import { defaultHome } from '../server/settings.ts';
import { Workspace } from '../server/workspace.ts';
import { limitsOf, type GameFlags } from './games.ts';
import { stopSignal } from './launch.ts';

const LAST_WORK_MS = 500;

/** Serves one client on standard input and output, until it leaves or this process is told to stop. */
export async function mcp(flags: GameFlags): Promise<void> {
  const workspace = new Workspace(defaultHome(), limitsOf(flags));
  try {
    await serveAgent(workspace, stopSignal());
  } finally {
    await workspace.stop();
    // A call that was under way may still start something. The game's processes end when this one does.
    setTimeout(() => process.exit(), LAST_WORK_MS).unref();
  }
}
