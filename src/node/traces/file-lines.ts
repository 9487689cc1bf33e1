import { closeSync, constants, mkdtempSync, openSync, readSync, renameSync, rmSync } from 'node:fs';
import { copyFile, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Column } from '../../history/column.ts';
import type { LineStore } from '../../history/lines.ts';
import type { TaskControl } from '../../history/task.ts';
import type { Header } from '../../trace/step.ts';
import { encodeHeader } from '../../trace/write.ts';
import { throwIfCancelled, UserError } from '../../values/user-error.ts';
import { fileError, withFileErrors } from '../file-error.ts';
import { TraceWriter } from './writer.ts';

const BLOCK = 2 ** 16;
const COPIED_AT_ONCE = 2 ** 20;

/** A history's lines in a plain trace file. Only their offsets stay in memory. */
export class FileLines implements LineStore {
  path: string;
  /** Where the header and then each step ends. Only white space lies between one end and the next line. */
  private ends = new Column();
  private readonly fd: number;
  private readonly writer: TraceWriter | undefined;
  private block = { start: 0, bytes: Buffer.alloc(0) };
  private closed = false;

  private constructor(path: string, writer?: TraceWriter) {
    this.path = path;
    this.writer = writer;
    try {
      this.fd = openSync(path, 'r');
    } catch (error) {
      throw fileError(error, 'read', path);
    }
  }

  /** Starts a new file. Added lines are buffered: call `flush` to have them outlive the process. */
  static create(path: string, header: Header): FileLines {
    const lines = new FileLines(path, new TraceWriter(path));
    lines.add(encodeHeader(header));
    return lines;
  }

  /** In a file that has no name, so that it goes with the process however that ends. */
  static temporary(header: Header): FileLines {
    let folder: string;
    try {
      folder = mkdtempSync(join(tmpdir(), 'vera-'));
    } catch (error) {
      throw fileError(error, 'write', tmpdir());
    }
    const path = join(folder, 'trace.vera.jsonl');
    const lines = FileLines.create(path, header);
    rmSync(path);
    try {
      rmSync(folder, { recursive: true });
    } catch {
      // Some Windows file systems keep a deleted file in its folder until it is closed.
    }
    return lines;
  }

  /** Over a file that is only read. Tell it where each line ends, the header first, with `found`. */
  static over(path: string): FileLines {
    return new FileLines(path);
  }

  found(end: number): void {
    this.ends.push(end);
  }

  /** If the disk is full this throws, but the line is kept, and is written by the next `flush` that can. */
  add(line: string): void {
    if (!this.writer) throw new Error('An opened trace is never written to: fork it.');
    this.ends.push((this.ends.length > 0 ? this.ends.last + 1 : 0) + Buffer.byteLength(line));
    this.writer.write(line);
  }

  line(step: number): string {
    const [start, end] = [this.ends.at(step - 1), this.ends.at(step)];
    let { block } = this;
    if (start < block.start || end > block.start + block.bytes.length) {
      // Aligned blocks serve a walk backwards as well as one forwards.
      const from = start - (start % BLOCK);
      const to = Math.min(Math.max(end, from + BLOCK), this.ends.last);
      block = this.block = { start: from, bytes: this.read(from, Buffer.allocUnsafe(to - from)) };
    }
    return block.bytes.toString('utf8', start - block.start, end - block.start).trim();
  }

  /** A new file that starts as this one's header and first `steps` steps. It is a copy, so that it can be recovered alone. */
  async fork(path: string, steps: number, task?: TaskControl): Promise<FileLines> {
    const end = this.ends.at(steps);
    const writer = (await this.copyBySystem(path, end)) ?? new TraceWriter(path);
    try {
      throwIfCancelled(task?.signal);
      const buffer = Buffer.allocUnsafe(Math.min(end, COPIED_AT_ONCE));
      for (let at = writer.written; at < end; at += COPIED_AT_ONCE) {
        if (at > 0) await setImmediate();
        throwIfCancelled(task?.signal);
        task?.report(at / end);
        writer.copy(this.read(at, buffer.subarray(0, end - at)));
      }
      writer.copy(Buffer.from('\n'));
    } catch (error) {
      writer.abandon();
      throw error;
    }
    const fork = new FileLines(path, writer);
    fork.ends = this.ends.prefix(steps + 1);
    return fork;
  }

  /** Renames the file, which stays open. */
  moveTo(path: string): void {
    withFileErrors('write', path, () => renameSync(this.path, path));
    this.path = path;
  }

  flush(): void {
    this.writer?.flush();
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    closeSync(this.fd);
    this.writer?.close();
  }

  /**
   * Starts a new file with up to `end` bytes of this one, where that is most of a large file. The system copies a whole
   * file over twice as fast as we can, and some file systems share the bytes. Gives nothing if it cannot be done.
   */
  private async copyBySystem(path: string, end: number): Promise<TraceWriter | undefined> {
    // A file that is only read has no writer, and its name may be another file's by now.
    const written = this.writer?.written ?? 0;
    const kept = Math.min(end, written);
    if (kept <= COPIED_AT_ONCE || kept < written / 2) return undefined;
    try {
      await copyFile(this.path, path, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
      return (await stat(path)).size >= kept ? new TraceWriter(path, path, kept) : undefined;
    } catch {
      // The slow way works on a file that has no name, and says what is wrong with the disk.
      return undefined;
    }
  }

  /** Fills `bytes`, and gives them back. */
  private read(start: number, bytes: Buffer<ArrayBuffer>): Buffer<ArrayBuffer> {
    // Its descriptor may belong to another file by now.
    if (this.closed) throw new UserError(`${this.path} has been closed.`);
    let length = readSync(this.fd, bytes, 0, bytes.length, start);
    if (length < bytes.length && this.writer)
      length += this.writer.unflushed().copy(bytes, length, Math.max(0, start - this.writer.written));
    if (length < bytes.length) throw new UserError(`${this.path} has changed since it was opened. Open it again.`);
    return bytes;
  }
}
