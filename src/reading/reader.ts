import type { Misfit } from '../history/misfit.ts';
import type { PlacedStep } from '../trace/entries.ts';
import { findRounded, isJson } from '../values/json-text.ts';
import { decodeHeader, decodeStep, isTooDeep, NewerVersionError } from '../trace/read.ts';
import type { Header, Step } from '../trace/step.ts';
import { ValueError } from '../values/kind.ts';
import { counted } from '../values/plural.ts';
import { fail, UserError } from '../values/user-error.ts';
import type { Bytes } from './bytes.ts';
import type { LineReader } from './line-reader.ts';

export interface ReadOptions {
  /** Called now and then with the share that has been read. */
  onProgress?: ((fraction: number) => void) | undefined;
  signal?: AbortSignal | undefined;
  /** Take a player's save too, as a trace with no steps. Its state is as it was saved, since no `migrate` is run. */
  orSave?: boolean | undefined;
  /** Is given the text of such a save. */
  onSave?: (text: string) => void;
}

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
  /** Set where the trace was in an exported page. That may hold the game's views too, as a second trace. */
  page: { views?: (() => Promise<TraceReader>) | undefined } | undefined;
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

  /** Whether the part that has been read ended at a cut. */
  get isCut(): boolean {
    return this.cut !== undefined;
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

  private blame(error: unknown): unknown {
    return error instanceof ValueError ? damaged(this.name, this.lines.number, error) : error;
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

export function readHeader(line: string, lines: LineReader, name: string): Header {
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
  return new UserError(`${name} is damaged at line ${line}: ${error.message}. ${mend}`);
}
