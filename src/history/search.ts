import { formatValue } from '../values/format.ts';
import { ValueError } from '../values/kind.ts';
import type { Breakpoint, Cursor } from './answers.ts';
import { Column } from './column.ts';
import { compileFilter, type TickTest } from './filter/match.ts';
import { parseFilter, type Filter } from './filter/parse.ts';
import type { History } from './history.ts';
import type { Task } from './task.ts';

const TICKS_AT_ONCE = 1024;

/** The matches of a filter, found from the start onwards, as far as `run` has been taken. */
export class Search {
  readonly ticks = new Column();
  /** The steps that have a match. */
  readonly steps = new Column();
  private readonly history: History;
  private readonly test: TickTest;
  private scanned = 0;

  constructor(history: History, filter: Filter) {
    this.history = history;
    this.test = compileFilter(history, filter);
  }

  get done(): boolean {
    return this.scanned === this.history.tickCount;
  }

  /** Goes on from where the last run stopped, and takes in steps that were added since. */
  *run(): Task<void> {
    while (!this.done) {
      this.scan(Math.min(this.scanned + TICKS_AT_ONCE, this.history.tickCount));
      yield;
    }
  }

  private scan(end: number): void {
    const { catalog } = this.history;
    const { tickEnds } = catalog;
    for (let tick = this.scanned, step = catalog.stepOfTick(tick); tick < end; tick++) {
      if (tick === tickEnds.at(step)) step++;
      if (!this.test(tick, step)) continue;
      this.ticks.push(tick);
      if (this.steps.last !== step) this.steps.push(step);
    }
    this.scanned = end;
  }
}

/** The nearest tick from `start` on, in the given direction, that passes one of the tests, and which test that is. */
export function* findTick(
  history: History,
  start: number,
  direction: 1 | -1,
  tests: readonly TickTest[],
): Task<{ tick: number; test: number } | undefined> {
  const { catalog } = history;
  let step = catalog.stepOfTick(start);
  for (let tick = start; tick >= 0 && tick < history.tickCount; tick += direction) {
    if (tick >= catalog.tickEnds.at(step) || tick < catalog.tickEnds.at(step - 1)) step += direction;
    for (let test = 0; test < tests.length; test++) if (tests[test]!(tick, step)) return { tick, test };
    if (tick % TICKS_AT_ONCE === 0) yield;
  }
  return undefined;
}

/** A breakpoint on a path is the filter `changed:PATH`, with its condition if it has one. */
function parseBreakpoint(breakpoint: Breakpoint): Filter {
  const filter = parseFilter('filter' in breakpoint ? breakpoint.filter : `changed:${breakpoint.path}`);
  if ('path' in breakpoint && filter.length > 1) {
    throw new ValueError(`Write ${formatValue(breakpoint.path)} like player.hp, or like player.hp < 5.`);
  }
  return filter;
}

/** The nearest hit strictly beyond the cursor. Throws a `ValueError` at a breakpoint that cannot be read. */
export function* nextBreak(
  history: History,
  from: Cursor,
  direction: 1 | -1,
  breakpoints: readonly Breakpoint[],
): Task<{ cursor: Cursor; breakpoint: number } | undefined> {
  const tests = breakpoints.map((breakpoint) => compileFilter(history, parseBreakpoint(breakpoint)));
  const hit = yield* findTick(history, tickBeyond(history, from, direction), direction, tests);
  return hit && { cursor: history.cursorAt(hit.tick), breakpoint: hit.test };
}

/** A cursor on a whole step stands after the step's last effect, so going back from it reaches that effect first. */
export function tickBeyond(history: History, from: Cursor, direction: 1 | -1): number {
  const tick = history.tickOf(from);
  return direction < 0 && history.cursorAt(tick).effect !== from.effect ? tick : tick + direction;
}
