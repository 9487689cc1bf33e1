import { changesOf } from '../trace/entries.ts';
import type { Step } from '../trace/step.ts';
import { identical } from '../values/equal.ts';
import { sizeOf } from '../values/path.ts';
import type { StepIndex } from './step-index.ts';
import { LOGGED, UNDONE, type ChangeLog } from './change-log.ts';
import { Column } from './column.ts';
import { misfitOf, type Misfit } from './misfit.ts';
import { Draft } from '../values/draft.ts';

// The cost of replaying is counted in characters of trace text that must be read. A millisecond reads about 100,000.
/** Applying one change costs as much as reading this many characters. */
const CHANGE_COST = 15;
/** A new checkpoint is kept only once replaying from the last one would cost this much. */
const LEAST_COST = 2 ** 18;
// A large state makes checkpoints rarer: each byte that one holds must be paid for by this much text, and this much
// cost.
const TEXT_PER_BYTE = 4;
const COST_PER_BYTE = 1.25;

/** What replaying needs of a history. */
interface Replayable {
  stepIndex: StepIndex;
  log: ChangeLog;
  step(number: number): Step;
}

/** The state after any step, replayed from the checkpoint before it, or from the state that was asked for last. */
export class Snapshots {
  /** False once a change's `before` was not what the state held, as in a live game that writes outside its handlers. */
  reversible = true;
  misfit: Misfit | undefined;
  private steps = new Column(0);
  private states: unknown[];
  /** By step: the cost of going forward to it from the start. */
  private costEnds = new Column(0);
  private recent: { step: number; state: unknown };
  /** The state after the newest step. */
  private head!: Draft;
  /** About how many bytes the head does not share with the last checkpoint. */
  private copied = 0;

  constructor(start: unknown) {
    this.states = [start];
    this.recent = { step: 0, state: start };
    this.startHead(start);
  }

  /** Takes the next step, of `size` characters. */
  advance(step: Step, size: number, log: ChangeLog): void {
    const undone = step.error !== undefined;
    const draft = undone ? new Draft(this.head.root) : this.head;
    const first = log.length;
    let read = 0;
    for (const { changes } of step.edit ? [step.edit] : step.effects) {
      for (const change of changes) {
        const parent = draft.apply(change);
        log.add(change, parent, draft.collectionKeys, undone || !parent);
        if (!(log.flags.last & LOGGED)) read = size;
        if (parent && (change.op === 'insert' || identical(draft.replaced, change.before))) continue;
        this.misfit ??= misfitOf(this.costEnds.length, change, draft.replaced);
        this.reversible = false;
      }
    }
    this.costEnds.push(this.costEnds.last + (undone ? 0 : read + CHANGE_COST * (log.length - first)));
  }

  /** Keeps the state after the newest step, if enough has been recorded since the last checkpoint to pay for it. */
  considerCheckpoint({ textEnds }: StepIndex): void {
    const { costEnds, copied, steps } = this;
    if (costEnds.last - costEnds.at(steps.last) < Math.max(LEAST_COST, copied * COST_PER_BYTE)) return;
    if (textEnds.last - textEnds.at(steps.last) < copied * TEXT_PER_BYTE) return;
    steps.push(textEnds.length - 1);
    this.states.push(this.head.root);
    this.startHead(this.head.root);
  }

  after(target: number, source: Replayable): unknown {
    const index = this.steps.countUpTo(target) - 1;
    const checkpoint = { step: this.steps.at(index), state: this.states[index] };
    const from = this.recent.step >= checkpoint.step && this.recent.step <= target ? this.recent : checkpoint;
    const draft = new Draft(from.state);
    replay(source, from.step, target, draft);
    this.recent = { step: target, state: draft.root };
    return draft.root;
  }

  /** For the first `step` steps, after which the state is `state`. */
  prefix(step: number, state: unknown): Snapshots {
    const snapshots = new Snapshots(state);
    const count = this.steps.countUpTo(step);
    snapshots.steps = this.steps.prefix(count);
    snapshots.states = this.states.slice(0, count);
    snapshots.costEnds = this.costEnds.prefix(step + 1);
    snapshots.recent.step = step;
    snapshots.reversible = this.reversible;
    if (this.misfit && this.misfit.step <= step) snapshots.misfit = this.misfit;
    return snapshots;
  }

  private startHead(state: unknown): void {
    this.copied = 0;
    this.head = new Draft(state, (container) => (this.copied += bytesOf(container)));
  }
}

function bytesOf(container: object): number {
  if (ArrayBuffer.isView(container)) return container.byteLength;
  return 24 + (Array.isArray(container) ? 8 : 16) * sizeOf(container);
}

/** Applies the steps after `low`, up to and including `high`. */
function replay(source: Replayable, low: number, high: number, draft: Draft): void {
  const { stepIndex, log } = source;
  for (let change = stepIndex.changesUpTo(low), end = stepIndex.changesUpTo(high); change < end;) {
    const flags = log.flags.at(change);
    if (flags & UNDONE) change++;
    else if (flags & LOGGED) log.replay(change++, draft);
    else {
      const step = stepIndex.stepOfPosition(stepIndex.positionOfChange(change));
      const changes = changesOf(source.step(step));
      for (let i = change - stepIndex.changesUpTo(step - 1); i < changes.length; i++, change++)
        draft.apply(changes[i]!);
    }
  }
}
