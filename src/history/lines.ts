import { decodeStep } from '../trace/read.ts';
import type { Step } from '../trace/step.ts';

/** Where a history keeps the text of its steps, which count from 1. */
export interface LineStore {
  add(line: string): void;
  line(step: number): string;
}

export class MemoryLines implements LineStore {
  private readonly lines: string[];

  constructor(lines: string[] = []) {
    this.lines = lines;
  }

  add(line: string): void {
    this.lines.push(line);
  }

  line(step: number): string {
    return this.lines[step - 1]!;
  }
}

const CACHED_TEXT = 2 ** 18;
/** This many steps are kept however large they are, so that moving around a huge step decodes it only once. */
const ALWAYS_CACHED = 4;

/** Decodes steps on demand, and keeps the latest in two generations. When the young one is full, the old is dropped. */
export class StepCache {
  private readonly store: LineStore;
  private young = new Map<number, Step>();
  private old = new Map<number, Step>();
  private size = 0;

  constructor(store: LineStore) {
    this.store = store;
  }

  get(number: number): Step {
    let step = this.young.get(number) ?? this.old.get(number);
    if (step) return step;
    if (this.size > CACHED_TEXT && this.young.size >= ALWAYS_CACHED) {
      [this.old, this.young, this.size] = [this.young, new Map(), 0];
    }
    const line = this.store.line(number);
    this.young.set(number, (step = decodeStep(line)));
    this.size += line.length;
    return step;
  }
}
