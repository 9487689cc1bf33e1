import type { Timeline } from './answers.ts';
import { EDIT, FAILED, GAP, NO_EFFECT, REJECTED } from './catalog.ts';
import type { History } from './history.ts';
import type { Search } from './search.ts';

const MOST_BUCKETS = 16_384;

/** Effect ids in `from ≤ id < to`, cut into at most `most` equal parts: an id is in `⌊(id - from) · count / (to - from)⌋`. */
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

/** The answer's size follows `most`, not the range. With a search, only its matches are counted. */
export function timeline(history: History, from: number, to: number, most: number, search?: Search): Timeline {
  const buckets = new Buckets(from, to, most);
  const { count } = buckets;
  const { sorts, sortIds } = history.catalog;
  const zeros = (): number[] => new Array<number>(count).fill(0);
  const lanes = new Map(history.domains.map((domain) => [domain, { domain, effects: zeros(), reactions: zeros() }]));
  const tickOf = (id: number): number =>
    id < history.effectCount ? history.tickOf(history.cursorOf(id)) : history.tickCount;

  const tally = new Uint32Array(sorts.length);
  const ids = sortIds.data;
  for (let bucket = 0, start = tickOf(buckets.from); bucket < count; bucket++) {
    const end = tickOf(buckets.start(bucket + 1));
    if (search) {
      const { ticks } = search;
      const last = ticks.countUpTo(end - 1);
      for (let i = ticks.countUpTo(start - 1); i < last; i++) tally[ids[ticks.data[i]!]!]!++;
    } else for (let tick = start; tick < end; tick++) tally[ids[tick]!]!++;
    for (let id = NO_EFFECT + 1; id < tally.length; id++) {
      if (tally[id] === 0) continue;
      const { domain, source } = sorts[id]!;
      const lane = lanes.get(domain)!;
      lane.effects[bucket]! += tally[id]!;
      if (source?.kind === 'reaction') lane.reactions[bucket]! += tally[id]!;
      tally[id] = 0;
    }
    start = end;
  }
  const answer: Timeline = {
    from: buckets.from,
    to: buckets.to,
    buckets: count,
    lanes: [...lanes.values()],
    ...marks(history, buckets),
  };
  if (search && !search.done) answer.partial = true;
  return answer;
}

type Marks = Pick<Timeline, 'turns' | 'failures' | 'edits' | 'gaps' | 'rejections'>;

function marks(history: History, buckets: Buckets): Marks {
  const { effectEnds, turns, statuses } = history.catalog;
  const found: Marks = { turns: [], failures: [], edits: [], gaps: [], rejections: [] };
  const lists = [
    [FAILED, found.failures],
    [EDIT, found.edits],
    [GAP, found.gaps],
    [REJECTED, found.rejections],
  ] as const;
  const firstStepFrom = (id: number): number => Math.min(effectEnds.countUpTo(id - 1), history.stepCount) + 1;

  let step = firstStepFrom(buckets.from);
  for (let bucket = 0; bucket < Math.max(1, buckets.count); bucket++) {
    // Steps that come after the very last effect go in the last bucket.
    const limit = bucket < buckets.count ? buckets.start(bucket + 1) : buckets.to;
    const end = limit >= history.effectCount ? history.stepCount + 1 : firstStepFrom(limit);
    let turned = false;
    for (let seen = 0; step < end; step++) {
      if (!turned && (step === 1 || turns.data[step] !== turns.data[step - 1])) {
        found.turns.push({ at: history.firstEffect(step), turn: turns.at(step), step });
        turned = true;
      }
      const fresh = statuses.data[step]! & ~seen;
      if (fresh === 0) continue;
      seen |= fresh;
      for (const [status, list] of lists) if (fresh & status) list.push({ at: history.firstEffect(step), step });
    }
  }
  return found;
}
