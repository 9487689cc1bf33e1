// Reading a trace goes through three layers: `Bytes` gives its chunks, unzipped if need be, `line-reader.ts` cuts them
// into lines, and `reader.ts` decodes each line into a step. `start.ts` tells a trace from a page, a save and Rust text.
// Files and decompressors differ between Node and a browser, so both are handed in.
import { UserError } from '../values/user-error.ts';

export const MB = 2 ** 20;
/** The most that is held as one string: a line of a trace, a commands file or a Rust trace. */
export const LONGEST_TEXT = 128 * MB;
/** How much is read between two pauses. */
export const CHUNK = MB / 4;
// Traces shrink 10 to 50 times, and one that repeats a single step about 300 times. Deflate's own ceiling is 1,032.
const MOST_EXPANSION = 500;
const FREE_EXPANSION = 64 * MB;

export type Chunks = AsyncGenerator<Uint8Array, void>;

/** A file's content, unpacked if it is gzip. */
export interface Bytes {
  chunks: Chunks;
  /** Whether an offset in `chunks` is the same offset in the file. */
  seekable: boolean;
  /** A packed file has been read to its end, and that was not the end of what was packed. */
  cut?: boolean;
  /** The share of the file that has been read, from 0 to 1. */
  fraction: () => number;
  close(): void;
}

/** What reading needs of Node or of a browser. */
export interface Platform {
  /** Lets other events be handled. */
  pause(): Promise<void>;
  /** Decodes Brotli that is written in base 64. It throws if that is damaged, or holds more than `most` bytes. */
  unpackBlock(base64: string, most: number): Uint8Array | Promise<Uint8Array>;
}

/** Content that comes from memory, and not from a file. */
export function bytesOf(parts: AsyncIterable<Uint8Array> | Iterable<Uint8Array>, platform: Platform): Bytes {
  async function* chunks(): Chunks {
    for await (const part of parts) {
      for (let at = 0; at < part.length; at += CHUNK) {
        await platform.pause();
        yield part.subarray(at, at + CHUNK);
      }
    }
  }
  return { chunks: chunks(), seekable: false, fraction: () => 0, close() {} };
}

export function isGzip(start: Uint8Array): boolean {
  return start[0] === 0x1f && start[1] === 0x8b;
}

/** Refuses a gzip file that has given far more than any trace would. */
export function limitExpansion(name: string, packed: number, unpacked: number): void {
  if (unpacked > FREE_EXPANSION + MOST_EXPANSION * packed)
    throw new UserError(`${name} unpacks to over ${MOST_EXPANSION} times its size. If you trust it, unzip it.`);
}

export function damagedGzip(name: string, reason: string): UserError {
  return new UserError(`${name} is a damaged gzip file (${reason}).`);
}

export async function* prepend(first: Uint8Array[], rest: AsyncIterable<Uint8Array>): Chunks {
  yield* first;
  yield* rest;
}

export function joined(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export function tooLong(what: string): UserError {
  return new UserError(`${what} is longer than the limit of ${LONGEST_TEXT / MB} MB.`);
}

export async function wholeText(chunks: AsyncIterable<Uint8Array>, name: string): Promise<string> {
  const parts: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    if ((length += chunk.length) > LONGEST_TEXT) throw tooLong(name);
    parts.push(chunk);
  }
  const text = strictlyDecoded(joined(parts));
  if (text === undefined || text.includes('\0')) throw new UserError(`${name} is not UTF-8 text. Save it as UTF-8.`);
  return text;
}

function strictlyDecoded(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
