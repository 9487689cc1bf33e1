import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer, type WebSocket } from 'ws';
import { UserError } from '../values/user-error.ts';

const LOOPBACK = '127.0.0.1';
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

/** Listens on loopback only, until `stop`. Gives the origin. Port 0 is any that is free. */
export async function listen(server: Server, port: number, stop: AbortSignal): Promise<string> {
  if (port > 65_535) throw new UserError('A port is a number up to 65535.');
  await once(server.listen(port, LOOPBACK), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new UserError(`Cannot listen on port ${port} (${error.code}). Choose another, or leave out --port.`);
  });
  stop.addEventListener('abort', () => server.close().closeAllConnections());
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
}

/**
 * Gives an address with a new token. A request needs that token, our own Host against DNS rebinding, and no foreign
 * Origin. It is then handed on without the token in its `url`.
 */
export async function listenForPages(
  port: number,
  stop: AbortSignal,
  onRequest: RequestListener,
  onSocket: (socket: WebSocket) => void,
): Promise<string> {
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
    if (admit(request)) onRequest(request, response);
    else
      response
        .writeHead(403, { 'Content-Type': 'text/plain', Connection: 'close' })
        .end('Open the whole address that vera printed.\n');
  });
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    if (admit(request) && request.url === '/rpc') sockets.handleUpgrade(request, socket, head, onSocket);
    else socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
  });
  stop.addEventListener('abort', () => sockets.clients.forEach((socket) => socket.terminate()));
  return (await listen(server, port, stop)) + prefix;
}
