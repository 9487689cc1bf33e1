// A breakpoint is text: a path (`player.hp`), conditions (`player.hp < 5 turn>3`) or any other filter.
import { hintAbout } from '../history/filter/hints.ts';
import { whyImpossible } from '../history/filter/impossible.ts';
import { compileFilter } from '../history/filter/match.ts';
import { readBreakpoint } from '../history/filter/resolve.ts';
import type { History } from '../history/history.ts';
import { findPosition } from '../history/search.ts';
import { finishInSlices } from '../history/task.ts';
import { ifReadable } from '../values/if-readable.ts';
import { ValueError } from '../values/kind.ts';
import type { Cursor } from './answers.ts';
import { positionBeyond } from './move.ts';

/** Refuses a breakpoint that cannot work. Otherwise it names what the breakpoint asks for that the history lacks so far. */
export function checkBreakpoint(history: History, text: string): string | undefined {
  const filter = readBreakpoint(history, text);
  const reason = whyImpossible(history, filter);
  if (reason) throw new ValueError(reason);
  return hintAbout(history, filter);
}

/**
 * The nearest hit strictly beyond the cursor, and no further than `until`, with the breakpoint that hit.
 * One that cannot be read is passed over: `checkBreakpoint` says why.
 */
export async function nextBreak(
  history: History,
  from: Cursor,
  direction: 1 | -1,
  breakpoints: readonly string[],
  { until, signal }: { until?: Cursor | undefined; signal?: AbortSignal } = {},
): Promise<{ cursor: Cursor; breakpoint: string } | undefined> {
  const tests = breakpoints.map(
    (text) => ifReadable(() => compileFilter(history, readBreakpoint(history, text))) ?? (() => false),
  );
  const start = positionBeyond(history, from, direction);
  const last = until && history.positionOf(until);
  const hit = await finishInSlices(findPosition(history, start, direction, tests, last), signal);
  return hit && { cursor: history.cursorAt(hit.position), breakpoint: breakpoints[hit.test]! };
}
