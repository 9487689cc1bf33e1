// Where the user is within one call, and how that place is found again once the call has run differently.
import type { CallLines, SourceLocation } from '../../../src/server/api.ts';
import { stringify } from '../../../src/values/encode.ts';
import type { Shown } from './code.svelte.ts';
import { callStack, stopOnLine } from './stops.ts';
import { sameLine } from './subject.ts';

export interface Position {
  stop?: number | undefined;
  /** How many calls out from the stop's own function the user is looking. */
  level: number;
  /** The marked line: that of the stop at `level`, unless the user has chosen one that has none. */
  at: SourceLocation;
}

export interface SavedPosition extends Position {
  subject: string;
  /** The function that was called, which is what the subject is known by in another run. */
  called: string;
  /** The branch and version of the code. The numbers of stops and lines hold only for those. */
  run: string;
  /** The marked line's text, as `SourceFile.find` takes it. */
  landmark: string;
  /** Which run of the marked line it was, from 0. */
  pass: number;
}

const subjectOf = ({ target, at }: Shown): string => stringify([target, at]);
const calledIn = ({ call }: Shown): string => stringify([call?.kind, call?.name]);
export const runOf = ({ branch, version }: Pick<Shown, 'branch' | 'version'>): string => stringify([branch, version]);

export function save(position: Position, shown: Shown): SavedPosition {
  const { stop, level, at } = position;
  const { call, files } = shown;
  const pass = stop === undefined ? 0 : stopsOn(call, at).indexOf(callStack(call!, stop)[level]!);
  const landmark = files.get(at.file)?.landmarkOf(at.line) ?? '';
  return {
    ...position,
    subject: subjectOf(shown),
    called: calledIn(shown),
    run: runOf(shown),
    landmark,
    pass: Math.max(0, pass),
  };
}

/** Nothing if the position is of another call, or its line is no longer there or no longer runs. */
export function restore(saved: SavedPosition, shown: Shown): Position | undefined {
  const { call, files } = shown;
  const source = files.get(saved.at.file);
  if (!source) return undefined;
  if (saved.run === runOf(shown))
    return saved.subject === subjectOf(shown) && (saved.stop === undefined || call?.stops[saved.stop])
      ? saved
      : undefined;
  const line = saved.called === calledIn(shown) ? source.find(saved.landmark, saved.at.line) : undefined;
  if (line === undefined) return undefined;
  const at = { file: saved.at.file, line };
  if (!call) return { level: 0, at };
  const stops = stopsOn(call, at);
  return stops.length > 0 ? { stop: stops[saved.pass] ?? stops.at(-1), level: 0, at } : undefined;
}

function stopsOn(call: CallLines | undefined, at: SourceLocation): number[] {
  return call?.stops.flatMap((stop, index) => (sameLine(stop, at) ? index : [])) ?? [];
}

/** Where a call opens. */
export function opening({ call, target, at }: Shown): Position | undefined {
  if (!call?.stops.length) {
    const line = at ?? call?.frames[0];
    return line && { level: 0, at: line };
  }
  const focus = call.focus ?? 0;
  // An effect may be built on a later line of a statement than its first.
  const made = call.made.find(({ effect, stop }) => stop === focus && 'made' in target! && effect === target.made);
  if (!at) return { stop: focus, level: 0, at: made ?? call.stops[focus]! };
  const level = callStack(call, focus).findIndex((stop) => sameLine(call.stops[stop]!, at));
  return level >= 0 ? { stop: focus, level, at } : { stop: stopOnLine(call, at, focus) ?? focus, level: 0, at };
}
