import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { randomBytes, randomInt } from 'node:crypto';
import { join } from 'node:path';
import { LARGEST_REQUEST, UNUSABLE } from '../../live/protocol.ts';
import { isOurHost, listen, startsWithSecret } from '../http.ts';
import { readRecord, writeRecord } from '../json-file.ts';
import type { LiveInfo, Workspace } from '../workspace.ts';
import { Refusal, type Receiver } from './receiver.ts';

// Below the ports that systems hand out for outgoing connections.
const PORTS = [20_000, 32_000] as const;
const TOKEN = /^[\w-]{22,}$/;

/**
 * Takes steps from running games, and does nothing else. It has a port and a token of its own, which are kept from
 * launch to launch so that a game finds a restarted debugger. Any page may post, as the token is what admits it.
 */
export async function openEndpoint(
  { home, stopped }: Workspace,
  receiver: Receiver,
  wantedPort?: number,
): Promise<LiveInfo> {
  const file = join(home, 'live.json');
  const usual = readRecord<{ port: number; token: string }>(file);
  const isKnown =
    Number.isInteger(usual.port) && usual.port! > 0 && usual.port! < 2 ** 16 && TOKEN.test(usual.token ?? '');
  const token = isKnown ? usual.token : randomBytes(18).toString('base64url');
  const path = `/live/${token}`;
  const server = createServer((request, response) => {
    response.setHeader('Access-Control-Allow-Origin', '*');
    response.setHeader('X-Content-Type-Options', 'nosniff');
    answer(request, response, path, receiver).catch((error: Error) => {
      response.writeHead(error instanceof Refusal ? error.status : 500, { 'Content-Type': 'text/plain' });
      response.end(`${error.message}\n`);
    });
  });
  // The first launch looks for a port that is free, as one that another program holds would be taken at every launch.
  for (let triesLeft = isKnown ? 0 : 9; ; triesLeft--) {
    const port = isKnown ? usual.port! : randomInt(...PORTS);
    try {
      const address = (await listen(server, wantedPort ?? port, stopped)) + path;
      if (!isKnown) writeRecord(file, { port, token });
      return { address };
    } catch (error) {
      if (wantedPort !== undefined) throw error;
      if (triesLeft > 0) continue;
      const notice = `The usual port, ${port}, is taken, perhaps by another debugger. This address lasts until this one stops.`;
      return { address: (await listen(server, 0, stopped)) + path, notice };
    }
  }
}

async function answer(request: IncomingMessage, response: ServerResponse, path: string, receiver: Receiver) {
  const [given, search] = request.url!.split('?', 2) as [string, string?];
  if (given.length !== path.length || !startsWithSecret(given, path) || !isOurHost(request)) {
    response.setHeader('Connection', 'close');
    throw new Refusal(403, 'The token is wrong. Use the address that "vera listen" prints.');
  }
  if (request.method === 'OPTIONS') {
    const allowed = { 'Access-Control-Allow-Headers': 'content-type', 'Access-Control-Allow-Private-Network': 'true' };
    return void response.writeHead(204, allowed).end();
  }
  if (request.method !== 'POST') throw new Refusal(405, 'This address only receives steps. Give it to attach().');
  const query = new URLSearchParams(search);
  const [run, from] = [query.get('run') ?? '', query.get('from') ?? ''];
  if (!/^[\w-]{1,64}$/.test(run) || !/^\d{1,15}$/.test(from)) throw new Refusal(400, 'Add ?run=ID&from=COUNT.');
  const lines = (await readBody(request)).split('\n').flatMap((line) => line.trim() || []);
  await receiver.take({ run, from: Number(from), lines, last: query.has('last'), socket: request.socket });
  response.writeHead(204).end();
}

/** What is past the limit is read and dropped, since a sender that is cut off never hears why. */
function readBody(request: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const parts: Buffer[] = [];
    let length = 0;
    request.on('data', (part: Buffer) => {
      if ((length += part.length) <= LARGEST_REQUEST) return void parts.push(part);
      parts.length = 0;
      reject(new Refusal(UNUSABLE, `A step or a state is over the limit of ${LARGEST_REQUEST / 2 ** 20} MB.`));
    });
    request.on('end', () => resolve(Buffer.concat(parts).toString())).on('error', reject);
  });
}
