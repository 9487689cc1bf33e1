import type { Batch } from './batch.ts';
import type { CheckStart } from './fault.ts';
import { searchBudget } from './work.ts';

export interface CheckOptions {
  seed: string;
  origin?: CheckStart | undefined;
  /** With neither `runs` nor `steps`, a check plays longer games too if any part is still unreached. */
  runs?: number | undefined;
  steps?: number | undefined;
  /** How much to search, as a multiple of the usual amount. By default, a check of fewer games than usual searches less. */
  search?: number | undefined;
  /** `index` counts from 1. */
  shard?: { index: number; count: number } | undefined;
}

const DEFAULT_RUNS = 48;
const DEFAULT_STEPS = 200;
/** The longest play, unless `steps` is given. */
export const LONGEST_PLAY = 1000;
/** A game's steps are held in memory until it ends. */
export const MOST_STEPS = 100_000;

// These are fixed, and not the number of cores, so that every machine plays the same games.
const GAME_BATCHES = 8;
const SEARCHES = 2;
const MOST_RUNS_IN_BATCH = 500;
/** A search keeps all that it has found in memory, so one that is asked for more than this is split. */
const LARGEST_SEARCH = 4;
/** A check of fewer commands than this is a quick look, and has no search. */
const LEAST_FOR_SEARCH = 1000;
const LONG_GAMES = { batches: 8, runs: 4 };

/** Batches are played in waves, and each wave is told what hung in those before it. */
export interface Plan {
  /** Always played. */
  own: Batch[][];
  /** Played only while some part is still unreached. */
  further: Batch[][];
  /** Whether a batch's faults are this shard's to report. */
  owns(batch: Batch): boolean;
}

/** A shard that leaves a part unreached plays the other shards' batches too, so that its "never" is theirs as well. */
export function planOf(options: CheckOptions): Plan {
  const { seed, origin, runs = DEFAULT_RUNS, steps = DEFAULT_STEPS, shard = { index: 1, count: 1 } } = options;
  const fill = options.runs === undefined;
  let index = 0;
  const batches = <T>(length: number, make: (i: number) => T): (T & Pick<Batch, 'seed' | 'index' | 'origin'>)[] =>
    Array.from({ length }, (_, i) => ({ seed, origin, index: index++, ...make(i) }));

  const count = Math.min(runs, Math.max(GAME_BATCHES, Math.ceil(runs / MOST_RUNS_IN_BATCH)));
  const runsBefore = (i: number): number => Math.floor((i * runs) / count);
  const games = batches(count, (i) => ({ runs: runsBefore(i + 1) - runsBefore(i), steps, fill }));
  const usual = runs * steps < LEAST_FOR_SEARCH ? 0 : Math.min(1, (runs * steps) / (DEFAULT_RUNS * DEFAULT_STEPS));
  const { search = usual } = options;
  const parts = Math.ceil(search / LARGEST_SEARCH);
  const searches = batches(SEARCHES * parts, () => ({
    ...searchBudget(search / parts),
    steps: options.steps ?? LONGEST_PLAY,
  }));
  const isDefault = (options.runs ?? options.steps) === undefined;
  const long = batches(isDefault ? LONG_GAMES.batches : 0, () => ({
    runs: LONG_GAMES.runs,
    steps: LONGEST_PLAY,
    fill,
  }));

  const owns = (batch: Batch): boolean => batch.index % shard.count === shard.index - 1;
  const pairs = (list: Batch[]): Batch[][] => list.flatMap((_, i) => (i % 2 === 0 ? [list.slice(i, i + 2)] : []));
  const own = games.filter(owns);
  const others = [...games, ...searches].filter((batch) => !owns(batch));
  // Only the first wave waits out the time limit for a common hang. Searches are the longest batches, so they start next.
  return {
    own: [own.slice(0, 2), [...searches.filter(owns), ...own.slice(2)]],
    further: pairs([...others, ...long]),
    owns,
  };
}
