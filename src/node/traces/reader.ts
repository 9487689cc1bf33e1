// Reading a trace file goes through three layers: `bytes.ts` gives its chunks, unzipped if need be, `line-reader.ts`
// cuts them into lines, and `TraceReader` decodes each line into a step. `open.ts` indexes those steps as a history,
// whose text stays in the file (`file-lines.ts`). `tail.ts` answers the few questions that need no index.
import type { Misfit } from '../../history/misfit.ts';
import type { PlacedStep } from '../../trace/entries.ts';
import { MisfitError } from '../../values/change.ts';
import { findRounded, isJson } from '../../values/json-text.ts';
import { decodeHeader, decodeStep, isHeaderLine, isTooDeep, NewerVersionError } from '../../trace/read.ts';
import type { Header, Step } from '../../trace/step.ts';
import { encodeHeader } from '../../trace/write.ts';
import { ValueError } from '../../values/kind.ts';
import { counted } from '../../values/plural.ts';
import { fail, UserError } from '../../values/user-error.ts';
import { LONGEST_TEXT, openBytes, prepend, tooLong, wholeText, type Bytes, type Content } from './bytes.ts';
import { LineReader } from './line-reader.ts';

/** A file's path, `-` for standard input, or content that was pasted or uploaded. */
export type TraceInput = string | { name: string; content: Content };

export interface ReadOptions {
  /** Called now and then with the share that has been read. */
  onProgress?: ((fraction: number) => void) | undefined;
  signal?: AbortSignal | undefined;
  /** Take a player's save too, as a trace with no steps. Its state is as it was saved, since no `migrate` is run. */
  orSave?: boolean | undefined;
  /** Is given the text of such a save. */
  onSave?: (text: string) => void;
}

const MISFIT_REMEDY =
  'A step at or before that line is missing, doubled or out of order, or the game wrote to its state outside an apply ' +
  'handler. Use an untouched copy of the file, or record it again.';

interface Decoded {
  line: string;
  step: Step;
}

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
  /** The first step that was found not to follow from those before it. */
  misfit: Misfit | undefined;
  /** Where the file was cut short, once that has been reached. */
  private cut: string | undefined;
  /** By id, the step after which each mark was taken. */
  private readonly marks = new Map<number | undefined, number>();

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
        for (let placed; (placed = this.take());) if (visit(placed) === false) return;
        await between?.(this.bytes.fraction());
      } while (await this.lines.more());
    } catch (error) {
      throw this.blame(error);
    } finally {
      this.bytes.close();
    }
  }

  /** The next step, in place of `each`; close `bytes` afterwards. A line that equals the `known` one gives its step. */
  async next(known?: Decoded): Promise<PlacedStep | undefined> {
    try {
      let placed = this.take(known);
      while (!placed && (await this.lines.more())) placed = this.take(known);
      return placed;
    } catch (error) {
      throw this.blame(error);
    }
  }

  /** Runs `work` on a step, by default the one that was taken last. A `ValueError` from it is damage at its line. */
  blaming(work: () => unknown, line?: number): void {
    try {
      work();
    } catch (error) {
      throw this.blame(error, line);
    }
  }

  /** For an answer that is about the whole trace. Throws if the part that has been read ended at a cut. */
  assertWhole(remedy: string): void {
    if (this.cut) fail('BAD_INPUT', `${this.name} is cut short ${this.cut}. ${remedy}`);
  }

  /** Only the first is told of, since the rest may follow from it. */
  noteMisfit(misfit: Misfit | undefined): void {
    if (!misfit || this.misfit) return;
    this.misfit = misfit;
    this.notices.push(`${this.name}: ${misfit.notice}`);
  }

  private noteCut(place: string): undefined {
    if (this.cut) return;
    this.cut = place;
    const read = counted(this.stepCount, 'whole step');
    this.notices.push(`${this.name} is cut short ${place}. It was read up to the cut: ${read}.`);
  }

  private blame(error: unknown, line = this.lines.number): unknown {
    return error instanceof ValueError ? damaged(this.name, line, error) : error;
  }

  private take(known?: Decoded): PlacedStep | undefined {
    const line = this.lines.take();
    if (line === undefined)
      return this.lines.ended && this.bytes.cut ? this.noteCut(`after line ${this.lines.number}`) : undefined;
    try {
      const step = line === known?.line ? known.step : exact(line, decodeStep(line));
      if (step.mark !== undefined) this.marks.set(step.mark, this.stepCount);
      const restoredTo = step.edit && this.marks.get(step.edit.restore);
      const placed = { step, number: ++this.stepCount, firstEffect: this.effectCount, restoredTo };
      this.effectCount += step.effects.length;
      this.line = line;
      return placed;
    } catch (error) {
      if (!isCut(this.lines, line)) throw error;
      return this.noteCut(`in the middle of line ${this.lines.number}`);
    }
  }
}

/**
 * Reads as far as the header. Takes a vera trace or the text of a Rust one, either of them gzipped or not.
 * The latter is imported whole first, which is what `options` are for.
 */
export async function readTrace(input: TraceInput, options: ReadOptions = {}): Promise<TraceReader> {
  const name = typeof input !== 'string' ? input.name : input === '-' ? 'standard input' : input;
  return start(await openBytes(input, name), name, options);
}

async function start(bytes: Bytes, name: string, options: ReadOptions): Promise<TraceReader> {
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
    while (first === undefined && (await lines.more())) {
      first = lines.take();
      if (first === undefined && lines.passed > LONGEST_TEXT) throw tooLong(`The white space that starts ${name}`);
    }
    if (first === undefined) throw new UserError(`${name} is empty. Record a trace with: vera run GAME --out FILE`);

    if (!isHeaderLine(first)) {
      const { importText, refuseMisplaced } = await import('./import-rust.ts');
      // The start is looked at first, since a trace behind other text can be far longer than the limit on text.
      refuseMisplaced(Buffer.concat(seen).toString(), name);
      const text = await wholeText(prepend(seen, source), name);
      if (first.startsWith('{') && /"format"\s*:\s*"vera-save"/.test(text)) {
        if (!options.orSave) throw new UserError(`${name} is a save, which has no steps. Use vera state or vera diff.`);
        options.onSave?.(text);
        const { headerOfSave } = await import('../save-file.ts');
        return await start(await openBytes({ content: encodeHeader(headerOfSave(text, name)) }, name), name, options);
      }
      const imported = await importText(text, name, options);
      const reader = await start(imported.bytes, name, options);
      reader.notices.splice(0, Infinity, ...imported.notes);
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

function readHeader(line: string, lines: LineReader, name: string): Header {
  try {
    return exact(line, decodeHeader(line));
  } catch (error) {
    if (error instanceof NewerVersionError) throw new UserError(`${name} ${error.message}`);
    if (/\}\r\{/.test(line)) throw new UserError(`${name} ends its lines with CR alone. Save it with LF or CRLF.`);
    if (isCut(lines, line)) throw new UserError(`${name} is cut short in its header, so nothing in it can be read.`);
    throw error instanceof ValueError ? damaged(name, lines.number, error) : error;
  }
}

/** A program in another language may write a 64-bit integer bare, and reading it must not round it unseen. */
function exact<T>(line: string, decoded: T): T {
  const rounded = findRounded(line);
  if (rounded) throw new ValueError(rounded.complaint);
  return decoded;
}

/** A last line that is whole JSON, or could never have become a step, is damaged rather than cut. */
function isCut(lines: LineReader, line: string): boolean {
  return lines.unfinished && line.startsWith('{') && !isTooDeep(line) && !isJson(line);
}

function damaged(name: string, line: number, error: ValueError): UserError {
  const mend = line > 1 ? 'Mend that line, or keep only the lines before it.' : 'Mend that line, or record it again.';
  const remedy = error instanceof MisfitError ? MISFIT_REMEDY : mend;
  return new UserError(`${name} is damaged at line ${line}: ${error.message}. ${remedy}`);
}
