// Reading a trace once with no index, so that memory does not follow its length: `vera state` holds 70 MB on ten
// million effects this way, where a whole history holds 330 MB. Only the state and the newest step are kept.
import { divergenceFrom, type Comparable } from '../../history/compare.ts';
import { History, noSuchEffect, noSuchStep } from '../../history/history.ts';
import { finish } from '../../history/task.ts';
import type { Cursor, Moment, TraceDiff } from '../../queries/answers.ts';
import { cursorFor, diff } from '../../queries/index.ts';
import { compareLengths } from '../../trace/divergence.ts';
import { changesOf, type PlacedStep } from '../../trace/entries.ts';
import type { Header } from '../../trace/step.ts';
import { applyChanges } from '../../values/change.ts';
import { clone } from '../../values/clone.ts';
import type { TraceReader } from './reader.ts';

type Report = (fraction: number) => void;

class Tail implements Comparable {
  readonly header: Header;
  stepCount = 0;
  effectCount = 0;
  newest: PlacedStep | undefined;
  private readonly reader: TraceReader;
  /** Before the newest step. */
  private readonly state: unknown;

  constructor(reader: TraceReader) {
    this.reader = reader;
    this.header = reader.header;
    this.state = clone(reader.header.state);
  }

  line = (): string => this.reader.line;
  placed = (): PlacedStep => this.newest!;

  hold(placed: PlacedStep | undefined): void {
    this.newest = placed;
    ({ stepCount: this.stepCount, effectCount: this.effectCount } = this.reader);
  }

  /** Takes the newest step into the state. */
  pass(): void {
    const step = this.newest?.step;
    if (step && !step.error) this.reader.blaming(() => applyChanges(this.state, changesOf(step)));
    this.newest = undefined;
  }

  /** The state, and the newest step as step 1. */
  asHistory(): History {
    const history = new History({ ...this.header, state: this.state });
    if (this.newest) this.reader.blaming(() => history.append(this.line()));
    return history;
  }

  stateAt({ step }: Cursor): unknown {
    return step === this.newest?.number ? this.asHistory().stateAt({ step: 1 }) : this.state;
  }
}

/** A history that holds the state at one moment of a trace and nothing before it, and that moment's cursor in it. */
export async function readMoment(reader: TraceReader, moment: Moment, report: Report): Promise<[History, Cursor]> {
  const { step = Infinity, effect = Infinity, undone } = moment;
  const tail = new Tail(reader);
  await reader.each((placed) => {
    if (step === 0) return false;
    tail.hold(placed);
    if (effect < reader.effectCount) return false;
    tail.pass();
    return placed.number < step;
  }, report);
  if (step > reader.stepCount && moment.step !== undefined) throw noSuchStep(step, reader.stepCount);
  if (!tail.newest && moment.effect !== undefined) throw noSuchEffect(effect, reader.effectCount);
  const history = tail.asHistory();
  return [history, cursorFor(history, tail.newest ? { effect: effect - tail.newest.firstEffect, undone } : {})];
}

/** Reads two traces side by side up to their first divergence. Equal lines are decoded once. */
export async function diffReaders(first: TraceReader, second: TraceReader, report: Report): Promise<TraceDiff> {
  const [a, b] = [new Tail(first), new Tail(second)];
  let step = 0;
  while ((step === 0 || (a.newest && b.newest)) && !finish(divergenceFrom(a, b, step))) {
    if (++step % 64 === 0) report(first.bytes.fraction());
    a.pass();
    b.pass();
    a.hold(await first.next());
    b.hold(await second.next(a.newest && { line: first.line, step: a.newest.step }));
  }
  const answer = await diff(a, b, step);
  if (answer.same || answer.kind !== 'length') return answer;
  // Only now is the rest of the longer trace read, to count its steps.
  await (a.newest ? first : second).each(() => {}, report);
  return { ...answer, ...compareLengths(first.stepCount, second.stepCount) };
}
