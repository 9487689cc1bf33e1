import type { IncomingMessage, ServerResponse } from 'node:http';
import sirv from 'sirv';
import type { Limits } from '../game-host/limits.ts';
import { ownFile } from '../node/own-files.ts';
import { problemOf, type Problem } from '../values/user-error.ts';
import type { ServerApi } from './api.ts';
import { checkApi } from './check-api.ts';
import { gameApi } from './game-api.ts';
import { historyApi } from './history-api.ts';
import { listen } from './http.ts';
import { startReceiving, type LiveOptions, type Receiving } from './live/start.ts';
import { openPath } from './opening.ts';
import { attemptAsync } from './outcome.ts';
import { playApi } from './play-api.ts';
import { readScript } from './play.ts';
import { scenarioApi } from './scenario-api.ts';
import { defaultHome } from './settings.ts';
import { download, upload } from './transfers.ts';
import { workspaceApi } from './workspace-api.ts';
import { Workspace } from './workspace.ts';

interface ServerOptions {
  /** By default, any that is free. */
  port?: number | undefined;
  limits?: Limits | undefined;
  /** Where settings and histories are kept. */
  home?: string | undefined;
}

/** What a command line asks to have opened. */
export interface Opening {
  path: string;
  seed?: string | undefined;
  /** A script to load. */
  commands?: string | undefined;
  /** The game to attach to a trace. */
  game?: string | undefined;
}

interface Server {
  /** The window's address. It holds the token, so whoever has it can run code as this user. */
  readonly url: string;
  /** Gives the problem, if there is one. The window shows it too. */
  open(opening: Opening): Promise<Problem | undefined>;
  /** Lets running games attach. Close what it gives before the server. */
  receive(options: LiveOptions): Promise<Receiving>;
  /** Resolves once every game's process has ended. */
  close(): Promise<void>;
}

/** Starts the debugger's server, with nothing open. */
export async function startServer({ port = 0, home = defaultHome(), limits }: ServerOptions = {}): Promise<Server> {
  const workspace = new Workspace(home, limits);
  const api: ServerApi = {
    ...workspaceApi(workspace),
    ...playApi(workspace),
    ...historyApi(workspace),
    ...gameApi(workspace),
    ...scenarioApi(workspace),
    ...checkApi(workspace),
  };
  const page = sirv(ownFile('dist', 'renderer'), { dev: true });

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path, search] = request.url!.split('?', 2);
    const query = new URLSearchParams(search);
    if (request.method === 'POST' && path === '/upload') await upload(workspace, query, request, response);
    else if (request.method === 'GET' && path === '/export') await download(workspace, query, response);
    else page(request, response);
  }

  const listening = await listen(
    {
      socket: (socket) => workspace.windows.add(socket, api),
      request: (request, response) =>
        void answer(request, response).catch((error: unknown) => {
          if (response.headersSent) response.destroy();
          else response.writeHead(400, { 'Content-Type': 'text/plain' }).end(problemOf(error).message);
        }),
    },
    port,
  );

  return {
    url: listening.url,
    open: (opening) => openAll(workspace, api, opening),
    receive: (options) => startReceiving(workspace, options),
    async close() {
      listening.close();
      await workspace.close();
    },
  };
}

async function openAll(
  workspace: Workspace,
  api: ServerApi,
  { path, seed, commands, game }: Opening,
): Promise<Problem | undefined> {
  const script = await attemptAsync(async () => (commands === undefined ? undefined : readScript(commands)));
  let outcome = script.ok
    ? await openPath(workspace, path, seed, (session) => (session.script = script.value))
    : script;
  if (outcome.ok && game !== undefined) outcome = await api.attachGame(game);
  if (outcome.ok) return undefined;
  if (workspace.failure?.problem !== outcome.problem) workspace.setFailure({ problem: outcome.problem });
  workspace.publish();
  return outcome.problem;
}
