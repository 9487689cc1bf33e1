import { changesOf } from '../tracefile/entries.ts';
import type { Step } from '../tracefile/step.ts';
import { invertChange } from '../values/change.ts';
import { identical } from '../values/equal.ts';
import type { Catalog } from './catalog.ts';
import type { ChangeLog } from './change-log.ts';
import { Column } from './column.ts';
import { Draft } from './draft.ts';

const LEAST_SPACING = 2 ** 17;
/** Checkpoints take at most a byte for this many characters of steps. */
const TEXT_PER_BYTE = 4;

interface Snapshot {
  step: number;
  state: unknown;
}

/** The state after any step, reached from the nearest checkpoint or from the last one asked for. */
export class Snapshots {
  /** False once a change's `before` was not what the state held, as in a file edited by hand. Then only go forward. */
  reversible = true;
  private steps = new Column(new Uint32Array(1));
  private states: unknown[];
  private recent: Snapshot;
  private head: Draft;

  constructor(start: unknown) {
    this.states = [start];
    this.recent = { step: 0, state: start };
    this.head = new Draft(start);
  }

  /** Takes the next step. If one of its changes does not fit, this throws and is of no further use. */
  advance(step: Step, log: ChangeLog): void {
    const undone = step.error !== undefined;
    const draft = undone ? new Draft(this.head.root) : this.head;
    for (const { changes } of step.edit ? [step.edit] : step.effects) {
      for (const change of changes) {
        log.add(change, draft.apply(change), undone);
        if (change.op !== 'insert' && !identical(draft.replaced, change.before)) this.reversible = false;
      }
    }
  }

  /** Keeps the state after the newest step, if enough has been recorded since the last checkpoint to pay for it. */
  considerCheckpoint({ textEnds }: Catalog): void {
    const since = textEnds.last - textEnds.at(this.steps.last);
    if (since < LEAST_SPACING || since < this.head.copied * TEXT_PER_BYTE) return;
    this.steps.push(textEnds.length - 1);
    this.states.push(this.head.root);
    this.head = new Draft(this.head.root);
  }

  after(target: number, catalog: Catalog, read: (step: number) => Step): unknown {
    const cost = ({ step }: Snapshot): number =>
      step > target && !this.reversible ? Infinity : Math.abs(catalog.textEnds.at(step) - catalog.textEnds.at(target));
    let from = this.recent;
    const next = this.steps.countUpTo(target);
    for (let i = next - 1; i <= next && i < this.states.length; i++) {
      const checkpoint = { step: this.steps.at(i), state: this.states[i] };
      if (cost(checkpoint) < cost(from)) from = checkpoint;
    }

    const draft = new Draft(from.state);
    for (let step = from.step + 1; step <= target; step++) {
      if (catalog.changesState(step)) for (const change of changesOf(read(step))) draft.apply(change);
    }
    for (let step = from.step; step > target; step--) {
      if (!catalog.changesState(step)) continue;
      for (const change of changesOf(read(step)).toReversed()) draft.apply(invertChange(change));
    }
    this.recent = { step: target, state: draft.root };
    return draft.root;
  }

  /** For the first `step` steps, after which the state is `state`. */
  prefix(step: number, state: unknown): Snapshots {
    const snapshots = new Snapshots(state);
    const count = this.steps.countUpTo(step);
    snapshots.steps = this.steps.prefix(count);
    snapshots.states = this.states.slice(0, count);
    snapshots.recent.step = step;
    snapshots.reversible = this.reversible;
    return snapshots;
  }
}
