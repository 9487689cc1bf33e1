import { watchState, type StateWatch } from '../record/outside-writes.ts';
import { gaugeOf, headerOf, type Gauge } from '../record/watch.ts';
import type { Header, Step } from '../trace/step.ts';
import { encodeHeader, encodeStep } from '../trace/write.ts';

// In characters. Two stretches of steps are held at most, so the newest are there however long nobody takes them.
const STRETCH = 8 * 2 ** 20;
const BATCH = 2 ** 20;

/** A line of a trace. `at` counts the steps before it, since attaching. */
export interface Line {
  at: number;
  text: string;
  isState: boolean;
}

/** The lines that a debugger has yet to take. A state comes after every hole in them. */
export class Outbox {
  readonly gauge: Gauge;
  private readonly engine: object;
  /** How many steps the engine had taken when its state was first recorded, less those that recording has added. */
  private first: number | undefined;
  private readonly added: () => void;
  private readonly failed: (error: unknown) => void;
  private lines: Line[] = [];
  /** The state on attaching, which a debugger that has not seen this run starts from. */
  private origin: Line | undefined;
  private watch: StateWatch | undefined;
  private sinceState = 0;

  constructor(engine: object, added: () => void, failed: (error: unknown) => void) {
    this.engine = engine;
    this.gauge = gaugeOf(engine);
    this.added = added;
    this.failed = failed;
  }

  /** How many steps the game has taken since the origin, recorded or not. */
  get steps(): number {
    return this.gauge.steps - (this.first ?? this.gauge.steps);
  }

  get empty(): boolean {
    return this.lines.length === 0;
  }

  /** Records from the present state on. In mid-step there is no such state, and it must be asked again. */
  record(): void {
    if (this.watch || this.gauge.busy) return;
    this.guard(() => {
      this.watch = watchState(this.engine, this.addStep.bind(this), this.fail.bind(this));
      this.first ??= this.gauge.steps;
      this.addState(this.watch.header);
    });
  }

  /** Steps are only counted from now on. The lines that are held stay. */
  pause(): void {
    this.watch?.stop();
    this.watch = undefined;
  }

  /** Adds what was written outside any step, and is not yet found. */
  catchUp(): void {
    this.watch?.catchUp();
  }

  /** Notes the present state, so that the steps after it can be taken even if those before it cannot. */
  mark(): void {
    this.catchUp();
    if (!this.watch || this.gauge.busy || this.lines.at(-1)?.isState) return;
    this.guard(() => this.addState(headerOf(this.engine)));
  }

  /** The first lines, with no hole among them. */
  batch(most = BATCH): Line[] {
    const { lines } = this;
    let count = 0;
    for (let size = 0; count < lines.length; count++) {
      size += lines[count]!.text.length;
      const previous = lines[count - 1];
      if (previous && (size > most || lines[count]!.at !== previous.at + (previous.isState ? 0 : 1))) break;
    }
    return lines.slice(0, count);
  }

  /** Some of the batch may have been dropped while it was on its way. */
  remove(batch: Line[]): void {
    const taken = new Set(batch);
    this.lines = this.lines.filter((line) => !taken.has(line));
    if (this.empty) this.sinceState = 0;
  }

  /** Starts again from the origin and the next state, for a debugger that lacks what the first lines follow from. */
  restart(): void {
    const next = this.lines.findIndex(({ isState }) => isState);
    this.lines = next < 0 ? [] : this.lines.slice(next);
    if (next < 0) this.mark();
    if (this.origin && this.lines[0] !== this.origin) this.lines.unshift(this.origin);
  }

  private addStep(step: Step, number: number, added: boolean): void {
    const text = encodeStep(step);
    if (added) this.first!--;
    this.lines.push({ at: number - this.first! - 1, text, isState: false });
    if ((this.sinceState += text.length) > STRETCH) this.mark();
    this.added();
  }

  private addState(header: Header): void {
    const text = `${encodeHeader(header).slice(0, -1)},"turn":${this.gauge.turnIfAny()}}`;
    const line = { at: this.steps, text, isState: true };
    const previous = this.lines.findLastIndex(({ isState }) => isState);
    const held = this.lines.reduce((sum, { text }) => sum + text.length, 0);
    if (previous > 0 && held > STRETCH) this.lines = this.lines.slice(previous);
    this.lines.push(line);
    this.origin ??= line;
    this.sinceState = 0;
  }

  private guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.fail(error);
    }
  }

  private fail(error: unknown): void {
    this.pause();
    this.failed(error);
  }
}
