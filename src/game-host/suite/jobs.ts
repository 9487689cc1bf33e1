import { performance } from 'node:perf_hooks';
import { setImmediate } from 'node:timers/promises';
import type { Pool } from '../pool.ts';
import { problemOf, type Problem } from '../../values/user-error.ts';
import type { Worker } from '../worker.ts';

interface Jobs<Remote extends object, Job> {
  /** Each is asked for while those before it run. */
  jobs: Iterator<Job, void>;
  /** About how many there will be. */
  count: number;
  /** Does one job. A process may be given several at once, and must take them in turn. */
  perform(call: Worker<Remote>['call'], job: Job): Promise<void>;
  /** The job's process died under it, or `perform` threw. */
  failed(job: Job, problem: Problem): void;
  /** Once it aborts, the pool is closed, running jobs are dropped and no others start. */
  signal?: AbortSignal | undefined;
}

// About what it costs to start a process and load a game in it.
const WORTH_A_PROCESS_MS = 500;
// Reading the jobs takes a core too. Once it takes this share of one, more processes would only wait for it.
const BUSY_READING = 0.45;
const LEAST_WATCHED_MS = 200;
// Quick jobs go in batches, or each process would spend much of its time waiting to be woken.
const BATCH_MS = 60;
const LARGEST_BATCH = 16;

/** Starts on one of the pool's processes, and takes on more while that would pay. */
export async function runJobs<Remote extends object, Job>(
  pool: Pool<Remote>,
  { jobs, count, perform, failed, signal }: Jobs<Remote, Job>,
): Promise<void> {
  const lanes: Promise<void>[] = [];
  const ahead: Job[] = [];
  let [begun, done, since] = [0, 0, performance.eventLoopUtilization()];

  function readAhead(wanted: number): void {
    for (let next; ahead.length < wanted && !(next = jobs.next()).done;) ahead.push(next.value);
  }

  async function attempt(batch: Job[]): Promise<void> {
    const doubtful: Job[] = [];
    const blame = (job: Job, thrown: unknown): unknown => signal?.aborted || failed(job, problemOf(thrown));
    const performAll = (worker: Worker<Remote>, fresh: boolean): Promise<unknown>[] =>
      batch.map((job) =>
        perform(worker.call, job).catch((thrown: unknown) =>
          // Another job may have killed it, if only by leaving a timer or a full heap: try again on a new process.
          worker.death && !(fresh && batch.length === 1) ? doubtful.push(job) : blame(job, thrown),
        ),
      );
    await pool
      .use((worker, fresh) => Promise.all(performAll(worker, fresh)))
      .catch((thrown: unknown) => batch.forEach((job) => blame(job, thrown)));
    for (const job of doubtful) if (!signal?.aborted) await attempt([job]);
  }

  async function lane(): Promise<void> {
    for (let size = 1; !signal?.aborted;) {
      readAhead(size);
      const batch = ahead.splice(0, size);
      if (batch.length === 0) return;
      begun += batch.length;
      const began = performance.now();
      await Promise.all([attempt(batch), setImmediate().then(() => readAhead(size * lanes.length))]);
      size = Math.min(Math.ceil((BATCH_MS * size) / (performance.now() - began + 1)), 2 * size, LARGEST_BATCH);
      if (done === 0) since = performance.eventLoopUtilization();
      done += batch.length;
    }
  }

  function grow(): void {
    const { idle, active, utilization } = performance.eventLoopUtilization(since);
    const elapsed = idle + active;
    if (elapsed < LEAST_WATCHED_MS || utilization > BUSY_READING) return;
    // The first job's time is mostly that of starting up, so it counts only once it is very long.
    const left = done > 0 ? (elapsed / done) * (count - begun) : elapsed / 4;
    if (left > WORTH_A_PROCESS_MS && lanes.length < pool.size) lanes.push(lane());
  }

  const stop = (): void => void pool.close();
  signal?.addEventListener('abort', stop);
  const timer = setInterval(grow, 100);
  try {
    lanes.push(lane());
    for (const running of lanes) await running;
  } finally {
    clearInterval(timer);
    signal?.removeEventListener('abort', stop);
  }
}
