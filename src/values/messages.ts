// How the window's calls and their answers travel, over a socket or to a worker. Game data arrives exactly, and whatever
// was thrown arrives as a `UserError`.
import { parse, stringify } from './encode.ts';
import { problemOf, UserError, type Problem } from './user-error.ts';

/** The parts of a birpc message that hold arguments, a result and an error. */
interface Message {
  a?: unknown[];
  r?: unknown;
  e?: unknown;
}

/** A message with a file in it stays as it is, which only a worker can take. */
export function packMessage(message: Message): string | Message {
  if ([message.r, ...(message.a ?? [])].some((part) => part instanceof Blob)) return message;
  return stringify(message.e ? { ...message, e: problemOf(message.e) } : message);
}

export function unpackMessage(packed: string | Message): Message {
  const message = typeof packed === 'string' ? (parse(packed) as Message) : packed;
  return message.e ? { ...message, e: new UserError(message.e as Problem) } : message;
}
