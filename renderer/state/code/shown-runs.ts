// A line may run many times in one call, and the listing has room beside it for one of them. This picks one pass of
// each loop and one run of each function, those at or near the current stop, so that the values on screen belong together.
import type { CallFrame, CallLines, SourceLocation } from '../../../src/server/api.ts';
import { callStack } from './stops.ts';

/** Which of several passes of a loop, or runs of a function, is on show. */
export interface Pass {
  kind: 'pass' | 'call';
  /** The stop at which each starts. */
  starts: number[];
  /** An index into `starts`. */
  index: number;
  /** It is more than `starts.length` in a call that was cut. */
  total: number;
  /** In a generator, the passes that came before it last paused. */
  before: number;
}

export interface ShownLine {
  /** The run of the line that is on show. It has several stops where a loop or a statement comes back to it. */
  stops: number[];
  /** The functions that start on the line. */
  frames: CallFrame[];
  passes: Pass[];
}

export interface ShownRuns {
  /** By `lineKey`. */
  lines: Map<string, ShownLine>;
  /** The innermost loop or repeated function that the current stop is in. */
  innermost: Pass | undefined;
}

export function lineKey({ file, line }: SourceLocation): string {
  return `${file}:${line}`;
}

export function shownRuns(call: CallLines, current: number): ShownRuns {
  const { stops, frames } = call;
  // A stop past the cut does not follow on from those before it, so which pass or call it is in is not known.
  const limit = call.cut?.limit ?? Infinity;
  const lines = new Map<string, ShownLine>();
  const lineAt = (at: SourceLocation): ShownLine =>
    lines.get(lineKey(at)) ?? lines.set(lineKey(at), { stops: [], frames: [], passes: [] }).get(lineKey(at))!;
  const stopsOf = frames.map((): number[] => []);
  stops.forEach(({ frame }, stop) => stopsOf[frame]!.push(stop));
  const framesFrom = groupBy(frames.keys(), (frame) => frames[frame]!.caller);
  const runsOf = groupBy(
    [...frames.keys()].filter((frame) => stopsOf[frame]!.length > 0),
    (frame) => functionKey(frames[frame]!),
  );
  const loopsIn = groupBy(
    call.loops.filter(({ kind }) => kind === 'loop'),
    ({ passes }) => stops[passes[0]!]!.frame,
  );

  // Functions on the call stack come first, innermost first, and then those that they called.
  const stack = callStack(call, current);
  const queue = stack.map((stop) => ({ frame: stops[stop]!.frame, anchor: stop }));
  const done = new Set<string>();
  let innermost: Pass | undefined;
  for (const { frame, anchor } of queue) {
    const key = functionKey(frames[frame]!);
    if (done.has(key)) continue;
    done.add(key);
    let own = stopsOf[frame]!;
    let around: Pass | undefined;

    // Outer loops come first, and narrow `own` to one pass, which leaves out the inner loops of the others.
    for (const { passes, total, before = 0, line, endLine } of loopsIn.get(frame) ?? []) {
      const first = passes[0]!;
      if (first < own[0]! || first > own.at(-1)! || !own.includes(first)) continue;
      const isOutside = (stop: number): boolean => stops[stop]!.line < line || stops[stop]!.line > endLine;
      if (anchor >= limit && before + passes.length < total && !isOutside(anchor)) {
        own = own.filter((stop) => stop < first || stop === anchor);
        continue;
      }
      const end = own.find((stop) => stop > passes.at(-1)! && isOutside(stop)) ?? Infinity;
      const index = Math.max(
        0,
        passes.findLastIndex((start) => start <= anchor),
      );
      const [from, to] = [passes[index]!, passes[index + 1] ?? Math.min(end, limit)];
      own = own.filter((stop) => stop < first || stop >= end || stop === anchor || (stop >= from && stop < to));
      const pass: Pass = { kind: 'pass', starts: passes, index, total, before };
      lineAt({ file: frames[frame]!.file, line }).passes.push(pass);
      if (anchor < end && (anchor >= first || !isOutside(anchor))) around = pass;
    }

    const taken = new Set(own.map((stop) => lineAt(stops[stop]!)).filter((shown) => shown.stops.length > 0));
    for (const stop of own) if (!taken.has(lineAt(stops[stop]!))) lineAt(stops[stop]!).stops.push(stop);

    // A callback that shares its only line with its caller is left out until it is stepped into.
    const head = lineAt(frames[frame]!);
    if (!taken.has(head) || frames[frame]!.endLine > frames[frame]!.line) {
      head.frames.push(frames[frame]!);
      const runs = runsOf.get(key)!;
      const starts = runs.map((run) => stopsOf[run]![0]!);
      const pass: Pass = { kind: 'call', starts, index: runs.indexOf(frame), total: runs.length, before: 0 };
      if (runs.length > 1 && starts[pass.index]! < limit) {
        head.passes.unshift(pass);
        around ??= pass;
      }
    }
    if (stack.includes(anchor)) innermost ??= around;

    // Of several runs of a helper, the first that the line at `anchor` made, or else the latest before it, or else the next.
    const callers = [...own.filter((stop) => stop <= anchor).reverse(), ...own.filter((stop) => stop > anchor)];
    for (const callee of callers.flatMap((stop) => framesFrom.get(stop) ?? []))
      if (stopsOf[callee]!.length > 0) queue.push({ frame: callee, anchor: stopsOf[callee]![0]! });
  }
  return { lines, innermost };
}

function functionKey({ file, line, endLine, name }: CallFrame): string {
  return `${file}:${line}-${endLine} ${name}`;
}

function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}
