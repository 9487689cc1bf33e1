import type { CheckStart } from './fault.ts';
import type { LaneJob } from './lane.ts';

export interface CheckOptions {
  seed: string;
  origin?: CheckStart | undefined;
  /** With neither `runs` nor `steps`, a check plays on for a while if any part is still unreached. */
  runs?: number | undefined;
  steps?: number | undefined;
  /** `index` counts from 1. */
  shard?: { index: number; count: number } | undefined;
}

const DEFAULT_RUNS = 48;
const DEFAULT_STEPS = 200;
/** A game's steps are held in memory until it ends. */
export const MOST_STEPS = 100_000;

// Fixed, and not the number of cores, so that every machine plays the same games.
const LANES = 8;
const LONGEST_LANE = 500;
const DEEPER = { lanes: 8, runs: 4, steps: 1000 };

export interface Plan {
  /** Always played. */
  own: LaneJob[];
  /** Played a wave at a time, and only while some part is still unreached. */
  further: LaneJob[][];
  /** Whether a lane's faults are this shard's to report. */
  owns(job: LaneJob): boolean;
}

/** A shard that leaves a part unreached plays the other shards' games too, so that its "never" is theirs as well. */
export function planOf(options: CheckOptions): Plan {
  const { seed, origin, runs = DEFAULT_RUNS, steps = DEFAULT_STEPS, shard = { index: 1, count: 1 } } = options;
  const fill = options.runs === undefined;
  const count = Math.min(runs, Math.max(LANES, Math.ceil(runs / LONGEST_LANE)));
  const firstOf = (index: number): number => Math.floor((index * runs) / count);
  const lanes = Array.from({ length: count }, (_, index): LaneJob => {
    return { seed, origin, index, first: firstOf(index), runs: firstOf(index + 1) - firstOf(index), steps, fill };
  });
  const deeper = Array.from(
    { length: (options.runs ?? options.steps) === undefined ? DEEPER.lanes : 0 },
    (_, i): LaneJob => {
      return {
        seed,
        origin,
        index: count + i,
        first: runs + i * DEEPER.runs,
        runs: DEEPER.runs,
        steps: DEEPER.steps,
        fill,
      };
    },
  );
  const owns = ({ index }: LaneJob): boolean => index % shard.count === shard.index - 1;
  const pairs = (jobs: LaneJob[]): LaneJob[][] => jobs.flatMap((_, i) => (i % 2 === 0 ? [jobs.slice(i, i + 2)] : []));
  return { own: lanes.filter(owns), further: [...pairs(lanes.filter((job) => !owns(job))), ...pairs(deeper)], owns };
}
