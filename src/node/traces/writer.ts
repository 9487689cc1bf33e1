import { randomUUID } from 'node:crypto';
import {
  closeSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  truncateSync,
  writeSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { fileError } from '../file-error.ts';
import { assertReplaceable, TRACE, type OutputKind } from '../outputs.ts';

const BUFFERED = 2 ** 18;

/** Writes a new trace file line by line, packed if its name ends in `.gz`. Every failure is a `UserError`. */
export class TraceWriter {
  /** How many bytes the file holds. */
  written: number;
  private readonly path: string;
  private readonly name: string;
  private readonly fd: number;
  private text = '';
  /** What a failed write left over. It goes first in the next, so that the file never has a hole. */
  private unwritten: Buffer = Buffer.alloc(0);

  /** `name` is the file that the user knows, where `path` is a stand-in for it. With `kept`, it goes on after that many bytes of the file. */
  constructor(path: string, name = path, kept = 0) {
    this.written = kept;
    this.path = path;
    this.name = name;
    this.fd = this.attempt(() => {
      if (kept > 0) return (truncateSync(path, kept), openSync(path, 'a'));
      mkdirSync(dirname(path), { recursive: true });
      // A debugger that has the old file open goes on reading it, where emptying it would pull it away.
      if (lstatSync(path, { throwIfNoEntry: false })?.isFile()) rmSync(path);
      return openSync(path, 'w');
    });
  }

  /** Adds a line from `encodeHeader` or `encodeStep`. It reaches the file at the next `flush` at the latest. */
  write(line: string): void {
    this.text += `${line}\n`;
    if (this.text.length + this.unwritten.length >= BUFFERED) this.flush();
  }

  /** Adds bytes as they are, and flushes. */
  copy(bytes: Buffer): void {
    this.unflushed();
    this.enqueue(bytes);
    this.flush();
  }

  /** The bytes that are still to follow those `written`. In a packed file, each batch is a whole gzip member. */
  unflushed(): Buffer {
    if (this.text) this.enqueue(this.name.endsWith('.gz') ? gzipSync(this.text) : Buffer.from(this.text));
    this.text = '';
    return this.unwritten;
  }

  /** After this, the lines outlive the process. */
  flush(): void {
    while (this.unflushed().length > 0) {
      const count = this.attempt(() => writeSync(this.fd, this.unwritten));
      this.written += count;
      this.unwritten = this.unwritten.subarray(count);
    }
  }

  /** Closes and deletes the file. */
  abandon(): void {
    closeSync(this.fd);
    rmSync(this.path, { force: true });
  }

  /** With `durable`, the lines outlive a power cut too. */
  close(durable = false): void {
    try {
      this.flush();
      if (durable) this.attempt(() => fsyncSync(this.fd));
    } finally {
      closeSync(this.fd);
    }
  }

  private enqueue(bytes: Buffer): void {
    this.unwritten = this.unwritten.length > 0 ? Buffer.concat([this.unwritten, bytes]) : bytes;
  }

  private attempt<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw fileError(error, 'write', this.name);
    }
  }
}

/** Writes a whole trace, such as `history.lines()`. An earlier trace is replaced whole or left as it was, and any other file is refused. */
export function exportTrace(path: string, lines: Iterable<string>, signal?: AbortSignal): Promise<void> {
  return writeOutput(path, TRACE, lines, signal);
}

/** As `exportTrace`, for an output of any kind. */
export async function writeOutput(
  path: string,
  kind: OutputKind,
  lines: Iterable<string>,
  signal?: AbortSignal,
): Promise<void> {
  assertReplaceable(path, kind);
  const draft = `${path}.${randomUUID().slice(0, 8)}.tmp`;
  const writer = new TraceWriter(draft, path);
  try {
    try {
      let sincePause = 0;
      for (const line of lines) {
        writer.write(line);
        if ((sincePause += line.length) < BUFFERED) continue;
        sincePause = 0;
        await setImmediate(undefined, { signal });
      }
    } finally {
      writer.close(true);
    }
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw fileError(error, 'write', path);
  }
}
