// Questions that take the text of a filter. One that cannot be read, as while it is being typed, is ignored.
import { hintAbout } from '../history/filter/hints.ts';
import { parseFilter } from '../history/filter/parse.ts';
import { countUnsettled, resolveFilter } from '../history/filter/resolve.ts';
import type { History } from '../history/history.ts';
import { Search } from '../history/search.ts';
import { finishInSlices, runBriefly } from '../history/task.ts';
import { Buckets, timelineOf, type Timeline } from '../history/timeline.ts';
import type { ShownStep } from '../trace/entries.ts';
import { ifReadable } from '../values/if-readable.ts';
import { remember } from './remember.ts';

/** Gives the search for a text. It starts again if new effects change what a path in the text means. */
const searchesFor = remember(4, (history, text) => {
  const parsed = ifReadable(() => parseFilter(text)) ?? [];
  let last: { unsettled: number; search: Search | undefined } | undefined;
  return (): Search | undefined => {
    const unsettled = last?.unsettled === 0 ? 0 : countUnsettled(history, parsed);
    if (last?.unsettled !== unsettled) {
      const filter = ifReadable(() => resolveFilter(history, parsed));
      last = { unsettled, search: filter?.length ? new Search(history, filter) : undefined };
    }
    return last.search;
  };
});

/** The filter's test and the matches found so far, or `undefined` where there is no filter to apply. */
export function searchFor(history: History, text: string): Search | undefined {
  return searchesFor(history, text)();
}

/** Whether the filter will mean the same however many steps are added. */
export function isFilterSettled(history: History, text: string): boolean {
  return countUnsettled(history, parseFilter(text)) === 0;
}

/** The same, after a little more searching. */
export function searchOn(history: History, filter: string): Search | undefined {
  const search = searchFor(history, filter);
  if (search) runBriefly(search.run());
  return search;
}

/** The step in one row of those that match, from 0. It searches no further than that. */
export async function matchingStep(
  history: History,
  filter: string,
  row: number,
  signal?: AbortSignal,
): Promise<number | undefined> {
  const search = searchFor(history, filter);
  if (!search) return row < history.stepCount ? row + 1 : undefined;
  await finishInSlices(search.run(row + 1), signal);
  return row < search.steps.length ? search.steps.at(row) : undefined;
}

/** Refuses a filter that cannot be read. Otherwise it names what the filter asks for that the history lacks. */
export function checkFilter(history: History | undefined, text: string): string | undefined {
  const filter = parseFilter(text);
  return history && hintAbout(history, resolveFilter(history, filter));
}

/** A step with the effects that match, or `undefined` if nothing in it does. A step with no effects can match too. */
export function show(history: History, step: number, filter: string): ShownStep | undefined {
  const matching = matchingPositions(history, step, filter);
  if (matching.length === 0) return undefined;
  return {
    ...history.placed(step),
    only: new Set(idsAt(history, matching).map((id) => id - history.firstEffect(step))),
  };
}

/** The ids of one step's effects that match. */
export function matchesIn(history: History, step: number, filter: string): number[] {
  return idsAt(history, matchingPositions(history, step, filter));
}

function matchingPositions(history: History, step: number, filter: string): number[] {
  const test = searchFor(history, filter)?.test;
  const last = history.positionOf({ step });
  const positions: number[] = [];
  for (let at = history.positionOf({ step: step - 1 }) + 1; at <= last; at++)
    if (test?.(at, step) ?? true) positions.push(at);
  return positions;
}

function idsAt(history: History, positions: number[]): number[] {
  return positions.flatMap((position) => history.cursorAt(position).effect ?? []);
}

export function timeline(history: History, from: number, to: number, buckets: number, filter = ''): Timeline {
  return timelineOf(history, new Buckets(from, to, buckets), searchOn(history, filter));
}
