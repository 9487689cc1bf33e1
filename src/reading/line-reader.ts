import { joined, LONGEST_TEXT, tooLong } from './bytes.ts';

const LINE_FEED = 10;
const decoder = new TextDecoder();

/** Cuts a stream of bytes into lines: `take` those at hand, then wait for `more`. Blank lines are passed over. */
export class LineReader {
  /** The last line taken: its number from 1, and where its bytes end in the stream. */
  number = 0;
  end = 0;
  /** The last line taken had no line break after it. */
  unfinished = false;
  /** The stream has no more chunks. */
  ended = false;
  private readonly chunks: AsyncIterator<Uint8Array>;
  private readonly name: string;
  private buffer: Uint8Array = new Uint8Array();
  /** What follows `buffer` in the last chunk. */
  private rest: Uint8Array = new Uint8Array();
  /** The stream's offset of `buffer`, and the offset in `buffer` of the next line. */
  private base = 0;
  private at = 0;

  constructor(chunks: AsyncIterator<Uint8Array>, name: string) {
    this.chunks = chunks;
    this.name = name;
  }

  /** How many bytes have been taken or passed over. */
  get passed(): number {
    return this.base + this.at;
  }

  take(): string | undefined {
    while (this.at < this.buffer.length || this.moveToRest()) {
      const { buffer, at: start } = this;
      const feed = buffer[start] === LINE_FEED ? start : buffer.indexOf(LINE_FEED, start);
      if (feed < 0 && !this.ended) break;
      const end = feed < 0 ? buffer.length : feed;
      this.at = end + 1;
      this.number++;
      const line = end > start ? decoder.decode(buffer.subarray(start, end)).trim() : '';
      if (!line) continue;
      this.end = this.base + end;
      this.unfinished = feed < 0;
      return line;
    }
    return undefined;
  }

  /** Reads on to the end of another line, once `take` has given nothing. False once there is nothing left. */
  async more(): Promise<boolean> {
    if (this.ended) return false;
    const parts = [this.buffer.subarray(this.at)];
    for (let length = parts[0]!.length; ;) {
      const { done, value: chunk } = await this.chunks.next();
      if (done) {
        this.ended = true;
        break;
      }
      // Only the line that spans chunks is copied.
      const end = chunk.indexOf(LINE_FEED) + 1;
      parts.push(end > 0 ? chunk.subarray(0, end) : chunk);
      if (end > 0) {
        this.rest = chunk.subarray(end);
        break;
      }
      if ((length += chunk.length) > LONGEST_TEXT) throw tooLong(`${this.name}, line ${this.number + 1},`);
    }
    this.moveTo(joined(parts));
    return true;
  }

  /** The next line, however long that takes to come. */
  async next(): Promise<string | undefined> {
    let line = this.take();
    while (line === undefined && (await this.more())) line = this.take();
    return line;
  }

  private moveToRest(): boolean {
    if (this.rest.length === 0) return false;
    this.moveTo(this.rest);
    this.rest = new Uint8Array();
    return true;
  }

  private moveTo(buffer: Uint8Array): void {
    this.base += this.at;
    this.at = 0;
    this.buffer = buffer;
  }
}
