import { availableParallelism } from 'node:os';
import { fail } from '../values/user-error.ts';
import { startWorker, type Worker, type WorkerOptions } from './worker.ts';

export interface PoolOptions extends WorkerOptions {
  /** How many processes to use at most. By default, one for each core. */
  workers?: number | undefined;
}

/** A place for a process. It is empty until it is first needed. */
type Slot<Remote extends object> = Worker<Remote> | undefined;

const MOST_WORKERS = 8;

/** Lends out child processes, each to one job at a time. One that has died is replaced when it is next needed. */
export class Pool<Remote extends object> {
  readonly size: number;
  private readonly start: () => Worker<Remote>;
  /** Each process that was started, and whether it has had a job. */
  private readonly used = new Map<Worker<Remote>, boolean>();
  private readonly idle: Slot<Remote>[];
  private readonly waiting: ((slot: Slot<Remote>) => void)[] = [];
  private closed = false;

  /** The first process starts at once, to be ready when the jobs are. `name` and `local` are as in `startWorker`. */
  constructor(name: string, local: object, options: PoolOptions) {
    this.size = options.workers ?? Math.min(MOST_WORKERS, availableParallelism());
    this.start = () => {
      if (this.closed) fail('CANCELLED', 'Cancelled.');
      const worker = startWorker<Remote>(name, local, options);
      this.used.set(worker, false);
      return worker;
    };
    this.idle = [...Array.from<undefined>({ length: this.size - 1 }), this.start()];
  }

  /** Waits for a free process. `fresh` tells the job that it is that process's first. */
  async use<T>(job: (worker: Worker<Remote>, fresh: boolean) => Promise<T>): Promise<T> {
    const freed = (): Promise<Slot<Remote>> => new Promise((resolve) => this.waiting.push(resolve));
    let worker = this.idle.length > 0 ? this.idle.pop() : await freed();
    try {
      if (!worker || worker.death) worker = this.start();
      const fresh = !this.used.get(worker);
      this.used.set(worker, true);
      return await job(worker, fresh);
    } finally {
      const next = this.waiting.shift();
      if (next) next(worker);
      else this.idle.push(worker);
    }
  }

  /** Ends every process at once, and resolves when they are gone. Running and later jobs are cancelled. */
  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.used.keys()].map((worker) => worker.finish()));
  }
}
