import { createBirpc, type BirpcReturn } from 'birpc';
import { parse, stringify } from '../values/encode.ts';
import { problemOf, ProblemError, type Problem } from './problem.ts';

/** One end of something that carries strings. */
export interface Port {
  send(message: string): void;
  onMessage(listener: (message: string) => void): void;
}

/** Typed calls between processes. Game data arrives exactly, and whatever is thrown arrives as a `ProblemError`. */
export function openChannel<Remote extends object, Local extends object>(port: Port, local: Local): BirpcReturn<Remote, Local> {
  return createBirpc<Remote, Local>(local, {
    post: (message: string) => port.send(message),
    on: (listener) => port.onMessage(listener),
    serialize: (message: { e?: unknown }) => stringify(message.e ? { ...message, e: problemOf(message.e) } : message),
    deserialize(text: string) {
      const message = parse(text) as { e?: Problem };
      return message.e ? { ...message, e: new ProblemError(message.e) } : message;
    },
    // A result that is not game data is then answered as an error.
    onGeneralError: (_error, method) => method !== undefined,
    timeout: -1,
  });
}
