import { getOrAdd } from '../values/get-or-add.ts';
import { EDIT, FAILED, GAP, REJECTED, RESTORE } from './step-index.ts';
import type { Column } from './column.ts';
import type { History } from './history.ts';
import type { Search } from './search.ts';
import { RunningTotals } from './running-totals.ts';

/** A step, and the id that its effects start from. */
type Marker = { at: number; step: number };

/** Effects with ids in `from ≤ id < to`, in `buckets` equal parts. With a filter, only its matches count. */
export interface Timeline {
  from: number;
  to: number;
  /** No more than `to - from`, so when zoomed in a bucket is one effect. */
  buckets: number;
  /** Counts per bucket: all effects, and those among them that came from reactions. */
  lanes: { domain: string; effects: number[]; reactions: number[] }[];
  /** The turn of the effect before `from`, if there is one. */
  turnBefore?: number;
  /** The first and the last turn start in each bucket, each with the turn that it ends. */
  turns: (Marker & { turn: number; ended: number })[];
  /** The first failure in each bucket. */
  failures: Marker[];
  /** The first edit, restore and rejection in each bucket. They have no effects to stand for them. */
  edits: Marker[];
  restores: Marker[];
  rejections: Marker[];
  /** The first edit in each bucket that stands for steps which were not received. */
  gaps: Marker[];
  /** The filter has not been through every step yet: ask again for more. */
  partial?: true;
}

const MOST_BUCKETS = 16_384;

/**
 * Effect ids in `from ≤ id < to`, cut into at most `most` equal parts: an id is in `⌊(id - from) · count / (to -
 * from)⌋`.
 */
export class Buckets {
  readonly from: number;
  readonly to: number;
  readonly count: number;

  constructor(from: number, to: number, most: number) {
    this.from = Math.max(0, Math.floor(from));
    this.to = Math.max(this.from, Math.ceil(to));
    this.count = Math.min(Math.max(1, Math.floor(most)), MOST_BUCKETS, this.to - this.from);
  }

  start(bucket: number): number {
    return this.from + Math.ceil((bucket * (this.to - this.from)) / this.count);
  }
}

/** With a search, only its matches are counted. Each effect is counted once; after that, the cost follows the buckets. */
export function timelineOf(history: History, buckets: Buckets, search?: Search): Timeline {
  const { from, to, count } = buckets;
  const answer = { from, to, buckets: count, lanes: lanesOf(history, buckets, search), ...markersOf(history, buckets) };
  return search && !search.done ? { ...answer, partial: true } : answer;
}

const laneTotals = new WeakMap<History | Search, RunningTotals>();

function lanesOf(history: History, buckets: Buckets, search: Search | undefined): Timeline['lanes'] {
  const { stepIndex } = history;
  const { effectEnds, positionEnds, laneIds } = stepIndex;
  const laneAt = (index: number): number => stepIndex.kindAt(search ? search.positions.at(index) : index).lane;
  const totals = getOrAdd(laneTotals, search ?? history, () => new RunningTotals(laneAt));
  const countBefore = (id: number, counts: Uint32Array): void => {
    const earlier = effectEnds.countUpTo(id) - 1;
    const position = Math.min(positionEnds.at(earlier) + id - effectEnds.at(earlier), history.positionCount);
    totals.countBefore(search ? search.positions.countUpTo(position - 1) : position, counts);
  };
  const lanes: Timeline['lanes'] = history.domains.map((domain) => ({ domain, effects: [], reactions: [] }));
  const ids = lanes.map(({ domain }) => laneIds.get(domain)!);
  let [before, after] = [new Uint32Array(2 * laneIds.size + 2), new Uint32Array(2 * laneIds.size + 2)];
  countBefore(buckets.from, before);
  for (let bucket = 0; bucket < buckets.count; bucket++) {
    countBefore(buckets.start(bucket + 1), after);
    for (let i = 0; i < lanes.length; i++) {
      const id = ids[i]!;
      const reactions = after[id + 1]! - before[id + 1]!;
      lanes[i]!.reactions.push(reactions);
      lanes[i]!.effects.push(reactions + after[id]! - before[id]!);
    }
    [before, after] = [after, before];
  }
  return lanes;
}

function markersOf(history: History, buckets: Buckets) {
  const { effectEnds, turns, turnStarts, stepsWith } = history.stepIndex;
  // How many steps start before each bucket's edge. Those after the very last effect go in the last bucket.
  const stepsBefore = (id: number): number => Math.min(effectEnds.countUpTo(id - 1), history.stepCount);
  const edges = [stepsBefore(buckets.from)];
  for (let bucket = 1; bucket <= Math.max(1, buckets.count); bucket++) {
    const limit = bucket < buckets.count ? buckets.start(bucket) : buckets.to;
    edges.push(limit >= history.effectCount ? history.stepCount : stepsBefore(limit));
  }
  const firsts = (steps: Column, andLasts = false): Marker[] => {
    const found = [];
    for (let i = 1; i < edges.length; i++) {
      const next = steps.countUpTo(edges[i - 1]!);
      if (next === steps.length) break;
      const step = steps.at(next);
      if (step > edges[i]!) continue;
      found.push({ at: history.firstEffect(step), step });
      const last = andLasts ? steps.at(steps.countUpTo(edges[i]!) - 1) : step;
      if (history.firstEffect(last) > history.firstEffect(step))
        found.push({ at: history.firstEffect(last), step: last });
    }
    return found;
  };
  return {
    ...(edges[0]! > 0 && { turnBefore: turns.at(edges[0]!) }),
    // Several turns can start with no effect between them, as in a run of undos. The effect is in the last of those.
    turns: firsts(turnStarts, true).map(({ at, step }) => ({
      at,
      turn: turns.at(at < history.effectCount ? effectEnds.countUpTo(at) : step),
      ended: turns.at(step - 1),
      step,
    })),
    failures: firsts(stepsWith.get(FAILED)!),
    edits: firsts(stepsWith.get(EDIT)!),
    restores: firsts(stepsWith.get(RESTORE)!),
    gaps: firsts(stepsWith.get(GAP)!),
    rejections: firsts(stepsWith.get(REJECTED)!),
  };
}
