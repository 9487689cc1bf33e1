// A step's number changes when an earlier step is skipped or an edit is put before it. Its origin does not: that is the
// branch on which its input was first given, and the number that it had there. A changed command, a forced roll and a
// reload all keep a step's origin. Origins are held as stretches, so their size follows the number of changes to the
// past, and not the length of the history.
import { counterpartOf, type SharedSteps } from '../history/pair-steps.ts';

/** `count` steps after step `after`, which stand for as many things in a row from number `first`. */
export interface Stretch {
  after: number;
  count: number;
  first: number;
}

export interface Origins {
  /** Names this branch as the source of each step that is in no stretch. Unlike its id, it is unique across sessions. */
  own: string;
  /** In order. `first` is a step's number on the branch `source`. */
  inherited: (Stretch & { source: string })[];
}

interface HasOrigins {
  origins: Origins;
  history: { stepCount: number };
}

/**
 * How a new branch is made from an old one: its first `kept` steps, then `added` new ones, then those after step
 * `resumed`, which is `Infinity` where none follow.
 */
export interface Splice {
  kept: number;
  added: number;
  resumed: number;
}

/** For a branch that shares no step with another. */
export function newOrigins(): Origins {
  return { own: Math.random().toString(36).slice(2), inherited: [] };
}

export function inheritOrigins(from: HasOrigins, splice: Splice): Origins {
  return { ...newOrigins(), inherited: spliced(stretchesOf(from), splice).filter(({ count }) => count > 0) };
}

/** The same stretches, on the branch that a splice makes. One that loses all its steps stays, with a count of 0. */
export function spliced<T extends Stretch>(stretches: readonly T[], { kept, added, resumed }: Splice): T[] {
  const later = stretches.flatMap((stretch) => {
    const lost = Math.max(0, resumed - stretch.after);
    if (lost > stretch.count) return [];
    const after = stretch.after + lost - resumed + kept + added;
    return { ...stretch, after, count: stretch.count - lost, first: stretch.first + lost };
  });
  return [...upTo(stretches, kept), ...later];
}

/** The stretches cut off at a step. They are noted before their steps are played, so they may reach past the end. */
export function upTo<T extends Stretch>(stretches: readonly T[], step: number): T[] {
  return stretches
    .filter(({ after }) => after <= step)
    .map((stretch) => ({ ...stretch, count: Math.min(stretch.count, step - stretch.after) }));
}

/** The steps that have the same origin on two branches, in order. */
export function sharedSteps(a: HasOrigins, b: HasOrigins): SharedSteps[] {
  const theirs = stretchesOf(b);
  return stretchesOf(a).flatMap((x) =>
    theirs.flatMap((y) => {
      const first = Math.max(x.first, y.first);
      const count = Math.min(x.first + x.count, y.first + y.count) - first;
      if (x.source !== y.source || count <= 0) return [];
      return { a: x.after + first - x.first, b: y.after + first - y.first, count };
    }),
  );
}

/** The step of `to` that has the same origin as a step of `from`. */
export function sameStepOn(to: HasOrigins, from: HasOrigins, step: number): number | undefined {
  return counterpartOf(sharedSteps(to, from), step);
}

/** A stretch for every step, the branch's own included. */
function stretchesOf({ origins, history: { stepCount } }: HasOrigins): Origins['inherited'] {
  const all: Origins['inherited'] = [];
  let covered = 0;
  const ownUpTo = (step: number): void => {
    if (step > covered) all.push({ source: origins.own, after: covered, count: step - covered, first: covered + 1 });
  };
  for (const stretch of upTo(origins.inherited, stepCount)) {
    ownUpTo(stretch.after);
    all.push(stretch);
    covered = stretch.after + stretch.count;
  }
  ownUpTo(stepCount);
  return all;
}
