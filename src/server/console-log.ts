import type { Printed } from '../game-client/protocol.ts';

/** `id` counts up through a launch. `run` tells which branch has the line's step: see session/printing.ts. */
export type ConsoleLine = Printed & { id: number; run?: number | undefined };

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

  add({ level, text, step }: Printed, run?: number): void {
    const line = {
      id: this.nextId++,
      level,
      text: text.slice(0, LONGEST),
      step,
      run: step === undefined ? undefined : run,
    };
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
