import { Column } from './column.ts';
import { compileFilter, type PositionTest } from './filter/match.ts';
import type { Filter } from './filter/parse.ts';
import type { History } from './history.ts';
import type { Task } from './task.ts';

const POSITIONS_AT_ONCE = 1024;

/** The matches of a filter, found from the start onwards, as far as `run` has scanned. */
export class Search {
  readonly positions = new Column();
  /** The steps that have a match. */
  readonly steps = new Column();
  readonly test: PositionTest;
  private readonly history: History;
  private scanned = 0;

  constructor(history: History, filter: Filter) {
    this.history = history;
    this.test = compileFilter(history, filter);
  }

  get done(): boolean {
    return this.scanned === this.history.positionCount;
  }

  /** Goes on from where the last run stopped, and takes in steps that were added since. */
  *run(): Task<void> {
    while (!this.done) {
      this.scan(Math.min(this.scanned + POSITIONS_AT_ONCE, this.history.positionCount));
      yield;
    }
  }

  private scan(end: number): void {
    const { stepIndex } = this.history;
    const { positionEnds } = stepIndex;
    for (let position = this.scanned, step = stepIndex.stepOfPosition(position); position < end; position++) {
      if (position === positionEnds.at(step)) step++;
      if (!this.test(position, step)) continue;
      this.positions.push(position);
      if (this.steps.last !== step) this.steps.push(step);
    }
    this.scanned = end;
  }
}

/** The nearest position from `start`, in either direction, that passes one of the tests, and which test that is. */
export function* findPosition(
  history: History,
  start: number,
  direction: 1 | -1,
  tests: readonly PositionTest[],
): Task<{ position: number; test: number } | undefined> {
  const { stepIndex } = history;
  let step = stepIndex.stepOfPosition(start);
  for (let position = start; position >= 0 && position < history.positionCount; position += direction) {
    if (position >= stepIndex.positionEnds.at(step) || position < stepIndex.positionEnds.at(step - 1))
      step += direction;
    for (let test = 0; test < tests.length; test++) if (tests[test]!(position, step)) return { position, test };
    if (position % POSITIONS_AT_ONCE === 0) yield;
  }
  return undefined;
}
