// Ways to move among the stops of one call. src/stepping/answers.ts says what a stop is.
import type { CallLines, SourceLocation } from '../../../src/server/api.ts';
import { sameLine } from './subject.ts';

export type Move = 'back' | 'over' | 'into' | 'out';

/** Nothing at either end of the call. */
export function stopAfter(call: CallLines, from: number, move: Move): number | undefined {
  const { stops } = call;
  if (move === 'back') return from > 0 ? from - 1 : undefined;
  const deepest = { into: Infinity, over: stops[from]!.depth, out: stops[from]!.depth - 1 }[move];
  for (let stop = from + 1; stop < stops.length; stop++) if (stops[stop]!.depth <= deepest) return stop;
  // A call that ends in a helper, as `return damageTo(foe)` does, has no later line to come out at.
  return move === 'out' ? callStack(call, from)[1] : undefined;
}

/** A stop, the stop that called its function, and so on outwards. */
export function callStack({ stops, frames }: CallLines, stop: number): number[] {
  const stack = [];
  for (let at: number | undefined = stop; at !== undefined; at = frames[stops[at]!.frame]!.caller) stack.push(at);
  return stack;
}

/** The run of a line that is on the call stack at `from`, or else the one nearest to it. */
export function stopOnLine(call: CallLines, at: SourceLocation, from: number): number | undefined {
  const isThere = (stop: number): boolean => sameLine(call.stops[stop]!, at);
  return callStack(call, from).find(isThere) ?? nearest([...call.stops.keys()].filter(isThere), from);
}

/** The first of some ascending stops that is at or after `from`, or else the last. */
function nearest(stops: number[], from: number): number | undefined {
  return stops.find((stop) => stop >= from) ?? stops.at(-1);
}
