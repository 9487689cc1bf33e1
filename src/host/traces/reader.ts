import type { PlacedStep } from '../../tracefile/entries.ts';
import { decodeHeader, decodeStep, NewerVersionError } from '../../tracefile/read.ts';
import type { Header, Step } from '../../tracefile/step.ts';
import { ValueError } from '../../values/kind.ts';
import { UserError } from '../user-error.ts';
import { openBytes, prepend, wholeText, type Bytes, type Content } from './bytes.ts';
import { LineReader } from './line-reader.ts';

/** A file's path, `-` for standard input, or content that was pasted or uploaded. */
export type TraceInput = string | { name: string; content: Content };

/** Reads a trace once from start to end, holding one chunk of it at a time. Every fault is a `UserError`. */
export class TraceReader {
  readonly name: string;
  readonly bytes: Bytes;
  readonly lines: LineReader;
  readonly header: Header;
  /** What the user should know about the file. A cut is added when it is reached. */
  readonly notices: string[];
  stepCount = 0;
  effectCount = 0;
  /** The text of the step that was taken last. */
  line = '';

  constructor(name: string, bytes: Bytes, lines: LineReader, header: Header, notices: string[]) {
    this.name = name;
    this.bytes = bytes;
    this.lines = lines;
    this.header = header;
    this.notices = notices;
  }

  /** Hands each step to `visit` until that returns `false`. `between` is awaited after each chunk of the file. */
  async each(visit: (placed: PlacedStep) => unknown, between?: (fraction: number) => unknown): Promise<void> {
    try {
      do {
        for (let step; (step = this.take());) {
          const placed = { step, number: ++this.stepCount, firstEffect: this.effectCount };
          this.effectCount += step.effects.length;
          if (visit(placed) === false) return;
        }
        await between?.(this.bytes.fraction);
      } while (await this.lines.more());
    } catch (error) {
      throw error instanceof ValueError ? damaged(this.name, this.lines.number, error) : error;
    } finally {
      this.bytes.close();
    }
  }

  private take(): Step | undefined {
    const line = this.lines.take();
    if (line === undefined) return undefined;
    try {
      return decodeStep((this.line = line));
    } catch (error) {
      if (!isCut(this.lines, line)) throw error;
      this.notices.push(
        `${this.name} is cut short in the middle of line ${this.lines.number}. ` +
          `It was read up to the cut: ${this.stepCount} whole step${this.stepCount === 1 ? '' : 's'}.`,
      );
      return undefined;
    }
  }
}

/** Reads as far as the header. Takes a vera trace or the text of a Rust one, either of them gzipped or not. */
export async function readTrace(input: TraceInput): Promise<TraceReader> {
  const name = typeof input !== 'string' ? input.name : input === '-' ? 'standard input' : input;
  const bytes = await openBytes(input, name);
  try {
    // Kept only until the first line shows whether the text must be read again as a whole.
    let seen: Buffer[] | undefined = [];
    const source = bytes.chunks;
    const next = async (): Promise<IteratorResult<Buffer>> => {
      const result = await source.next();
      if (!result.done) seen?.push(result.value);
      return result;
    };
    const lines = new LineReader({ next }, name);
    let first = lines.take();
    while (first === undefined && (await lines.more())) first = lines.take();
    if (first === undefined) throw new UserError(`${name} is empty. Record a trace with: vera run GAME --out FILE`);

    if (!isHeaderLine(first)) {
      const text = await wholeText(prepend(seen, source), name);
      const { importText } = await import('./foreign.ts');
      const { content, notices } = importText(text, name);
      const reader = await readTrace({ name, content });
      reader.notices.splice(0, Infinity, ...notices);
      return reader;
    }
    seen = undefined;
    const header = readHeader(first, lines, name);
    const notices = header.imported ? ['This trace was imported from Rust: it has effects, but no state to diff.'] : [];
    return new TraceReader(name, bytes, lines, header, notices);
  } catch (error) {
    bytes.close();
    throw error;
  }
}

export function isHeaderLine(line: string): boolean {
  return line.startsWith('{') && /"format"\s*:\s*"vera-trace"/.test(line);
}

function readHeader(line: string, lines: LineReader, name: string): Header {
  try {
    return decodeHeader(line);
  } catch (error) {
    if (error instanceof NewerVersionError) throw new UserError(`${name} ${error.message}`);
    if (/\}\r\{/.test(line)) throw new UserError(`${name} ends its lines with CR alone. Save it with LF or CRLF.`);
    if (isCut(lines, line)) throw new UserError(`${name} is cut short in its header, so nothing in it can be read.`);
    throw error instanceof ValueError ? damaged(name, lines.number, error) : error;
  }
}

/** A last line that is whole JSON, or could never have become a step, is damaged rather than cut. */
function isCut(lines: LineReader, line: string): boolean {
  if (!lines.unfinished || !line.startsWith('{')) return false;
  try {
    JSON.parse(line);
    return false;
  } catch {
    return true;
  }
}

function damaged(name: string, line: number, { message }: ValueError): UserError {
  const remedy = line > 1 ? 'Mend that line, or keep only the lines before it.' : 'Mend that line, or record it again.';
  return new UserError(`${name} is damaged at line ${line}: ${message}. ${remedy}`);
}
