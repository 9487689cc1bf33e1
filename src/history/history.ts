// A history answers questions about a run from its steps alone. It runs no game code, so any trace is safe to open.
//
// The text of the steps stays in a `LineStore`, usually a file, and a step is decoded again when its details are
// needed. Memory holds three indexes, which grow as steps are added: `StepIndex` has numbers for each step and effect,
// for filters and the timeline; `ChangeLog` has the path of every change, for why and for plots; and `Snapshots` keeps
// the state every so often, and replays changes from there to any other moment.
import type { PlacedStep } from '../trace/entries.ts';
import { decodeStep } from '../trace/read.ts';
import type { Header, Step } from '../trace/step.ts';
import { encodeHeader, encodeStep } from '../trace/write.ts';
import type { Change } from '../values/change.ts';
import { ValueError } from '../values/kind.ts';
import { isIndex } from '../values/path.ts';
import { noteFork } from './agreement.ts';
import { StepIndex, FAILED, NO_EFFECT } from './step-index.ts';
import { ChangeLog } from './change-log.ts';
import { Draft } from '../values/draft.ts';
import { MemoryLines, StepCache, type LineStore } from './lines.ts';
import type { Misfit } from './misfit.ts';
import { Snapshots } from './snapshots.ts';
import { summaryOf, type StepSummary } from './summary.ts';

/**
 * A moment: after `step` (0 is the start), or after the effect with the id `effect`, which belongs to that step.
 * Effect ids count from 0 through a whole branch, undone effects included.
 */
export interface Cursor {
  step: number;
  effect?: number | undefined;
}

/** A line that is longer than this is too slow to decode just to fill one row of the list of steps. */
const LONG_LINE = 2 ** 14;

/**
 * One line of play, built from its steps alone. It can be asked while it grows. The steps and states that it gives
 * never change afterwards, and share their parts: keep them freely, but clone one before writing to it.
 */
export class History {
  readonly header: Header;
  readonly store: LineStore;
  stepIndex = new StepIndex();
  log = new ChangeLog();
  firstFailure: number | undefined;
  private snapshots: Snapshots;
  private readonly cache: StepCache;
  /** The summaries of steps with long lines, by step. */
  private summaries = new Map<number, StepSummary>();
  /** The last state asked for inside a step, and the number of the change that comes next. */
  private inside: { step: number; change: number; state: unknown } | undefined;

  constructor(header: Header, store: LineStore = new MemoryLines()) {
    this.header = header;
    this.store = store;
    this.cache = new StepCache(store);
    this.snapshots = new Snapshots(header.state);
  }

  get stepCount(): number {
    return this.stepIndex.turns.length - 1;
  }

  get effectCount(): number {
    return this.stepIndex.effectEnds.last;
  }

  get positionCount(): number {
    return this.stepIndex.positionEnds.last;
  }

  /** Effect domains, in order of first appearance. */
  get domains(): string[] {
    return [...this.stepIndex.domains.keys()];
  }

  /** Whether the changes' `before` values can be trusted to undo them. */
  get reversible(): boolean {
    return this.snapshots.reversible;
  }

  get misfit(): Misfit | undefined {
    return this.snapshots.misfit;
  }

  /** Adds a step, or its line, to the history and its store. A malformed one throws a `ValueError` and is not added. */
  append(given: Step | string): Step {
    const line = typeof given === 'string' ? given : encodeStep(given);
    const step = typeof given === 'string' ? decodeStep(given) : given;
    this.addToIndex(step, line.length);
    this.store.add(line);
    return step;
  }

  /** Adds a step whose line, of `size` characters, the caller puts in the store. */
  addToIndex(step: Step, size: number): void {
    const { stepCount } = this;
    this.snapshots.advance(step, size, this.log);
    this.stepIndex.add(step, size);
    if (size > LONG_LINE) this.summaries.set(stepCount + 1, summaryOf(this.placed(stepCount + 1, step)));
    this.snapshots.considerCheckpoint(this.stepIndex);
    // The errors before a scenario's failed check are those that it expected.
    if (step.unmet) this.firstFailure = stepCount + 1;
    else if (step.error) this.firstFailure ??= stepCount + 1;
  }

  /** A branch that starts as the first `steps` steps, and shares their indexes. `store` must hold just their lines. */
  fork(steps: number, store: LineStore = new MemoryLines([...this.lines(steps)].slice(1))): History {
    const fork = new History(this.header, store);
    fork.snapshots = this.snapshots.prefix(steps, this.stateAt({ step: steps }));
    fork.summaries = new Map([...this.summaries].filter(([step]) => step <= steps));
    fork.stepIndex = this.stepIndex.prefix(steps);
    fork.log = this.log.prefix(fork.stepIndex.changeStarts.last);
    if (this.firstFailure !== undefined && this.firstFailure <= steps) fork.firstFailure = this.firstFailure;
    noteFork(this, fork, steps);
    return fork;
  }

  /** The lines of a trace file: the header, then the steps up to `last`. */
  *lines(last = this.stepCount): Generator<string> {
    yield encodeHeader(this.header);
    for (let step = 1; step <= last; step++) yield this.store.line(step);
  }

  /** Steps count from 1. */
  step(number: number): Step {
    if (!isIndex(number - 1, this.stepCount)) throw noSuchStep(number, this.stepCount);
    return this.cache.get(number);
  }

  /** A step as the text that a trace file holds. */
  line(number: number): string {
    return this.store.line(number);
  }

  summary(number: number): StepSummary {
    return this.summaries.get(number) ?? summaryOf(this.placed(number));
  }

  /** Give `step` if it is already decoded. */
  placed(number: number, step = this.step(number)): PlacedStep {
    return { step, number, firstEffect: this.firstEffect(number), restoredTo: this.stepIndex.restoredTo.get(number) };
  }

  /** The id of the step's first effect, or of the next effect where it has none. */
  firstEffect(step: number): number {
    return this.stepIndex.effectEnds.at(step - 1);
  }

  failed(step: number): boolean {
    return (this.stepIndex.statuses.at(step) & FAILED) !== 0;
  }

  cursorOf(effect: number): Cursor {
    if (!isIndex(effect, this.effectCount)) throw noSuchEffect(effect, this.effectCount);
    return { step: this.stepIndex.effectEnds.countUpTo(effect), effect };
  }

  /** The last position that has happened at the cursor: -1 at the start. */
  positionOf({ step, effect }: Cursor): number {
    if (!isIndex(step, this.stepCount + 1)) throw noSuchStep(step, this.stepCount);
    if (effect === undefined) return this.stepIndex.positionEnds.at(step) - 1;
    if (this.cursorOf(effect).step !== step) throw new ValueError(`Effect ${effect} is not in step ${step}.`);
    return this.stepIndex.positionEnds.at(step - 1) + effect - this.firstEffect(step);
  }

  cursorAt(position: number): Cursor {
    if (position < 0) return { step: 0 };
    const step = this.stepIndex.stepOfPosition(position);
    if (this.stepIndex.kindIds.at(position) === NO_EFFECT) return { step };
    return { step, effect: this.firstEffect(step) + position - this.stepIndex.positionEnds.at(step - 1) };
  }

  changesAt(position: number): Change[] {
    const step = this.stepIndex.stepOfPosition(position);
    const { edit, effects } = this.step(step);
    return (edit ?? effects[position - this.stepIndex.positionEnds.at(step - 1)])?.changes ?? [];
  }

  /** A change by its number in the log. */
  change(number: number): Change {
    const position = this.stepIndex.positionOfChange(number);
    return this.changesAt(position)[number - this.stepIndex.changeStarts.at(position)]!;
  }

  /** After a failed step, the state is as it was before; after one of its effects, it is as that effect left it. */
  stateAt(cursor: Cursor): unknown {
    const position = this.positionOf(cursor);
    if (cursor.effect !== undefined) return this.stateBefore(this.stepIndex.changeStarts.at(position + 1), cursor.step);
    return this.snapshots.after(cursor.step, this);
  }

  /** The state part-way through a step, just before the change with this number. */
  stateBefore(change: number, step: number): unknown {
    const first = this.stepIndex.changesUpTo(step - 1);
    let from = this.inside;
    if (from?.step !== step || from.change > change) {
      from = { step, change: first, state: this.stateAt({ step: step - 1 }) };
    }
    const draft = new Draft(from.state);
    for (let at = from.change; at < change; at++) draft.apply(this.change(at));
    this.inside = { step, change, state: draft.root };
    return draft.root;
  }
}

export function noSuchStep(step: number, count: number): ValueError {
  return new ValueError(`There is no step ${step}: the trace has ${count > 0 ? `steps 1 to ${count}` : 'none'}.`);
}

export function noSuchEffect(id: number, count: number): ValueError {
  return new ValueError(`There is no effect ${id}: the trace has ${count > 0 ? `effects 0 to ${count - 1}` : 'none'}.`);
}
