import { open, stat } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { isJson } from '../../values/json-text.ts';
import { fileError } from '../file-error.ts';
import { UserError } from '../../values/user-error.ts';
import { isGzip } from '../../reading/bytes.ts';

// Polled, as file watchers miss changes on network drives and in containers' shared folders.
const POLL_MS = 50;
const CHUNK = 2 ** 18;
const COMPARED = 2 ** 16;

/** A file that is being written. It need not exist yet. */
export class GrowingFile {
  /** Everything that the file held at the last look has been read. */
  caughtUp = false;
  private readonly path: string;
  private readonly signal: AbortSignal;
  private offset = 0;
  private head: Buffer = Buffer.alloc(0);
  private tail: Buffer = Buffer.alloc(0);
  private stamp = '';

  constructor(path: string, signal: AbortSignal) {
    this.path = path;
    this.signal = signal;
  }

  /** Its bytes as they come. They end when it no longer starts with those that were given, or on `signal`. */
  async *chunks(): AsyncGenerator<Buffer, void> {
    while (!this.signal.aborted) {
      const chunk = await this.next().catch((error: NodeJS.ErrnoException) => {
        // Between the removing of a file and the writing of the next, there is nothing to compare.
        if (error.code === 'ENOENT') return Buffer.alloc(0);
        throw fileError(error, 'read', this.path);
      });
      if (!chunk) return;
      if (chunk.length > 0) yield chunk;
      else await setTimeout(POLL_MS);
    }
  }

  private async next(): Promise<Buffer | undefined> {
    const stats = await stat(this.path);
    if (!stats.isFile()) throw new UserError(`${this.path} is not a plain file, so it cannot be followed.`);
    const stamp = [stats.ino, stats.size, stats.mtimeMs].join();
    if (this.caughtUp && stamp === this.stamp) return Buffer.alloc(0);
    this.stamp = stamp;
    // Opened each time, so that the writer is free to remove or rename it, which Windows would otherwise refuse.
    const file = await open(this.path);
    try {
      const read = async (start: number, length: number): Promise<Buffer> => {
        const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, start);
        return buffer.subarray(0, bytesRead);
      };
      const { head, tail, offset } = this;
      const bytes = await read(offset - tail.length, tail.length + CHUNK);
      if (!tail.equals(bytes.subarray(0, tail.length)) || !head.equals(await read(0, head.length))) return undefined;
      const chunk = bytes.subarray(tail.length);
      if (offset < COMPARED) this.head = bytes.subarray(0, COMPARED);
      this.tail = bytes.subarray(-COMPARED);
      this.offset += chunk.length;
      this.caughtUp = chunk.length < CHUNK;
      return chunk;
    } finally {
      await file.close();
    }
  }
}

/** Ends a last line that is already whole JSON, as some writers put the line break before the next line. */
export async function* withLinesEnded(chunks: AsyncIterable<Buffer>, file: GrowingFile): AsyncGenerator<Buffer, void> {
  let open: Buffer[] = [];
  let added = false;
  let packed: boolean | undefined;
  for await (const chunk of chunks) {
    packed ??= isGzip(chunk);
    // When the file's own line break arrives, it is dropped in favour of the added one, so that line numbers stay
    // right.
    const skipped = added ? /^\r?\n?/.exec(chunk.toString('latin1', 0, 2))![0].length : 0;
    yield chunk.subarray(skipped);
    const start = chunk.lastIndexOf('\n') + 1;
    if (start > 0 || packed) open = [];
    open.push(chunk.subarray(start));
    added =
      !packed &&
      file.caughtUp &&
      chunk.toString('latin1', chunk.length - 1) === '}' &&
      isJson(Buffer.concat(open).toString().trim());
    if (!added) continue;
    open = [];
    yield Buffer.from('\n');
  }
}
