import type { IncomingMessage, ServerResponse } from 'node:http';
import { finished, pipeline } from 'node:stream/promises';
import { openContent } from './opening.ts';
import type { Workspace } from './workspace.ts';

const CHUNK = 2 ** 18;

/** The pages hear of the trace as it arrives. The answer waits for the last byte, as a browser would stop sending. */
export async function upload(
  workspace: Workspace,
  query: URLSearchParams,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const input = { name: query.get('name') || 'pasted text', content: request.iterator({ destroyOnReturn: false }) };
  const outcome = await openContent(workspace, input);
  if (outcome.ok) await workspace.session?.current.loading;
  await input.content.return?.();
  await finished(request.resume());
  response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify(outcome));
}

export async function download(workspace: Workspace, query: URLSearchParams, response: ServerResponse): Promise<void> {
  const branch = workspace.opened().branch(Number(query.get('branch') ?? workspace.opened().current.id));
  await branch.loading;
  response.writeHead(200, {
    'Content-Type': 'application/jsonl; charset=utf-8',
    'Content-Disposition': `attachment; filename*=UTF-8''${encodeURIComponent(branch.fileName)}`,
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
