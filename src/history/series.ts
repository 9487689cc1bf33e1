import { ANY_KEY, type Path } from '../values/path.ts';
import { lookUp } from '../values/reach.ts';
import { amountOf, IN_ARRAY, IN_COLLECTION, INSERT, REMOVE, UNDONE, type LogPath } from './change-log.ts';
import { Column } from './column.ts';
import { Extremes } from './extremes.ts';
import type { History } from './history.ts';
import { UNKNOWN, valueLeftBy } from './path-values.ts';
import type { Task } from './task.ts';
import { Buckets } from './timeline.ts';

/** A watched number per bucket of a `Timeline`; `NaN` where it is no number. */
export interface Plot {
  min: number[];
  max: number[];
  last: number[];
  /** The later buckets are not known yet: ask again for more. */
  partial?: true;
}

const SCANNED_AT_ONCE = 2 ** 14;

/**
 * The values that one path has had, as far as `run` has scanned. It stays at the index when an array shifts.
 * A path with `[*]` has a point for each value that is written at any of its places.
 */
export class Series {
  /** A point for each effect or edit that may have changed the value. Undone ones have none. */
  private readonly positions = new Column();
  /** The id of that effect. An edit counts with the effect after it. */
  private readonly effects = new Column();
  private readonly amounts = new Column();
  private readonly extremes = new Extremes(this.amounts);
  private readonly history: History;
  private readonly path: Path;
  private readonly keys: LogPath;
  private readonly many: boolean;
  private readonly start: number;
  private scanned = 0;
  // The position and step of the last change that counted.
  private position = 0;
  private step = 1;

  constructor(history: History, path: Path) {
    this.history = history;
    this.path = path;
    this.keys = history.log.keysOf(this.path);
    this.many = path.includes(ANY_KEY);
    this.start = this.many ? NaN : amountOf(lookUp(history.header.state, path));
  }

  get done(): boolean {
    return this.scanned === this.history.log.length;
  }

  *run(): Task<void> {
    while (!this.done) {
      this.scan(Math.min(this.scanned + SCANNED_AT_ONCE, this.history.log.length));
      this.extremes.update();
      yield;
    }
  }

  /** It stops early after a change for which it had to read a step or rebuild the state, since that is slow. */
  private scan(end: number): void {
    const { history, keys } = this;
    const { log, stepIndex } = history;
    for (; (this.scanned = log.seek(this.scanned, end, keys)) < end; this.scanned++) {
      const change = this.scanned;
      const flags = log.flags.at(change);
      const relation = log.relation(change, keys);
      const depth = log.depth(change);
      if (flags & UNDONE || (relation === 'shift' && log.lastKey(change) > keys.fields[depth - 1]!)) continue;
      while (stepIndex.changeStarts.at(this.position + 1) <= change) this.position++;
      while (stepIndex.positionEnds.at(this.step) <= this.position) this.step++;

      const resized = relation === 'under' && depth === this.path.length + 1 && flags & (IN_ARRAY | IN_COLLECTION);
      const set = relation === 'at' && !(flags & (INSERT | REMOVE));
      if (set || resized || relation === 'size') this.add(log.amounts.at(change));
      else if (relation === 'under' || this.many) this.add(this.amountBefore(this.amounts.length));
      else {
        const left = valueLeftBy(history, change, this.path, keys, UNKNOWN);
        const isKnown = left !== UNKNOWN;
        this.add(amountOf(isKnown ? left : lookUp(history.stateAt(history.cursorAt(this.position)), this.path)));
        this.scanned = isKnown ? change + 1 : stepIndex.changeStarts.at(this.position + 1);
        return;
      }
    }
  }

  private add(amount: number): void {
    const { position, step, history } = this;
    if (this.positions.length > 0 && this.positions.last === position && !this.many) {
      this.amounts.last = amount;
      return;
    }
    this.positions.push(position);
    this.effects.push(history.firstEffect(step) + position - history.stepIndex.positionEnds.at(step - 1));
    this.amounts.push(amount);
  }

  private amountBefore(point: number): number {
    return point > 0 ? this.amounts.at(point - 1) : this.start;
  }

  /** The values held after the effects of each bucket. The buckets are those of `timeline` with the same arguments. */
  plot(from: number, to: number, most: number): Plot {
    const buckets = new Buckets(from, to, most);
    const plot: Plot = { min: [], max: [], last: [] };
    const { effects, extremes } = this;
    let point = effects.countUpTo(buckets.from - 1);
    for (let bucket = 0; bucket < buckets.count; bucket++) {
      const known = this.done || point < effects.length;
      const carried = point === effects.length || effects.at(point) > buckets.start(bucket);
      const next = effects.countUpTo(buckets.start(bucket + 1) - 1);
      const span = extremes.between(point, next);
      if (known && carried) span.include(this.amountBefore(point));
      point = next;
      plot.min.push(span.min);
      plot.max.push(span.max);
      plot.last.push(known ? this.amountBefore(point) : NaN);
    }
    if (!this.done) plot.partial = true;
    return plot;
  }
}
