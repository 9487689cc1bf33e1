import { createBirpc, type BirpcReturn } from 'birpc';
import type { WebSocket } from 'ws';
import { parse } from '../values/encode.ts';
import { packMessage, postTogether, receiveEach } from '../values/messages.ts';
import type { ServerApi } from './api.ts';
import type { ConsoleLine } from './console-log.ts';
import type { Status } from './workspace.ts';

/** Pushed to every connected page, with no answer awaited. A call's `status` arrives before its result. */
export interface WindowApi {
  status(status: Status): void;
  printed(lines: ConsoleLine[]): void;
  preferences(stored: Record<string, unknown>): void;
}

const FIRST_DRAW_MS = 300;
const LONGEST_START_MS = 2000;

/** The pages that are connected. */
export class Windows {
  private readonly connected = new Set<BirpcReturn<WindowApi, ServerApi>>();
  /** Settles `started` at once, for a front end that shows no page. */
  begin!: () => void;
  /** Settles once the first page has had time to draw. Work that can wait leaves the processor to it until then. */
  readonly started = new Promise<void>((resolve) => (this.begin = resolve));

  constructor() {
    setTimeout(this.begin, LONGEST_START_MS).unref();
  }

  add(socket: WebSocket, api: ServerApi): void {
    setTimeout(this.begin, FIRST_DRAW_MS).unref();
    const rpc = createBirpc<WindowApi, ServerApi>(api, {
      post: postTogether((text) => socket.send(text), setImmediate),
      on: (listener) => void socket.on('message', (data: Buffer) => receiveEach(data.toString(), listener)),
      serialize: packMessage,
      deserialize(text: string) {
        const message = parse(text) as { m?: unknown } | undefined;
        return typeof message?.m === 'string' ? message : {};
      },
      resolver: (name, found) => (Object.hasOwn(api, name) ? found : undefined),
      // A message that cannot be read is dropped, and a result that cannot be written is answered as an error.
      onGeneralError: () => true,
      eventNames: ['status', 'printed', 'preferences'],
    });
    this.connected.add(rpc);
    socket.on('error', () => socket.terminate()).on('close', () => this.connected.delete(rpc));
  }

  get count(): number {
    return this.connected.size;
  }

  each(tell: (window: WindowApi) => void): void {
    this.connected.forEach(tell);
  }
}
