import { availableParallelism } from 'node:os';
import type { Bundle, GameProcess } from '../game-client/protocol.ts';
import { Supervisor } from '../game-client/supervisor.ts';
import { fail } from '../values/user-error.ts';
import { startProcess, type GameOptions } from './process.ts';

export interface PoolOptions extends GameOptions {
  /** How many processes to use at most. By default, one for each core. */
  workers?: number | undefined;
  /** Closes the pool. */
  signal?: AbortSignal | undefined;
}

const MOST_WORKERS = 8;

/** Lends out child processes, each to one job at a time. The first starts at once, and the others as they are needed. */
export class Pool {
  readonly size: number;
  private readonly options: PoolOptions;
  private readonly all: Supervisor[] = [];
  private readonly idle: Supervisor[];
  private readonly waiting: ((supervisor: Supervisor) => void)[] = [];
  private closed = false;

  constructor(options: PoolOptions) {
    this.options = options;
    this.size = options.workers ?? Math.min(MOST_WORKERS, availableParallelism());
    this.idle = [this.add()];
    options.signal?.addEventListener('abort', this.close);
  }

  /** As `Supervisor.run`, on the first process that is free. */
  async run<T>(bundling: Bundle | Promise<Bundle>, job: (process: GameProcess) => Promise<T>): Promise<T> {
    if (this.closed || this.options.signal?.aborted) fail('CANCELLED', 'Cancelled.');
    const free = this.idle.pop() ?? (this.all.length < this.size ? this.add() : undefined);
    const supervisor = free ?? (await new Promise<Supervisor>((resolve) => this.waiting.push(resolve)));
    try {
      return await supervisor.run(bundling, job);
    } finally {
      const next = this.waiting.shift();
      if (next) next(supervisor);
      else this.idle.push(supervisor);
    }
  }

  /** Ends every process at once, and resolves when they are gone. Running and later jobs are cancelled. */
  readonly close = async (): Promise<void> => {
    this.closed = true;
    this.options.signal?.removeEventListener('abort', this.close);
    await Promise.all(this.all.map((supervisor) => supervisor.close()));
  };

  private add(): Supervisor {
    const supervisor = new Supervisor(() => startProcess(this.options));
    this.all.push(supervisor);
    return supervisor;
  }
}
