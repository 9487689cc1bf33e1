import { setImmediate } from 'node:timers/promises';
import type { Pool } from '../pool.ts';
import { problemOf, type Problem } from '../problem.ts';
import type { Worker } from '../worker.ts';

interface Jobs<Remote extends object, Job> {
  /** Each is asked for while the one before it runs. */
  jobs: Iterator<Job, void>;
  /** About how many there will be. */
  count: number;
  /** Does one job. Results come in the order in which jobs finish. */
  perform(call: Worker<Remote>['call'], job: Job): Promise<void>;
  /** The job's process died under it, or `perform` threw. */
  failed(job: Job, problem: Problem): void;
  /** Once it aborts, the pool is closed, running jobs are dropped and no others start. */
  signal?: AbortSignal | undefined;
}

// About what it costs to start a process and load a game in it.
const WORTH_A_PROCESS_MS = 500;
const MANY_JOBS = 200;

/** Starts on one of the pool's processes, and takes on more while that would pay. */
export async function runJobs<Remote extends object, Job>(
  pool: Pool<Remote>,
  { jobs, count, perform, failed, signal }: Jobs<Remote, Job>,
): Promise<void> {
  const lanes: Promise<void>[] = [];
  let [begun, done, since] = [0, 0, performance.now()];
  let ahead: IteratorResult<Job, void> | undefined;
  const peek = (): IteratorResult<Job, void> => (ahead ??= jobs.next());

  async function attempt(job: Job): Promise<void> {
    let doubtful = false;
    try {
      await pool.use((worker, fresh) => perform(worker.call, job).finally(() => (doubtful = !fresh && !!worker.death)));
    } catch (thrown) {
      if (signal?.aborted) return;
      // What an earlier job left behind, such as a timer or a full heap, may be to blame: try again on a new process.
      if (doubtful) return attempt(job);
      failed(job, problemOf(thrown));
    }
  }

  async function lane(): Promise<void> {
    for (let next = peek(); !next.done && !signal?.aborted; next = peek()) {
      ahead = undefined;
      begun++;
      await Promise.all([attempt(next.value), setImmediate().then(peek)]);
      if (done++ === 0) since = performance.now();
    }
  }

  function grow(): void {
    // The first job's time is mostly that of starting up, so it counts only once it is very long.
    const elapsed = performance.now() - since;
    const left = done > 0 ? (elapsed / done) * (count - begun) : elapsed / 4;
    const worthIt = count - begun > MANY_JOBS || left > WORTH_A_PROCESS_MS;
    if (worthIt && lanes.length < pool.size) lanes.push(lane());
  }

  const stop = (): void => void pool.close();
  signal?.addEventListener('abort', stop);
  const timer = setInterval(grow, 100);
  try {
    lanes.push(lane());
    grow();
    for (const running of lanes) await running;
  } finally {
    clearInterval(timer);
    signal?.removeEventListener('abort', stop);
  }
}
