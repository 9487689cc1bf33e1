import { Column } from './column.ts';
import { compileFilter } from './filter/match.ts';
import type { Filter } from './filter/parse.ts';
import { seekAny, seekOf, type PositionTest } from './filter/seek.ts';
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

  /** Goes on from where the last run stopped, and takes in steps that were added since. `wanted` steps are enough. */
  *run(wanted = Infinity): Task<void> {
    while (!this.done && this.steps.length < wanted) {
      this.scan(Math.min(this.scanned + POSITIONS_AT_ONCE, this.history.positionCount));
      yield;
    }
  }

  private scan(end: number): void {
    const { stepIndex } = this.history;
    const { positionEnds } = stepIndex;
    const seek = seekOf(this.test);
    let step = stepIndex.stepOfPosition(this.scanned);
    for (let position = this.scanned; (position = seek(position, end)) < end; position++) {
      while (position >= positionEnds.at(step)) step++;
      if (!this.test(position, step)) continue;
      this.positions.push(position);
      if (this.steps.last !== step) this.steps.push(step);
    }
    this.scanned = end;
  }
}

interface Match {
  position: number;
  test: number;
}

/** The nearest position from `start`, and no further than `last`, that passes one of the tests, and which test that is. */
export function* findPosition(
  history: History,
  start: number,
  direction: 1 | -1,
  tests: readonly PositionTest[],
  last = direction > 0 ? Infinity : 0,
): Task<Match | undefined> {
  // A test may rebuild the state, which is quick only going forwards. So going back takes ever longer stretches, and
  // reads each of them forwards.
  for (let near = start, size = 1; ; near += direction * size, size = Math.min(2 * size, POSITIONS_AT_ONCE)) {
    const from = direction > 0 ? near : Math.max(near - size + 1, last, 0);
    const to = Math.min(direction > 0 ? Math.min(near + size - 1, last) : near, history.positionCount - 1);
    if (from > to) return undefined;
    const hit = hitBetween(history, from, to, direction > 0 ? 'first' : 'last', tests);
    if (hit) return hit;
    yield;
  }
}

function hitBetween(
  { stepIndex }: History,
  from: number,
  to: number,
  which: 'first' | 'last',
  tests: readonly PositionTest[],
): Match | undefined {
  let hit: Match | undefined;
  const seek = seekAny(tests.map(seekOf));
  let step = stepIndex.stepOfPosition(from);
  for (let position = from; (position = seek(position, to + 1)) <= to; position++) {
    while (position >= stepIndex.positionEnds.at(step)) step++;
    let test = 0;
    while (test < tests.length && !tests[test]!(position, step)) test++;
    if (test === tests.length) continue;
    hit = { position, test };
    if (which === 'first') break;
  }
  return hit;
}
