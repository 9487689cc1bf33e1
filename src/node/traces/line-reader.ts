import { LONGEST_TEXT, tooLong } from './bytes.ts';

const LINE_FEED = 10;

/** Cuts a stream of bytes into lines: `take` those at hand, then wait for `more`. Blank lines are passed over. */
export class LineReader {
  /** The last line taken: its number from 1, and where its bytes end in the stream. */
  number = 0;
  end = 0;
  /** The last line taken had no line break after it. */
  unfinished = false;
  /** The stream has no more chunks. */
  ended = false;
  private readonly chunks: AsyncIterator<Buffer>;
  private readonly name: string;
  private buffer: Buffer = Buffer.alloc(0);
  /** The stream's offset of `buffer`, and the offset in `buffer` of the next line. */
  private base = 0;
  private at = 0;

  constructor(chunks: AsyncIterator<Buffer>, name: string) {
    this.chunks = chunks;
    this.name = name;
  }

  /** How many bytes have been taken or passed over. */
  get passed(): number {
    return this.base + this.at;
  }

  take(): string | undefined {
    const { buffer } = this;
    while (this.at < buffer.length) {
      const start = this.at;
      const feed = buffer[start] === LINE_FEED ? start : buffer.indexOf(LINE_FEED, start);
      if (feed < 0 && !this.ended) break;
      const end = feed < 0 ? buffer.length : feed;
      this.at = end + 1;
      this.number++;
      const line = end > start ? buffer.toString('utf8', start, end).trim() : '';
      if (!line) continue;
      this.end = this.base + end;
      this.unfinished = feed < 0;
      return line;
    }
    return undefined;
  }

  /** Reads on to the end of another line. False once there is nothing left. */
  async more(): Promise<boolean> {
    if (this.ended) return false;
    const parts = [this.buffer.subarray(this.at)];
    for (let length = parts[0]!.length; ;) {
      const { done, value: chunk } = await this.chunks.next();
      if (done) {
        this.ended = true;
        break;
      }
      parts.push(chunk);
      if (chunk.includes(LINE_FEED)) break;
      if ((length += chunk.length) > LONGEST_TEXT) throw tooLong(`${this.name}, line ${this.number + 1},`);
    }
    this.base += this.at;
    this.at = 0;
    this.buffer = Buffer.concat(parts);
    return true;
  }
}
