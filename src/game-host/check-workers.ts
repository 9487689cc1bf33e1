import type { Job } from '../check/batch.ts';
import type { CheckWorkers } from '../check/check.ts';
import type { FindJob, FindResult } from '../check/find/find.ts';
import type { CheckOptions } from '../check/plan.ts';
import type { Bundle, GameCalls } from '../game-client/protocol.ts';
import { orDeath } from '../game-client/supervisor.ts';
import type { StepError } from '../trace/step.ts';
import { UserError } from '../values/user-error.ts';
import { bundleGame } from './bundle.ts';
import { Pool, type PoolOptions } from './pool.ts';
import { steppingBundle } from './stepping-bundle.ts';

/** A game as it was loaded, with the text of its files by absolute path. */
export interface BundledGame {
  bundle: Bundle;
  sources: ReadonlyMap<string, string>;
}

type Progress = Parameters<CheckWorkers['playBatch']>[1];

interface Workers extends CheckWorkers, Pick<GameCalls, 'follow'> {
  findPlay(job: FindJob, progress: (fraction: number) => void): Promise<FindResult>;
}

const NOTHING_TO_PLAY = `The game has neither "moves" nor "schemas", so there is no way to tell what to send. Add either:
  moves: (ctx) => [{ type: 'EndTurn' }, …],      the commands worth offering now
  schemas: { Move: z.object({ dx: z.int() }) },  each command's payload, in any Standard Schema library`;

export async function bundleWithSources(module: string): Promise<BundledGame> {
  const sources = new Map<string, string>();
  return { bundle: await bundleGame(module, sources), sources };
}

/** Lends `work` the processes of one game, and leaves none behind. They start while the game is being bundled. */
export async function withCheckWorkers<T>(
  game: BundledGame | Promise<BundledGame>,
  options: PoolOptions & Pick<CheckOptions, 'origin'>,
  work: (workers: Workers) => Promise<T>,
): Promise<T> {
  const { limits, workers, signal, origin } = options;
  const plain = Promise.resolve(game);
  const hooked = plain.then(({ bundle, sources }) => steppingBundle(bundle.entry, sources));
  const listeners = new Map<number, Progress>();
  // Nothing listens to the game's output, as thousands of games' worth would bury the report.
  const pool = new Pool({ limits, workers, signal, progressed: (index, ...args) => listeners.get(index)?.(...args) });
  let hasDied = false;

  /** After one death every job counts its calls of game code. A job that dies is played again around the fatal call. */
  async function surviving<J extends Job, R extends object>(
    job: J,
    progress: Progress,
    play: (call: GameCalls, job: J, counting: boolean) => Promise<R>,
  ): Promise<R> {
    listeners.set(job.index, progress);
    const result = await pool.run(hooked, async (process) => {
      const counting = hasDied;
      const answer = await orDeath(process, play(process.call, job, counting));
      if (!('died' in answer)) return { answer };
      hasDied = true;
      if (!counting) return { fatal: [] };
      const call = process.lastNote as number | undefined;
      if (!call || job.fatal?.includes(call)) throw new UserError(answer.died);
      return { fatal: [...(job.fatal ?? []), call] };
    });
    return result.answer ?? surviving({ ...job, fatal: result.fatal }, progress, play);
  }

  try {
    const loading = Array.from({ length: pool.size }, () => pool.run(hooked, ({ call }) => call.declared()));
    const declared = (await Promise.all(loading))[0]!;
    if (!declared.hasMoves && declared.schemas.length === 0) throw new UserError(NOTHING_TO_PLAY);
    // A save that the game refuses is a mistake in what was asked, and not a fault to report.
    if (origin && 'save' in origin) await pool.run(hooked, ({ call }) => call.start('play', origin));
    return await work({
      declared,
      codeMap: (await hooked).codeMap,
      playBatch: (batch, progress) => surviving(batch, progress, (call, ...args) => call.playBatch(...args)),
      findPlay: (job, progress) => surviving(job, progress, (call, ...args) => call.findPlay(...args)),
      follow: (scripts) => pool.run(hooked, ({ call }) => call.follow(scripts)),
      reproduce: async (fault, how) =>
        pool.run(how.record ? (await plain).bundle : hooked, async (process) => {
          const answer = await orDeath(process, process.call.reproduce(fault, how));
          return 'died' in answer ? { died: { chain: [], ...answer.died } } : answer;
        }),
      findCrashSite: (fault) =>
        pool.run(hooked, async (process) => {
          const answer = await orDeath(process, process.call.findCrashSite(fault));
          return answer && 'died' in answer ? (process.lastNote as StepError) : answer;
        }),
    });
  } finally {
    await pool.close();
  }
}
