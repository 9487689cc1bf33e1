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

/**
 * Posts the messages of one moment as one text, a line each. An action raises several questions, and a socket costs a
 * browser more for each message than for its size. `later` says when the moment ends.
 */
export function postTogether(post: (text: string) => void, later: (work: () => void) => void): (line: string) => void {
  const lines: string[] = [];
  return (line) => {
    if (lines.push(line) === 1) later(() => post(lines.splice(0).join('\n')));
  };
}

/** Hands over each of the messages that `postTogether` joined. */
export function receiveEach(text: string, receive: (line: string) => void): void {
  for (const line of text.split('\n')) receive(line);
}

export function unpackMessage(packed: string | Message): Message {
  const message = typeof packed === 'string' ? (parse(packed) as Message) : packed;
  return message.e ? { ...message, e: new UserError(message.e as Problem) } : message;
}
