import type { Worker } from '../worker.ts';

/** Up to `size` processes, each started when first needed and again after it has died. */
export class Leases<Remote extends object> {
  private readonly start: () => Promise<Worker<Remote>>;
  private readonly idle: (Worker<Remote> | undefined)[];
  private readonly waiting: ((worker: Worker<Remote> | undefined) => void)[] = [];

  constructor(size: number, start: () => Promise<Worker<Remote>>) {
    this.start = start;
    this.idle = Array.from({ length: size });
  }

  async use<T>(job: (worker: Worker<Remote>) => Promise<T>): Promise<T> {
    let worker =
      this.idle.length > 0
        ? this.idle.pop()
        : await new Promise<Worker<Remote> | undefined>((resolve) => this.waiting.push(resolve));
    try {
      if (!worker || worker.death) worker = await this.start();
      return await job(worker);
    } finally {
      const next = this.waiting.shift();
      if (next) next(worker);
      else this.idle.push(worker);
    }
  }
}
