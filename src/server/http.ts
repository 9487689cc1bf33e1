import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer, type WebSocket } from 'ws';
import { UserError } from '../values/user-error.ts';

/** What is done for a request that has passed every check. Its `url` has lost the token. */
interface Handlers {
  request(request: IncomingMessage, response: ServerResponse): void;
  socket(socket: WebSocket): void;
}

interface Listening {
  /** Holds the token, so whoever has it can run code as this user. */
  url: string;
  close(): void;
}

export const LOOPBACK = '127.0.0.1';
const HOSTS = [LOOPBACK, 'localhost'];
const LONGEST_MESSAGE = 2 ** 27;

const HEADERS = {
  'Content-Security-Policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; " +
    "object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  // The token is in the address. `no-referrer` would hide it too, but makes a POST's Origin `null`.
  'Referrer-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

export function startsWithSecret(text: string, secret: string): boolean {
  const [given, wanted] = [Buffer.from(text).subarray(0, secret.length), Buffer.from(secret)];
  return given.length === wanted.length && timingSafeEqual(given, wanted);
}

export function isOurHost({ headers, socket }: IncomingMessage): boolean {
  return HOSTS.some((name) => headers.host === `${name}:${socket.localPort}`);
}

/** Listens on loopback only. A request needs the token, our own Host against DNS rebinding, and no foreign Origin. */
export async function listen(handlers: Handlers, port: number): Promise<Listening> {
  const prefix = `/${randomBytes(24).toString('base64url')}/`;
  const sockets = new WebSocketServer({ noServer: true, maxPayload: LONGEST_MESSAGE });

  function admit(request: IncomingMessage): boolean {
    const { host, origin } = request.headers;
    if (!startsWithSecret(request.url!, prefix) || !isOurHost(request)) return false;
    request.url = request.url!.slice(prefix.length - 1);
    return origin === undefined || origin === `http://${host}`;
  }

  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    if (admit(request)) handlers.request(request, response);
    else
      response
        .writeHead(403, { 'Content-Type': 'text/plain', Connection: 'close' })
        .end('Open the whole address that vera printed.\n');
  });
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    if (admit(request) && request.url === '/rpc') sockets.handleUpgrade(request, socket, head, handlers.socket);
    else socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
  });

  if (port > 65_535) throw new UserError('A port is a number up to 65535.');
  await once(server.listen(port, LOOPBACK), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new UserError(`Cannot listen on port ${port} (${error.code}). Choose another, or leave out --port.`);
  });
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}${prefix}`,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
    },
  };
}
