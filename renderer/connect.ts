import { createBirpc } from 'birpc';
import type { ServerApi, WindowApi } from '../src/server/api.ts';
import { parse, stringify } from '../src/values/encode.ts';
import { fail, UserError, type Problem } from '../src/values/user-error.ts';
import type { Backend, BackendListener } from './state/backend.ts';

const RETRY_MS = 1000;
const DISCONNECTED: Problem = { code: 'DISCONNECTED', message: 'The debugger’s server is not connected.' };

/** The backend of a page that `vera` serves. It keeps trying after a loss. Addresses are relative, to keep the token. */
export function connectToServer(listener: BackendListener): Backend {
  let socket: WebSocket;
  let receive: (data: unknown) => void;
  const api = createBirpc<ServerApi, WindowApi>(listener, {
    post(data: string) {
      if (socket.readyState !== WebSocket.OPEN) throw new UserError(DISCONNECTED);
      socket.send(data);
    },
    on: (given) => void (receive = given),
    serialize: stringify,
    deserialize(text: string) {
      const message = parse(text) as { e?: Problem };
      return message.e ? { ...message, e: new UserError(message.e) } : message;
    },
    timeout: -1,
  });

  function connect(): void {
    socket = new WebSocket('rpc');
    socket.onmessage = (event) => receive(event.data);
    socket.onopen = () => listener.connected();
    socket.onclose = () => {
      listener.disconnected();
      void api.$rejectPendingCalls(({ reject }) => reject(new UserError(DISCONNECTED)));
      setTimeout(connect, RETRY_MS);
    };
  }
  connect();

  return {
    api,
    async upload(name, body) {
      const response = await fetch(`upload?name=${encodeURIComponent(name)}`, { method: 'POST', body }).catch(() =>
        fail('BAD_INPUT', `${name} could not be sent to the debugger. Choose it with Open.`),
      );
      if (!response.ok) throw new UserError((await response.json()) as Problem);
    },
    download: (branch) =>
      Object.assign(document.createElement('a'), { href: `export?branch=${branch}`, download: '' }).click(),
  };
}
