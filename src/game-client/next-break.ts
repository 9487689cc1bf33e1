import type { History } from '../history/history.ts';
import type { TaskControl } from '../history/task.ts';
import type { Cursor } from '../queries/answers.ts';
import { checkBreakpoint, nextBreak } from '../queries/breakpoints.ts';
import { positionBeyond } from '../queries/move.ts';
import type { Break, Hit } from '../stepping/answers.ts';
import type { ProbeQuery } from '../stepping/probe.ts';
import { readLineBreakpoint, type LineBreakpoint } from '../values/line-breakpoint.ts';
import { fail, problemOf, throwIfCancelled } from '../values/user-error.ts';
import { probeFor } from './hit-queries.ts';
import { assertPlayable } from './input-source.ts';
import { Scan } from './scan.ts';
import type { Stepper } from './stepper.ts';

/** Going back, stretches of steps are replayed, each twice as long as the last. */
const FIRST_STRETCH = 64;

/** As `checkBreakpoint` of src/queries, for a breakpoint on a line too. */
export async function checkBreakpointOrLine(
  stepper: () => Promise<Stepper>,
  history: History,
  text: string,
): Promise<string | undefined> {
  const line = readLineBreakpoint(text);
  return line ? void (await queryOf(stepper, line)) : checkBreakpoint(history, text);
}

/** As `nextBreak` of src/queries, for breakpoints on lines too. Like any other, a line stops once at each effect. */
export async function nextBreakOrLine(
  stepper: () => Promise<Stepper>,
  history: History,
  from: Cursor,
  direction: 1 | -1,
  breakpoints: readonly string[],
  { until, ...work }: TaskControl & { until?: Cursor | undefined },
): Promise<Break | undefined> {
  const others = breakpoints.filter((text) => !readLineBreakpoint(text));
  let nearest: Break | undefined = await nextBreak(history, from, direction, others, { ...work, until });
  const start = positionBeyond(history, from, direction);
  for (const breakpoint of breakpoints) {
    const line = readLineBreakpoint(breakpoint);
    // One that cannot work, as after its line was deleted, is passed over. `checkBreakpointOrLine` says why.
    const query = line && (await queryOf(stepper, line).catch(passOver));
    if (!query) continue;
    const bound = nearest?.cursor ?? until;
    const end = bound ? history.positionOf(bound) : direction > 0 ? history.positionCount - 1 : 0;
    const [low, high] = direction > 0 ? [start, end] : [Math.max(0, end), start];
    const hit = await lineHit(await stepper(), history, query, { low, high, direction }, work);
    if (hit) nearest = { cursor: hit.cursor, breakpoint, hit };
  }
  return nearest;
}

async function queryOf(stepper: () => Promise<Stepper>, { condition, ...line }: LineBreakpoint): Promise<ProbeQuery> {
  return { ...(await probeFor(await stepper(), { ...line, expression: condition })), isCondition: true };
}

function passOver(error: unknown): undefined {
  if (!['BAD_INPUT', 'BAD_EXPRESSION'].includes(problemOf(error).code)) throw error;
}

/** The first or last hit among the positions from `low` to `high`. */
async function lineHit(
  stepper: Stepper,
  history: History,
  query: ProbeQuery,
  { low, high, direction }: { low: number; high: number; direction: 1 | -1 },
  { signal, report }: TaskControl,
): Promise<Hit | undefined> {
  assertPlayable(history);
  if (low > high) return undefined;
  const [first, last] = [history.cursorAt(low).step, history.cursorAt(high).step];

  async function search(after: number, until: number): Promise<Hit | undefined> {
    let found: Hit | undefined;
    const keep = (hits: Hit[]): void => {
      const within = hits.filter(
        ({ cursor }) => history.positionOf(cursor) >= low && history.positionOf(cursor) <= high,
      );
      found = direction > 0 ? (found ?? within[0]) : (within.at(-1) ?? found);
    };
    const scan = new Scan(stepper.client, 'breaks', history, query, keep, after);
    while (scan.scanned < until && !(found && direction > 0)) {
      const { differs } = scan.progress;
      if (differs) fail('DIFFERS', differs);
      throwIfCancelled(signal);
      await scan.advance(until);
      report((direction > 0 ? Math.max(0, scan.scanned - first) : last - until) / (last - first + 1));
    }
    // A replay that starts part-way has no derived values cached, so it runs derives that the game did not.
    return found && 'derive' in found.target && after > 0 ? search(0, last) : found;
  }

  if (direction > 0) return search(first - 1, last);
  for (let until = last, length = FIRST_STRETCH; until >= first; until -= length, length *= 2) {
    const found = await search(Math.max(first - 1, until - length), until);
    if (found) return found;
  }
  return undefined;
}
