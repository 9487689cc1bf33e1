// The page is served at `http://127.0.0.1:PORT/TOKEN/`, and presents the token by using only relative addresses:
// - `rpc` is a WebSocket for the calls in api.ts.
// - `POST upload?name=NAME` opens its body as a trace. With `&compare` it adds a branch, and answers with its id.
// - `GET export?branch=ID` downloads a branch. With `&page` that is one page, and `Vera-Notes` has what to say of it.
// A request that fails is answered with its `Problem` in JSON.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { finished, pipeline } from 'node:stream/promises';
import sirv from 'sirv';
import { ownFile } from '../node/own-files.ts';
import { branchInfo, type BranchId } from '../session/branch.ts';
import { addComparison } from '../session/reading.ts';
import { problemOf } from '../values/user-error.ts';
import { serverApi } from './api.ts';
import { branchAsPage } from './exporting.ts';
import { listenForPages } from './http.ts';
import { openContent } from './opening.ts';
import { traceSource } from './reading.ts';
import type { Workspace } from './workspace.ts';

const CHUNK = 2 ** 18;

/** Gives the window's address. It holds the token, so whoever has it can run code as this user. */
export function serve(workspace: Workspace, port = 0): Promise<string> {
  const api = serverApi(workspace);
  const page = sirv(ownFile('dist', 'renderer'), { dev: true });

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path, search] = request.url!.split('?', 2);
    const query = new URLSearchParams(search);
    try {
      if (request.method === 'POST' && path === '/upload') await upload(workspace, query, request, response);
      else if (request.method === 'GET' && path === '/export') await download(workspace, query, response);
      else page(request, response);
    } catch (error) {
      if (response.headersSent) response.destroy();
      else response.writeHead(400, { 'Content-Type': 'application/json' }).end(JSON.stringify(problemOf(error)));
    }
  }
  return listenForPages(port, workspace.stopped, answer, (socket) => workspace.windows.add(socket, api));
}

/** The pages hear of the trace as it arrives. The answer waits for the last byte, as a browser would stop sending. */
async function upload(
  workspace: Workspace,
  query: URLSearchParams,
  request: IncomingMessage,
  response: ServerResponse,
) {
  const content = request.iterator({ destroyOnReturn: false });
  const input = { name: query.get('name') || 'pasted text', content };
  let compared: BranchId | undefined;
  try {
    if (query.has('compare'))
      compared = await addComparison(workspace.opened(), traceSource(workspace, workspace.opened(), input));
    else await openContent(workspace, input).then(() => workspace.session?.current.loading);
  } finally {
    await content.return?.();
    await finished(request.resume());
  }
  response.writeHead(compared === undefined ? 204 : 200).end(compared?.toString());
}

async function download(workspace: Workspace, query: URLSearchParams, response: ServerResponse): Promise<void> {
  const branch = workspace.opened().branch(Number(query.get('branch') ?? workspace.opened().current.id));
  if (query.has('page')) {
    const session = workspace.opened();
    const { lines, notes } = await session.act('Exporting', (op) => branchAsPage(session, op, branch.id));
    const headers = { 'Content-Type': 'application/octet-stream', 'Vera-Notes': encodeURIComponent(notes.join(' ')) };
    return pipeline(chunksOf(lines), response.writeHead(200, headers));
  }
  await branch.loading;
  response.writeHead(200, {
    'Content-Type': 'application/jsonl; charset=utf-8',
    'Content-Disposition': `attachment; filename*=UTF-8''${encodeURIComponent(branchInfo(branch).fileName)}`,
  });
  await pipeline(chunksOf(branch.history.lines()), response);
}

function* chunksOf(lines: Iterable<string>): Generator<string> {
  let text = '';
  for (const line of lines) {
    if ((text += `${line}\n`).length < CHUNK) continue;
    yield text;
    text = '';
  }
  yield text;
}
