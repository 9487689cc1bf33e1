import { createRng } from '../core/rng.ts';
import type { Sandbox, Script } from '../sandbox/sandbox.ts';
import type { Hooks } from '../stepping/hooks.ts';
import { BlockCounter } from './block-counter.ts';
import { DeterminismSampler } from './determinism-sampler.ts';
import type { Fault } from './fault.ts';
import type { OutcomeCount } from './outcomes.ts';
import { Player } from './player.ts';
import { playRandomGames, type GamesPlan } from './random-games.ts';
import { searchForFaults } from './search/for-faults.ts';
import type { SearchPlan } from './search/search.ts';
import { Stalls, type KnownStalls } from './stalls.ts';
import type { Wiring } from './wiring.ts';

/** What any job that plays a game is given. Its `seed` and `index` decide all its choices. */
export interface Job extends KnownStalls {
  seed: string;
  index: number;
}

/** Play for one process: either some random games or one search. */
export type Batch = Job & (GamesPlan | SearchPlan);

export interface BatchResult {
  /** How many random games were played. */
  runs: number;
  wiring: Wiring;
  /** The shortest case of each cause. */
  faults: Fault[];
  /** The games that the wiring's examples are from. */
  games: Map<number, Script>;
  /** How often each site of the code ran. */
  counts: number[];
  outcomes: OutcomeCount[];
  /** If a search ran out of time: the share of its budget that it had spent. */
  stoppedAt?: number | undefined;
}

export interface JobEvents {
  /** Game code is about to be called, for this time in the job. */
  calling?: ((count: number) => void) | undefined;
  /** Awaiting it lets the process send its message. `causes` are those of the faults that have been seen so far. */
  progress(fraction: number, causes?: string[]): Promise<void>;
  /** The processor time that the process has used. */
  seconds(): number;
}

export async function playBatch(sandbox: Sandbox, hooks: Hooks, batch: Batch, events: JobEvents): Promise<BatchResult> {
  const { asked } = sandbox.environment;
  const player = await playerFor(sandbox, hooks, batch, events);
  const sampler = new DeterminismSampler(player, asked);
  const progress = (fraction: number): Promise<void> => events.progress(fraction, [...player.faults.keys()]);
  const runs = 'runs' in batch ? await playRandomGames(player, sampler, batch, progress) : 0;
  const stoppedAt =
    'work' in batch ? await searchForFaults(player, sampler, batch, { ...events, progress }) : undefined;
  const { tally, faults, examples, blocks, outcomes } = player;
  blocks.collect();
  const counts = [...blocks.totals];
  return {
    runs,
    wiring: tally.wiring(),
    faults: [...faults.values()],
    games: examples,
    counts,
    outcomes: outcomes.list(),
    stoppedAt,
  };
}

export async function playerFor(sandbox: Sandbox, hooks: Hooks, job: Job, { calling }: JobEvents): Promise<Player> {
  const rng = createRng(BigInt.asUintN(64, BigInt(job.seed) + BigInt(job.index + 1) * 0x9e3779b97f4a7c15n));
  const [blocks, stalls] = [new BlockCounter(hooks), new Stalls(hooks, job, calling)];
  return new Player({
    sandbox,
    instance: await sandbox.fresh(),
    rng,
    blocks,
    stalls,
    firstExample: job.index * 2 ** 32,
  });
}
