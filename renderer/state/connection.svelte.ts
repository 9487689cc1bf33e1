import { createBirpc, type BirpcReturn } from 'birpc';
import type { ServerApi, WindowApi } from '../../src/server/api.ts';
import { parse, stringify } from '../../src/values/encode.ts';

export type Server = BirpcReturn<ServerApi, WindowApi>;

const RETRY_MS = 1000;

/** The socket to the server. It keeps trying after a loss, and what is on screen stays meanwhile. */
export class Connection {
  readonly server: Server;
  lost = $state(false);
  /** Counts the times that the socket has opened. */
  opened = $state(0);
  #socket: WebSocket | undefined;
  #receive: (data: unknown) => void = () => {};

  constructor(listeners: WindowApi, onOpen: () => void) {
    this.server = createBirpc<ServerApi, WindowApi>(listeners, {
      post: (data: string) => {
        if (this.#socket?.readyState !== WebSocket.OPEN) throw new Error('The debugger’s server is not connected.');
        this.#socket.send(data);
      },
      on: (receive) => void (this.#receive = receive),
      serialize: stringify,
      deserialize: (text: string) => parse(text),
      timeout: -1,
    });
    this.#connect(onOpen);
  }

  #connect(onOpen: () => void): void {
    const socket = (this.#socket = new WebSocket('rpc'));
    socket.onmessage = (event) => this.#receive(event.data);
    socket.onopen = () => {
      this.lost = false;
      this.opened++;
      onOpen();
    };
    socket.onclose = () => {
      this.lost = true;
      void this.server.$rejectPendingCalls();
      setTimeout(() => this.#connect(onOpen), RETRY_MS);
    };
  }
}
