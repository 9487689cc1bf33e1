import type { TaskControl } from '../history/task.ts';
import type { Problem } from '../values/user-error.ts';
import type { GameHost } from './hosts.ts';

/** The control of work that the window shows and can cancel. */
export interface Operation extends TaskControl {
  readonly signal: AbortSignal;
  /** `stage` is shown in place of the work's own label, for as long as it is given. */
  report(fraction: number, stage?: string): void;
}

export interface Progress {
  label: string;
  /** From 0 to 1, where the end is known. */
  fraction?: number;
}

const REPORT_MS = 100;
const SHOWN_AFTER_MS = 200;

/** The long work in hand, and why the last attempt to open something failed. It outlasts any one session. */
export class Activity {
  /** A game that did not load is kept, to show its source and to hear when it is saved. */
  failure: { problem: Problem; game?: GameHost } | undefined;
  /** Called while work goes on, and once more when it has ended. */
  onChange: () => void = () => {};
  private readonly running = new Map<AbortController, { progress: Progress; reports: number }>();

  /** The work is cancelled by `cancel`, by `owner` or by `controller`. */
  async run<T>(
    label: string,
    work: (op: Operation) => Promise<T>,
    owner?: AbortSignal,
    controller = new AbortController(),
  ): Promise<T> {
    const abort = (): void => controller.abort();
    owner?.addEventListener('abort', abort);
    const entry = { progress: { label } as Progress, reports: 0 };
    const timer = setInterval(() => {
      entry.reports++;
      this.onChange();
    }, REPORT_MS);
    this.running.set(controller, entry);
    const report: Operation['report'] = (fraction, stage) =>
      void (entry.progress = { label: stage ?? label, fraction });
    try {
      return await work({ signal: controller.signal, report });
    } finally {
      clearInterval(timer);
      owner?.removeEventListener('abort', abort);
      this.running.delete(controller);
      this.onChange();
    }
  }

  /** Work that ends within a moment is never shown. */
  get progress(): Progress | undefined {
    return [...this.running.values()].findLast(({ reports }) => reports * REPORT_MS >= SHOWN_AFTER_MS)?.progress;
  }

  cancel(): void {
    for (const controller of this.running.keys()) controller.abort();
  }

  setFailure(failure: Activity['failure']): void {
    if (this.failure?.game !== failure?.game) this.failure?.game?.close();
    this.failure = failure;
  }
}
