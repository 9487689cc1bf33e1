import { changesOf } from '../tracefile/entries.ts';
import type { Step } from '../tracefile/step.ts';
import { invertChange, type Change } from '../values/change.ts';
import { identical } from '../values/equal.ts';
import type { Catalog } from './catalog.ts';
import { IN_ARRAY, NUMBER, REMOVE, type ChangeLog } from './change-log.ts';
import { Column } from './column.ts';
import { Draft } from './draft.ts';

const LEAST_SPACING = 2 ** 17;
/** Checkpoints take at most a byte for this many characters of steps. */
const TEXT_PER_BYTE = 4;
// What replaying costs, in characters read: a change that the log holds, and moving a key to restore the order.
const LOGGED_COST = 25;
const KEY_COST = 10;
/** The log does not know the size of a plain object. */
const USUAL_KEYS = 100;

/** What replaying needs of a history. */
interface Source {
  catalog: Catalog;
  log: ChangeLog;
  step(number: number): Step;
}

interface Snapshot {
  step: number;
  state: unknown;
}

/** The state after any step, reached from the nearest checkpoint or from the last one asked for. */
export class Snapshots {
  /** False once a change's `before` was not what the state held, as in a file edited by hand. Then only go forward. */
  reversible = true;
  private steps = new Column(0);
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

  after(target: number, source: Source): unknown {
    const { catalog, log } = source;
    const next = this.steps.countUpTo(target);
    let from = this.checkpoint(next - 1);
    let least = Infinity;
    // The last one asked for goes first: it is often the nearest, which cuts the other estimates short.
    const near =
      this.recent.step >= from.step && (next === this.steps.length || this.recent.step < this.steps.at(next));
    for (const start of [near && this.recent, from, next < this.steps.length && this.checkpoint(next)]) {
      if (!start || (start.step > target && !this.reversible)) continue;
      const cost = replayCost(source, start.step, target, least);
      if (cost < least) [from, least] = [start, cost];
    }

    const draft = new Draft(from.state);
    for (let step = from.step + 1; step <= target; step++) {
      if (!catalog.changesState(step)) continue;
      const [first, end] = [catalog.changesUpTo(step - 1), catalog.changesUpTo(step)];
      let read: readonly Change[] | undefined;
      for (let change = first; change < end; change++) {
        draft.apply(log.numberSet(change) ?? (read ??= changesOf(source.step(step)))[change - first]!);
      }
    }
    for (let step = from.step; step > target; step--) {
      if (!catalog.changesState(step)) continue;
      for (const change of changesOf(source.step(step)).toReversed()) draft.apply(invertChange(change));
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

  private checkpoint(index: number): Snapshot {
    return { step: this.steps.at(index), state: this.states[index] };
  }
}

/** About what it takes to go from the state after one step to that after another. It stops counting past `limit`. */
function replayCost({ catalog, log }: Source, from: number, to: number, limit: number): number {
  const back = to < from;
  let cost = 0;
  for (let step = Math.min(from, to) + 1; step <= Math.max(from, to) && cost < limit; step++) {
    let read = false;
    for (let change = catalog.changesUpTo(step - 1), end = catalog.changesUpTo(step); change < end; change++) {
      const flags = log.flags.at(change);
      read ||= back || !(flags & NUMBER);
      cost += LOGGED_COST;
      if (back && flags & REMOVE && !(flags & IN_ARRAY)) cost += KEY_COST * (log.amounts.at(change) || USUAL_KEYS);
    }
    if (read) cost += catalog.textEnds.at(step) - catalog.textEnds.at(step - 1);
  }
  return cost;
}
