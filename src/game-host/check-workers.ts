import type { CheckWorkers } from '../check/check.ts';
import type { Explored, LaneJob } from '../check/lane.ts';
import type { CheckOptions } from '../check/plan.ts';
import type { Bundle, GameCalls } from '../game-client/protocol.ts';
import { orDeath } from '../game-client/supervisor.ts';
import type { StepError } from '../trace/step.ts';
import { UserError } from '../values/user-error.ts';
import { Pool, type PoolOptions } from './pool.ts';

/** Lends `work` the processes of one game, and leaves none behind. They start while the game is being bundled. */
export async function withCheckWorkers<T>(
  bundling: Promise<Required<Bundle>>,
  options: PoolOptions & Pick<CheckOptions, 'origin'>,
  work: (workers: CheckWorkers & Pick<GameCalls, 'follow'>) => Promise<T>,
): Promise<T> {
  const { limits, workers, signal, origin } = options;
  const listeners = new Map<number, (games: number) => void>();
  // Nothing listens to the game's output, as thousands of games' worth would bury the report.
  const pool = new Pool({ limits, workers, signal, explored: (index, games) => listeners.get(index)?.(games) });
  let hasDied = false;

  /** After one death every job counts its calls of game code. A job that dies is played again around the fatal call. */
  async function explore(job: LaneJob, played: (games: number) => void): Promise<Explored> {
    listeners.set(job.index, played);
    const result = await pool.run(bundling, async (process) => {
      const counting = hasDied;
      const answer = await orDeath(process, process.call.explore(job, counting));
      if (!('died' in answer)) return answer;
      hasDied = true;
      if (!counting) return { fatal: [] };
      const call = process.lastNote as number | undefined;
      if (!call || job.fatal?.includes(call)) throw new UserError(answer.died);
      return { fatal: [...(job.fatal ?? []), call] };
    });
    return 'fatal' in result ? explore({ ...job, ...result }, () => {}) : result;
  }

  try {
    const loading = Array.from({ length: pool.size }, () => pool.run(bundling, ({ call }) => call.declared()));
    const declared = (await Promise.all(loading))[0]!;
    // A save that the game refuses is a mistake in what was asked, and not a fault to report.
    if (origin && 'save' in origin) await pool.run(bundling, ({ call }) => call.start('play', origin));
    return await work({
      declared,
      codeMap: (await bundling).codeMap,
      explore,
      follow: (scripts) => pool.run(bundling, ({ call }) => call.follow(scripts)),
      reproduce: (fault, trial) =>
        pool.run(bundling, async (process) => {
          const answer = await orDeath(process, process.call.reproduce(fault, trial));
          return 'died' in answer ? { died: { chain: [], ...answer.died } } : answer;
        }),
      findCrashSite: (fault) =>
        pool.run(bundling, async (process) => {
          const answer = await orDeath(process, process.call.findCrashSite(fault));
          return 'died' in answer ? (process.lastNote as StepError) : answer;
        }),
    });
  } finally {
    await pool.close();
  }
}
