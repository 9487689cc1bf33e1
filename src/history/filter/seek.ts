// Testing each of a million positions against each term takes a tenth of a second. So a term can also say where its
// next match may be, by a scan of one column, and only those positions are tested.
import type { Path } from '../../values/path.ts';
import type { History } from '../history.ts';

/** The first position from `from` that may pass a test, or else `end`. It never passes over one that does. */
export type Seek = (from: number, end: number) => number;

/** Whether a position, which is in the given step, passes. */
export interface PositionTest {
  (position: number, step: number): boolean;
  seek?: Seek;
}

export const withSeek = (test: PositionTest, seek: Seek): PositionTest => Object.assign(test, { seek });

export const seekOf = ({ seek = (from) => from }: PositionTest): Seek => seek;

/** Finds the positions whose entry in `kinds` passes, by its index. */
export function seekKind({ stepIndex }: History, passes: (id: number) => boolean): Seek {
  const known: boolean[] = [];
  return (from, end) => {
    const { kindIds, kinds } = stepIndex;
    while (known.length < kinds.length) known.push(passes(known.length));
    while (from < end && !known[kindIds.at(from)]) from++;
    return from;
  };
}

export function seekStep({ stepIndex }: History, passes: (step: number) => boolean): Seek {
  let step = 1;
  return (from, end) => {
    const { positionEnds } = stepIndex;
    if (from >= end) return end;
    if (from < positionEnds.at(step - 1)) step = stepIndex.stepOfPosition(from);
    while (positionEnds.at(step) <= from) step++;
    for (; !passes(step); step++) if (positionEnds.at(step) >= end) return end;
    return Math.max(from, positionEnds.at(step - 1));
  };
}

/** Finds the positions with a change that bears on a path. */
export function seekChange({ log, stepIndex }: History, path: Path): Seek {
  const keys = log.keysOf(path);
  return (from, end) => {
    const last = stepIndex.changeStarts.at(end);
    const change = log.seek(stepIndex.changeStarts.at(from), last, keys);
    return change < last ? stepIndex.positionOfChangeFrom(from, change) : end;
  };
}

/** For positions that must pass every test. */
export function seekAll(seeks: Seek[]): Seek {
  return (from, end) => {
    for (let i = 0, agreed = 0; agreed < seeks.length && from < end; i = (i + 1) % seeks.length) {
      const next = seeks[i]!(from, end);
      agreed = next === from ? agreed + 1 : 1;
      from = next;
    }
    return from;
  };
}

/** For positions that must pass one of the tests. */
export function seekAny(seeks: Seek[]): Seek {
  if (seeks.length === 1) return seeks[0]!;
  // Where each has scanned is kept, or a rare one would scan the same stretch again for each match of a common one.
  const scanned = seeks.map(() => ({ from: 0, to: 0 }));
  return (from, end) =>
    seeks.reduce((nearest, seek, i) => {
      const empty = scanned[i]!;
      if (from < empty.from || from > empty.to) empty.from = empty.to = from;
      if (empty.to < nearest) empty.to = seek(empty.to, nearest);
      return Math.min(nearest, empty.to);
    }, end);
}
