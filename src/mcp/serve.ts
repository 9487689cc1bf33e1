// `vera mcp` gives a coding agent the workspace that a window has. Each tool in tools/ parses its arguments, calls the
// server's API or a query, and prints with src/report. What all calls have in common is in driver.ts.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import manifest from '../../package.json' with { type: 'json' };
import type { Workspace } from '../server/workspace.ts';
import { Driver } from './driver.ts';
import { branch } from './tools/branch.ts';
import { check } from './tools/check.ts';
import { find } from './tools/find.ts';
import { compare, show, window } from './tools/history.ts';
import { lines } from './tools/lines.ts';
import { moves, open, send } from './tools/play.ts';
import { save, test } from './tools/scenarios.ts';
import { state, why } from './tools/values.ts';

const TOOLS = { open, moves, send, branch, state, why, show, lines, compare, find, test, check, save, window };

const INSTRUCTIONS = `A debugger for turn-based games built on vera-kit. One game or trace stays open between calls.
A step is one command with all that it caused; steps count from 1, and effects (#12) from 0. Questions are about the end \
of the current branch, unless given a step or an effect. Edit the game's files with your own tools: the next call reloads \
them, plays the branch again and says what changed. Paths of files are relative to ${process.cwd()}.`;

/** Resolves when the client has closed standard input, or `stopped` has resolved. */
export async function serveAgent(workspace: Workspace, stopped: Promise<unknown>): Promise<void> {
  const driver = new Driver(workspace);
  const transport = new StdioServerTransport();
  // The SDK may make a second server, if the first turns out to speak the wrong revision of the protocol.
  const served = serveStdio(() => serverFor(driver), { transport });
  const closeServer = transport.onclose;
  const left = new Promise<void>((resolve) => (transport.onclose = () => resolve(closeServer?.())));
  await Promise.race([left, stopped]);
  await served.close();
  process.stdin.destroy();
}

function serverFor(driver: Driver): McpServer {
  const server = new McpServer({ name: 'vera', version: manifest.version }, { instructions: INSTRUCTIONS });
  for (const [name, tool] of Object.entries(TOOLS)) {
    const { description, input, readOnly } = tool;
    const annotations = readOnly ? { readOnlyHint: true } : { readOnlyHint: false, destructiveHint: false };
    server.registerTool(name, { description, inputSchema: input, annotations }, async (args, { mcpReq }) => {
      const progressToken = mcpReq._meta?.progressToken;
      let progress = 0;
      const onProgress = (message: string): void => {
        if (progressToken === undefined) return;
        // Progress must rise, and one call may have several phases. So it counts reports, and the message has the share.
        const params = { progressToken, progress: ++progress, message };
        mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
      };
      const { text, isError } = await driver.answer(tool, args, mcpReq.signal, onProgress);
      return { content: [{ type: 'text', text }], ...(isError && { isError }) };
    });
  }
  return server;
}
