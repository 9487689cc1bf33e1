import type { Progress } from './api.ts';

/** What long work is given. */
export interface Task {
  readonly signal: AbortSignal;
  report(fraction: number): void;
}

const REPORT_MS = 100;
const SHOWN_AFTER_MS = 200;

/** The long work in hand. Work that ends within a moment is never shown. */
export class Tasks {
  private readonly running = new Map<AbortController, { progress: Progress; reports: number }>();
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
    const progress: Progress = { label };
    const entry = { progress, reports: 0 };
    const timer = setInterval(() => {
      entry.reports++;
      this.changed();
    }, REPORT_MS);
    this.running.set(controller, entry);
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
    return [...this.running.values()].findLast(({ reports }) => reports * REPORT_MS >= SHOWN_AFTER_MS)?.progress;
  }

  cancel(): void {
    for (const controller of this.running.keys()) controller.abort();
  }
}
