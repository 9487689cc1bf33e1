// The game's process is replaced at each reload and after each crash, and the old one may still be running when the new
// one starts. So each opens its inspector on any free port, and the port that the user's debugger knows leads to it.
import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { UserError } from '../values/user-error.ts';

/** Lets the user's own debugger reach the game's process. */
export interface InspectorPort {
  /** Whether the process that is starting should wait for a debugger. Only the first one does. */
  takeWait(): boolean;
  /** Leads to a process whose inspector is at `url`, until the function that this returns is called. */
  add(url: string): () => void;
}

export const LOOPBACK = '127.0.0.1';

/** Listens on loopback for as long as this process lasts. `announce` is given the address of each game process. */
export async function openInspectorPort(
  port: number,
  wait: boolean,
  announce: (url: string) => void,
): Promise<InspectorPort> {
  // Oldest first. That is the one in use, since a newer version of the game takes over only once it has loaded.
  const ports = new Set<number>();
  const server = createServer((outer) => {
    const [target] = ports;
    if (target === undefined) return void outer.destroy();
    const inner = connect(target, LOOPBACK);
    outer.pipe(inner).pipe(outer);
    for (const socket of [inner, outer])
      socket
        .setNoDelay()
        .unref()
        .on('error', () => (inner.destroy(), outer.destroy()));
  });
  await once(server.listen(port, LOOPBACK).unref(), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    throw new UserError(`A debugger cannot be served on port ${port} (${code}). Give another, as in --inspect=9230.`);
  });

  return {
    takeWait() {
      const waits = wait;
      wait = false;
      return waits;
    },
    add(given) {
      const url = new URL(given);
      const target = Number(url.port);
      ports.add(target);
      url.port = String((server.address() as AddressInfo).port);
      announce(url.href);
      return () => void ports.delete(target);
    },
  };
}
