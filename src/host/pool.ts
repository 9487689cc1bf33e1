import { availableParallelism } from 'node:os';
import { problemOf, type Problem } from './problem.ts';
import { startWorker, type Worker, type WorkerOptions } from './worker.ts';

export interface Work<Remote extends object, Job> {
  jobs: readonly Job[];
  /** Does one job. Results come in the order in which jobs finish. */
  perform(call: Worker<Remote>['call'], job: Job): Promise<void>;
  /** The job's process died under it, or `perform` threw. */
  failed(job: Job, problem: Problem): void;
  /** Once it aborts, running jobs are dropped and no others start. */
  signal?: AbortSignal | undefined;
}

// About what it costs to start a process and load a game in it.
const WORTH_A_PROCESS_MS = 500;
const MANY_JOBS = 200;
const MOST_PROCESSES = 8;

/** Runs jobs in child processes, one job at a time in each. It starts with one, and adds more while that would pay. */
export class Pool<Remote extends object> {
  private readonly start: () => Worker<Remote>;
  private readonly workers = new Set<Worker<Remote>>();
  private spare: Worker<Remote> | undefined;

  /** The first process starts at once, to be ready when the jobs are. `name` and `local` are as in `startWorker`. */
  constructor(name: string, local: object, options: WorkerOptions) {
    this.start = () => {
      const worker = startWorker<Remote>(name, local, options);
      this.workers.add(worker);
      return worker;
    };
    this.spare = this.start();
  }

  async run<Job>({ jobs, perform, failed, signal }: Work<Remote, Job>): Promise<void> {
    const most = Math.min(availableParallelism(), MOST_PROCESSES, jobs.length);
    const lanes: Promise<void>[] = [];
    let [next, done, since] = [0, 0, performance.now()];

    const lane = async (): Promise<void> => {
      let worker = this.spare ?? this.start();
      this.spare = undefined;
      for (let used = false; next < jobs.length && !signal?.aborted; used = !worker.death) {
        const job = jobs[next++]!;
        const attempt = (): Promise<Problem | undefined> => {
          if (worker.death) worker = this.start();
          return perform(worker.call, job).then(() => undefined, problemOf);
        };
        let problem = await attempt();
        // What an earlier job left behind, such as a timer or a full heap, may be to blame: try again on a new process.
        if (problem && worker.death && used && !signal?.aborted) problem = await attempt();
        if (problem && !signal?.aborted) failed(job, problem);
        if (done++ === 0) since = performance.now();
      }
    };
    const grow = (): void => {
      // The first job's time is mostly that of starting up, so it counts only once it is very long.
      const elapsed = performance.now() - since;
      const left = done > 0 ? (elapsed / done) * (jobs.length - next) : elapsed / 4;
      const worthIt = jobs.length - next > MANY_JOBS || (next < jobs.length && left > WORTH_A_PROCESS_MS);
      if (worthIt && lanes.length < most && !signal?.aborted) lanes.push(lane());
    };

    const stop = (): void => void this.close();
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

  close(): void {
    for (const worker of this.workers) worker.stop();
  }
}
