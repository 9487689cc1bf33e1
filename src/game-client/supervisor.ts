import { fail } from '../values/user-error.ts';
import { isFatal, SUSPENDED, type Bundle, type Death, type GameProcess } from './protocol.ts';

/** Keeps a process running for jobs that come one at a time. Every tool survives a dead process through this. */
export class Supervisor {
  private readonly start: () => GameProcess;
  private process: GameProcess;
  private loaded: Bundle | undefined;
  private closed = false;

  /** The first process starts at once, so that it is ready by the time its game has been bundled. */
  constructor(start: () => GameProcess) {
    this.start = start;
    this.process = start();
  }

  /**
   * Gives `job` a live process with the game loaded. If a process that has done earlier work dies under the job, that
   * work may be to blame, by leaving a timer or a full heap, so the job runs once more on a new process.
   */
  async run<T>(bundling: Bundle | Promise<Bundle>, job: (process: GameProcess) => Promise<T>): Promise<T> {
    const bundle = await bundling;
    if (this.closed) fail('CANCELLED', 'The game has been closed or reloaded.');
    if (this.process.death) [this.process, this.loaded] = [this.start(), undefined];
    const { process, loaded } = this;
    try {
      if (loaded !== bundle) await process.call.load(bundle);
      this.loaded = bundle;
      return await job(process);
    } catch (error) {
      if (process.death?.code === SUSPENDED || (loaded && isFatal(process.death))) return this.run(bundle, job);
      throw error;
    }
  }

  /** Cancels the running job. The next one gets a new process. */
  readonly interrupt = (): void => void this.process.stop();

  /** Cancels the running job and all later ones. */
  close(): Promise<void> {
    this.closed = true;
    return this.process.stop();
  }
}

/** The answer to a call, or else how the process died of it. For a job that can narrow down a death, or record it. */
export function orDeath<T>(process: GameProcess, answer: Promise<T>): Promise<T | { died: Death }> {
  return answer.catch((error: unknown) => (isFatal(process.death) ? { died: process.death! } : Promise.reject(error)));
}
