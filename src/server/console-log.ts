export interface ConsoleLine {
  /** Counts up through a launch. */
  id: number;
  level: 'log' | 'warn' | 'error';
  text: string;
  /** The step that was running, where one was. */
  step?: number;
}

const MOST_LINES = 1000;
const LONGEST = 10_000;
const GATHER_MS = 15;

/** What the game has printed lately. */
export class ConsoleLog {
  nextId = 0;
  private lines: ConsoleLine[] = [];
  private sentId = 0;
  private timer: NodeJS.Timeout | undefined;
  private readonly send: (lines: ConsoleLine[]) => void;

  constructor(send: (lines: ConsoleLine[]) => void) {
    this.send = send;
  }

  add(level: ConsoleLine['level'], text: string, step?: number): void {
    const line = { id: this.nextId++, level, text: text.slice(0, LONGEST), step };
    if (this.lines.push(line) >= 2 * MOST_LINES) this.lines = this.recent();
    this.timer ??= setTimeout(() => {
      this.send(this.recent().filter(({ id }) => id >= this.sentId));
      this.sentId = this.nextId;
      this.timer = undefined;
    }, GATHER_MS);
  }

  recent(): ConsoleLine[] {
    return this.lines.slice(-MOST_LINES);
  }

  dropBefore(firstId: number): void {
    this.lines = this.lines.filter(({ id }) => id >= firstId);
  }
}
