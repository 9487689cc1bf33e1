import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Crew } from '../../check/check.ts';
import type { Declared } from '../../check/declared.ts';
import type { Explored, LaneJob } from '../../check/lane.ts';
import type { Script } from '../../sandbox/lab.ts';
import type { StepError } from '../../trace/step.ts';
import type { Bundle } from '../bundle.ts';
import { isFatal } from '../perform.ts';
import { Pool, type PoolOptions } from '../pool.ts';
import { UserError } from '../../values/user-error.ts';
import type { Worker } from '../worker.ts';
import type { CheckCalls, CheckEvents } from './worker.ts';

export interface CrewOptions extends PoolOptions {
  signal?: AbortSignal | undefined;
}

interface HostCrew extends Crew {
  /** What these games reach. They are numbered below zero, apart from the random ones. */
  follow(scripts: Script[]): Promise<Explored>;
}

/** Lends `work` the processes of one game, and leaves none behind. They start while the game is being bundled. */
export async function withCrew<T>(
  bundling: Bundle | Promise<Bundle>,
  options: CrewOptions,
  work: (crew: HostCrew) => Promise<T>,
): Promise<T> {
  const { signal } = options;
  const listeners = new Map<number, (games: number) => void>();
  const events: CheckEvents = { played: (lane, games) => listeners.get(lane)?.(games) };
  let declared!: Declared;
  let journals: string | undefined;
  let autopsies = 0;
  const journalAt = (name: string): string => join((journals ??= mkdtempSync(join(tmpdir(), 'vera-check-'))), name);

  const pool = new Pool<CheckCalls>('check-process', events, options);
  const stop = (): void => void pool.close();

  function withGame<R>(job: (worker: Worker<CheckCalls>) => Promise<R>): Promise<R> {
    return pool.use(async (worker, fresh) => {
      try {
        if (fresh) declared = await worker.call.load(await bundling);
      } catch (error) {
        worker.stop();
        throw error;
      }
      return job(worker);
    });
  }

  /** After one death every lane keeps a journal, and a lane that dies is played again around the fatal call. */
  async function explore(job: LaneJob, played: (games: number) => void): Promise<Explored> {
    listeners.set(job.index, played);
    const explored = await withGame(async (worker) => {
      const journal = journals && journalAt(`lane-${job.index}`);
      try {
        return await worker.call.explore(job, journal);
      } catch (error) {
        if (!isFatal(worker.death)) throw error;
        journalAt('');
        const call = journal === undefined ? undefined : Number(readFileSync(journal, 'utf8').split('\n', 1)[0]);
        if (call === 0 || job.fatal?.includes(call!)) throw error;
        return call === undefined ? [] : [call];
      }
    });
    return Array.isArray(explored)
      ? explore({ ...job, fatal: [...(job.fatal ?? []), ...explored] }, () => {})
      : explored;
  }

  const judge: Crew['judge'] = (fault, trialOptions) =>
    withGame((worker) =>
      worker.call.trial(fault, trialOptions).catch((error: unknown) => {
        if (!isFatal(worker.death) || !(error instanceof UserError)) throw error;
        return { died: { chain: [], ...error.problem } };
      }),
    );

  const autopsy: Crew['autopsy'] = (fault) =>
    withGame(async (worker) => {
      const journal = journalAt(`autopsy-${autopsies++}`);
      await worker.call.trail(fault, journal).catch((error: unknown) => {
        if (!isFatal(worker.death)) throw error;
      });
      return JSON.parse(readFileSync(journal, 'utf8').split('\n', 1)[0]!) as StepError;
    });

  const follow: HostCrew['follow'] = (scripts) => withGame(({ call }) => call.follow(scripts, -scripts.length));

  signal?.addEventListener('abort', stop);
  if (signal?.aborted) stop();
  try {
    await Promise.all(Array.from({ length: pool.size }, () => withGame(async () => {})));
    return await work({ declared, explore, judge, autopsy, follow });
  } finally {
    signal?.removeEventListener('abort', stop);
    await pool.close();
    if (journals) rmSync(journals, { recursive: true, force: true });
  }
}
