// Compares two trace files as they are read, so that memory does not follow their length. While they agree, one step of
// each is held, equal lines are decoded once, and one state serves both. Where they differ, more steps are read ahead,
// to find where the two meet again.
import type { Comparable } from '../../history/compare.ts';
import { LOOK_AHEAD, type StepPair } from '../../history/pair-steps.ts';
import type { TraceDiff } from '../../queries/answers.ts';
import { diff } from '../../queries/index.ts';
import type { PlacedStep } from '../../trace/entries.ts';
import type { Header } from '../../trace/step.ts';
import { clone } from '../../values/clone.ts';
import { identical } from '../../values/equal.ts';
import type { TraceReader } from '../../reading/reader.ts';
import { advance } from './tail.ts';

/** Very long steps are read ahead only up to this many characters. */
const MOST_TEXT = 2 ** 23;

/** It stops once it has found `most` differences after the first, and knows whether there are more. */
export async function diffReaders(
  first: TraceReader,
  second: TraceReader,
  most: number,
  report: (fraction: number) => void,
): Promise<TraceDiff> {
  const a = new StreamedRun(first, clone(first.header.state));
  const startsAlike = identical(first.header.state, second.header.state);
  const b = new StreamedRun(second, startsAlike ? a.state : clone(second.header.state));

  async function afterPair(pair: StepPair): Promise<void> {
    if (pair.a + pair.b > 0) {
      const isShared = b.state === a.state && !pair.only && a.line(pair.a) === b.line(pair.b);
      if (b.state === a.state && !isShared) b.state = clone(a.state);
      if (pair.only !== 'b') a.pass(true);
      if (pair.only !== 'a') b.pass(!isShared);
    }
    if (pair.a % 64 === 63) report(first.bytes.fraction());
    if (a.ahead.length === 0) await a.read();
    if (b.ahead.length === 0) await b.read(a.ahead[0]);
    const [ours, theirs] = [a.ahead[0], b.ahead[0]];
    if (!ours || !theirs) await (ours ? a : b).countRest(report);
    else if (ours.line !== theirs.line) for (const run of [a, b]) while (run.hasRoom) await run.read();
  }
  return diff(a, b, { most, afterPair });
}

interface HeldStep extends PlacedStep {
  line: string;
}

/** A trace that has the state at one step, and the few steps that come next. */
class StreamedRun implements Comparable {
  readonly header: Header;
  readonly ahead: HeldStep[] = [];
  state: unknown;
  unfinished = true;
  private text = 0;
  private readonly reader: TraceReader;

  constructor(reader: TraceReader, state: unknown) {
    this.reader = reader;
    this.header = reader.header;
    this.state = state;
  }

  get stepCount(): number {
    return this.reader.stepCount;
  }

  get effectCount(): number {
    return this.reader.effectCount;
  }

  get hasRoom(): boolean {
    return this.unfinished && this.ahead.length < LOOK_AHEAD && this.text < MOST_TEXT;
  }

  line(step: number): string {
    return this.placed(step).line;
  }

  placed(step: number): HeldStep {
    return this.ahead[step - this.ahead[0]!.number]!;
  }

  /** Comparing asks only for the state after the step that was passed last. */
  stateAt(): unknown {
    return this.state;
  }

  async read(known?: HeldStep): Promise<void> {
    const { reader } = this;
    const placed = this.unfinished ? await reader.next(known) : undefined;
    if (!placed) return void (this.unfinished = false);
    this.ahead.push(Object.assign(placed, { line: reader.line }));
    this.text += reader.line.length;
  }

  /** Lets go of the next step. */
  pass(writeState: boolean): void {
    const held = this.ahead.shift()!;
    this.text -= held.line.length;
    if (writeState) advance(this.reader, this.state, held);
  }

  /** For when the other trace has ended, and all that matters of this one is its length. */
  async countRest(report: (fraction: number) => void): Promise<void> {
    if (this.unfinished) await this.reader.each(() => {}, report);
    this.unfinished = false;
  }
}
