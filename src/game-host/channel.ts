import { createBirpc, type BirpcReturn } from 'birpc';
import { decodeState, encodeState, hasTags } from '../values/encode.ts';
import { problemOf, UserError, type Problem } from '../values/user-error.ts';

/** One end of something that carries strings. */
export interface Port {
  send(message: string): void;
  onMessage(listener: (message: string) => void): void;
}

/** Typed calls between processes. Game data arrives exactly, and whatever is thrown arrives as a `UserError`. */
export function openChannel<Remote extends object, Local extends object>(
  port: Port,
  local: Local,
  closed?: () => Problem | undefined,
): BirpcReturn<Remote, Local> {
  return createBirpc<Remote, Local>(local, {
    post(message: string) {
      const problem = closed?.();
      if (problem) throw new UserError(problem);
      port.send(message);
    },
    on: (listener) => port.onMessage(listener),
    serialize,
    deserialize,
    // A result that is not game data is then answered as an error.
    onGeneralError: (_error, method) => method !== undefined,
    timeout: -1,
  });
}

/** The part of a birpc message that holds a result or an error. */
interface Message {
  r?: { bulk?: string };
  e?: unknown;
}

// A message may hold a state to start from, in which one object can stand at several paths.
const stringify = (message: Message): string => JSON.stringify(encodeState(message));
const parse = (text: string): unknown => (hasTags(text) ? decodeState(JSON.parse(text)) : JSON.parse(text));

/** A result's `bulk` follows the message as it is, to save escaping it. */
function serialize(message: Message): string {
  if (message.e) return stringify({ ...message, e: problemOf(message.e) });
  if (typeof message.r?.bulk !== 'string') return stringify(message);
  return `${stringify({ ...message, r: { ...message.r, bulk: '' } })}\n${message.r.bulk}`;
}

function deserialize(text: string): Message {
  const end = text.indexOf('\n');
  const message = parse(end < 0 ? text : text.slice(0, end)) as Message;
  if (end >= 0) message.r!.bulk = text.slice(end + 1);
  if (message.e) message.e = new UserError(message.e as Problem);
  return message;
}

/** What Electron gives a utility process in place of `process.send`. */
interface ParentPort {
  postMessage(message: string): void;
  on(event: 'message', listener: (event: { data: string }) => void): void;
}

/** The child's end. */
export function parentPort(): Port {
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
