import { TimedOut } from '../sandbox/sandbox.ts';
import type { Hooks } from '../stepping/hooks.ts';
import { withStatementLimit } from './block-counter.ts';
import { taskOf, type Call } from './playthrough.ts';

/** What earlier jobs have learned about game code that hangs or takes the process down. */
export interface KnownStalls {
  /** The tasks that have done so. */
  stalling?: readonly string[] | undefined;
  /** The calls of game code, counted from 1, that took the process down when this same job was run before. */
  fatal?: readonly number[] | undefined;
}

// A task is given up once it has cost this much. Waiting out the time limit costs half of it.
const MOST_COST = 10;

/** Keeps code that hangs, runs away or ends the process from using up a batch. */
export class Stalls {
  private readonly hooks: Hooks;
  private readonly fatal: readonly number[];
  private readonly stalling: Set<string>;
  private readonly costs = new Map<string, number>();
  private readonly calling: ((count: number) => void) | undefined;
  private calls = 0;

  /** `calling` hears the number of each call before it is made. */
  constructor(hooks: Hooks, { stalling, fatal = [] }: KnownStalls, calling?: (count: number) => void) {
    [this.hooks, this.fatal, this.stalling, this.calling] = [hooks, fatal, new Set(stalling), calling];
  }

  /** Makes a call of game code, or throws `TimedOut`. */
  readonly around = <T>(call: Call, run: () => T): T => {
    if (!this.survives()) throw new TimedOut('The process died.');
    return this.stalling.size > 0 && this.stalling.has(taskOf(call)) ? withStatementLimit(this.hooks, run) : run();
  };

  /** Counts a call of game code. False if it is one that is known to be fatal. */
  survives(): boolean {
    this.calls++;
    this.calling?.(this.calls);
    return !this.fatal.includes(this.calls);
  }

  /** Gives true the first time that a task stalls. */
  add(call: Call, { message }: TimedOut): boolean {
    const task = taskOf(call);
    this.hooks.listen(this.hooks.nobody);
    this.charge(call, message ? MOST_COST / 2 : 1);
    return !this.stalling.has(task) && !!this.stalling.add(task);
  }

  charge(call: Call, cost: number): void {
    this.costs.set(taskOf(call), (this.costs.get(taskOf(call)) ?? 0) + cost);
  }

  isGivenUp(call: Call): boolean {
    return this.costs.size > 0 && (this.costs.get(taskOf(call)) ?? 0) >= MOST_COST;
  }
}
