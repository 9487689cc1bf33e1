import { createBirpc } from 'birpc';
import type { ServerApi, WindowApi } from '../src/server/api.ts';
import { packMessage, postTogether, receiveEach, unpackMessage } from '../src/values/messages.ts';
import { fail, UserError, type Problem } from '../src/values/user-error.ts';
import type { Backend, BackendListener } from './state/backend.ts';
import { saveAs } from './state/browser-files.ts';

const RETRY_MS = 1000;
const DISCONNECTED: Problem = { code: 'DISCONNECTED', message: 'The debugger’s server is not connected.' };

/** The backend of a page that `vera` serves. It keeps trying after a loss. Addresses are relative, to keep the token. */
export function connectToServer(listener: BackendListener): Backend {
  let socket: WebSocket;
  let receive: (data: unknown) => void;
  const postLine = postTogether((text) => socket.send(text), queueMicrotask);
  const api = createBirpc<ServerApi, WindowApi>(listener, {
    post(data: string) {
      if (socket.readyState !== WebSocket.OPEN) throw new UserError(DISCONNECTED);
      postLine(data);
    },
    on: (given) => void (receive = given),
    serialize: packMessage,
    deserialize: unpackMessage,
    timeout: -1,
  });

  function connect(): void {
    socket = new WebSocket('rpc');
    socket.onmessage = (event) => receiveEach(event.data, receive);
    socket.onopen = () => listener.connected();
    socket.onclose = () => {
      listener.disconnected();
      void api.$rejectPendingCalls(({ reject }) => reject(new UserError(DISCONNECTED)));
      setTimeout(connect, RETRY_MS);
    };
  }
  connect();

  /** Its answer may overtake the socket. A call's result cannot, so after one the window knows of what was uploaded. */
  async function upload(name: string, body: Blob | string, more = ''): Promise<string> {
    const answer = await (await post(name, body, more)).text();
    await api.status();
    return answer;
  }

  return {
    api,
    upload: async (name, body) => void (await upload(name, body)),
    compare: async (name, body) => Number(await upload(name, body, '&compare')),
    download: async (branch) => saveAs('', `export?branch=${branch}`),
    async downloadPage(branch, name) {
      const response = await checked(
        await fetch(`export?branch=${branch}&page`).catch(() => fail(DISCONNECTED.code, DISCONNECTED.message)),
      );
      saveAs(name, await response.blob());
      return decodeURIComponent(response.headers.get('Vera-Notes')!);
    },
  };
}

function post(name: string, body: Blob | string, more: string): Promise<Response> {
  return fetch(`upload?name=${encodeURIComponent(name)}${more}`, { method: 'POST', body }).then(checked, () =>
    fail('BAD_INPUT', `${name} could not be sent to the debugger. Choose it with Open.`),
  );
}

async function checked(response: Response): Promise<Response> {
  if (!response.ok) throw new UserError((await response.json()) as Problem);
  return response;
}
