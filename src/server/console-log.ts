import type { ConsoleLine } from './api.ts';

const KEPT = 1000;
const LONGEST = 10_000;
const GATHER_MS = 15;

/** What the game has printed lately. */
export class ConsoleLog {
  private lines: ConsoleLine[] = [];
  private nextId = 0;
  private sentId = 0;
  private timer: NodeJS.Timeout | undefined;
  private readonly send: (lines: ConsoleLine[]) => void;

  constructor(send: (lines: ConsoleLine[]) => void) {
    this.send = send;
  }

  add(level: ConsoleLine['level'], text: string, step?: number): void {
    const line = { id: this.nextId++, level, text: text.slice(0, LONGEST) };
    if (this.lines.push(step === undefined ? line : { ...line, step }) >= 2 * KEPT) this.lines = this.recent();
    this.timer ??= setTimeout(() => {
      this.send(this.recent().filter(({ id }) => id >= this.sentId));
      this.sentId = this.nextId;
      this.timer = undefined;
    }, GATHER_MS);
  }

  recent(): ConsoleLine[] {
    return this.lines.slice(-KEPT);
  }

  /** The id that the next line will have. */
  get mark(): number {
    return this.nextId;
  }

  dropBefore(mark: number): void {
    this.lines = this.lines.filter(({ id }) => id >= mark);
  }
}
