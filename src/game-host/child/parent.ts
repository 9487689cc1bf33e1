import type { BirpcReturn } from 'birpc';
import { openChannel, type Port } from '../channel.ts';
import type { Limits } from '../limits.ts';

/** What Electron gives a utility process in place of `process.send`. */
interface ParentPort {
  postMessage(message: string): void;
  on(event: 'message', listener: (event: { data: string }) => void): void;
}

/** What `startWorker` told this process. */
export const launch = JSON.parse(process.argv.at(-1)!) as { limits: Limits; parent: number };

/** Thrown in place of ending the process, so that the call has a place and the step is undone like any other. */
export class ExitCalled extends Error {}

/** Answers the parent's calls with `local`, and keeps game code from ending this process by mistake. */
export function serveParent<Remote extends object>(local: object): BirpcReturn<Remote, object> {
  const exit = process.exit.bind(process);
  process.on('disconnect', () => exit());
  // Ctrl+C reaches every process of a terminal, and must not be recorded as the game's crash.
  process.on('SIGINT', () => {});
  process.exit = (code) => {
    throw new ExitCalled(`The game called process.exit(${code ?? ''}). Put the ending in state instead.`);
  };
  return openChannel<Remote, object>(parentPort(), local);
}

function parentPort(): Port {
  const port = (process as { parentPort?: ParentPort }).parentPort;
  if (port) {
    return {
      send: (message) => port.postMessage(message),
      onMessage: (listener) => port.on('message', ({ data }) => listener(data)),
    };
  }
  return {
    send: (message) => void process.send!(message, undefined, undefined, () => {}),
    onMessage: (listener) => void process.on('message', listener),
  };
}
