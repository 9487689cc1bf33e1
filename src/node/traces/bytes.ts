import { readSync } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { pipeline, Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { fileError } from '../file-error.ts';
import { CHUNK, damagedGzip, isGzip, limitExpansion, prepend, type Bytes } from '../../reading/bytes.ts';
import { UserError } from '../../values/user-error.ts';

const COMPARED = 2 ** 14;

export type Content = string | Buffer | AsyncIterable<Buffer>;

/** Opens a file by its path, standard input for `-`, or content that is already at hand. */
export async function openBytes(source: string | { content: Content }, name: string): Promise<Bytes> {
  let taken = 0;
  let size = 0;
  let ending: Buffer = Buffer.alloc(4);
  let stream: Readable | undefined;
  const fraction = (): number => (size > 0 ? Math.min(1, taken / size) : 0);
  const bytes: Bytes = { chunks: raw(), seekable: false, fraction, close: () => void stream?.destroy() };

  async function* raw(): AsyncGenerator<Buffer, void> {
    let file: FileHandle | undefined;
    let tail = Buffer.alloc(0);
    try {
      if (typeof source !== 'string') {
        const content = typeof source.content === 'string' ? Buffer.from(source.content) : source.content;
        size = Buffer.isBuffer(content) ? content.length : 0;
        stream = Readable.from(Buffer.isBuffer(content) ? pieces(content) : content);
      } else if (source === '-') stream = process.stdin;
      else {
        file = await open(source);
        stream = file.createReadStream({ highWaterMark: CHUNK, autoClose: false });
        const stats = await file.stat();
        [size, bytes.seekable] = [stats.size, stats.isFile()];
      }
      for await (const chunk of stream as AsyncIterable<Buffer>) {
        // A file may grow while it is read, but a chunk of a new one must not be joined to those of the old.
        if (file && size > 0 && !holds(file, tail, taken - tail.length))
          throw new UserError(`${name} was overwritten while it was being read. Open it again.`);
        tail = Buffer.from(chunk.subarray(-COMPARED));
        taken += chunk.length;
        ending = Buffer.concat([ending, chunk.subarray(-4)]).subarray(-4);
        yield chunk;
      }
    } catch (error) {
      throw fileError(error, 'read', name);
    } finally {
      if (file) bytes.close();
    }
  }

  async function* unpacked(packed: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer, void> {
    const { createGunzip, constants } = await import('node:zlib');
    // A flush in place of the finish hands over all that a cut stream holds; its last line then tells of the cut.
    const gunzip = createGunzip({ chunkSize: CHUNK, finishFlush: constants.Z_SYNC_FLUSH });
    let given = 0;
    try {
      for await (const chunk of pipeline(packed, gunzip, () => {}) as AsyncIterable<Buffer>) {
        limitExpansion(name, gunzip.bytesWritten, (given += chunk.length));
        yield chunk;
      }
      // The cut may fall between two lines. A whole stream ends with the unpacked size of its last member.
      bytes.cut = ending.readUInt32LE() > given;
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      throw code?.startsWith('Z_') ? damagedGzip(name, message) : error;
    }
  }

  const rest = bytes.chunks;
  let { value: first } = await rest.next();
  // Gzip is told by two bytes, and a pipe may hand them over one at a time.
  if (first?.length === 1 && first[0] === 0x1f)
    first = Buffer.concat([first, (await rest.next()).value ?? Buffer.of()]);
  bytes.chunks = prepend(first ? [first] : [], rest);
  if (first && isGzip(first)) [bytes.chunks, bytes.seekable] = [unpacked(bytes.chunks), false];
  return bytes;
}

function holds(file: FileHandle, expected: Buffer, start: number): boolean {
  const found = Buffer.allocUnsafe(expected.length);
  return readSync(file.fd, found, 0, found.length, start) === found.length && found.equals(expected);
}

async function* pieces(content: Buffer): AsyncGenerator<Buffer, void> {
  for (let at = 0; at < content.length; at += CHUNK) yield await setImmediate(content.subarray(at, at + CHUNK));
}
