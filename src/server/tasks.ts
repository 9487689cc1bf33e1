import type { Progress } from './api.ts';

/** What long work is given. */
export interface Task {
  readonly signal: AbortSignal;
  report(fraction: number): void;
}

const REPORT_MS = 100;

/** The long work in hand. Work that ends within a moment is never reported. */
export class Tasks {
  private readonly running = new Map<AbortController, Progress & { shown?: true }>();
  private readonly changed: () => void;

  constructor(changed: () => void) {
    this.changed = changed;
  }

  /** `changed` is called as the work goes on, and once more when it has ended. It is cancelled along with `owner`. */
  async run<T>(
    label: string,
    work: (task: Task) => Promise<T>,
    owner: AbortSignal,
    controller = new AbortController(),
  ): Promise<T> {
    const abort = (): void => controller.abort();
    owner.addEventListener('abort', abort);
    const progress: Progress & { shown?: true } = { label };
    const timer = setInterval(() => {
      progress.shown = true;
      this.changed();
    }, REPORT_MS);
    this.running.set(controller, progress);
    try {
      return await work({ signal: controller.signal, report: (fraction) => void (progress.fraction = fraction) });
    } finally {
      clearInterval(timer);
      owner.removeEventListener('abort', abort);
      this.running.delete(controller);
      this.changed();
    }
  }

  get progress(): Progress | undefined {
    const found = [...this.running.values()].findLast(({ shown }) => shown);
    if (!found) return undefined;
    const { shown, ...progress } = found;
    return progress;
  }

  cancel(): void {
    for (const controller of this.running.keys()) controller.abort();
  }
}
