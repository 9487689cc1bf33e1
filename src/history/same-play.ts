// After the first difference between two runs, nearly every step differs in something: its turn, an index, a total.
// A step plays differently only if it now does something else: other rolls, effects, cues or errors, or a write that the
// difference in state does not explain. Adding 3 to 5 gold and to 100 gold is the same play. Using an axe in place of a
// bow is not.
import type { Divergence, Names } from '../trace/divergence.ts';
import type { Step } from '../trace/step.ts';
import type { Change } from '../values/change.ts';
import { Draft } from '../values/draft.ts';
import { sameEntity, strangers } from '../values/entity.ts';
import { equal, identical } from '../values/equal.ts';
import { isObject } from '../values/kind.ts';
import { childAt, valueAt } from '../values/path.ts';
import { fits } from '../values/same-writes.ts';
import { compareStepsWith, type ChangeComparer, type Comparable } from './compare.ts';

/** How step `j` of `b` plays differently from step `i` of `a`, if it does. */
export function comparePlay(a: Comparable, i: number, b: Comparable, j: number, names?: Names): Divergence | undefined {
  if (a.line(i) === b.line(j)) return undefined;
  const [first, second] = [a.placed(i).step, b.placed(j).step];
  const [ours, theirs] = [
    new StepWrites(() => a.stateAt({ step: i - 1 })),
    new StepWrites(() => b.stateAt({ step: j - 1 })),
  ];
  const compareChanges: ChangeComparer = (x, y) => {
    // A restore goes back to the same moment of its own run, whatever that takes.
    return first.edit?.restore === undefined ? unlikeChanges(ours.next(x), theirs.next(y)) : undefined;
  };
  const levelled: Step = { ...second, turn: first.turn, rng: first.rng };
  // An edit that followed its entity is labelled with another path.
  if (first.edit && second.edit) levelled.edit = { ...second.edit, label: first.edit.label };
  return compareStepsWith(first, levelled, compareChanges, names);
}

/** Goes through one step's changes. The state on the way is worked out only if it is asked for. */
class StepWrites {
  private readonly start: () => unknown;
  private draft: Draft | undefined;
  private readonly all: Change[] = [];
  private applied = 0;
  private passed = 0;

  constructor(start: () => unknown) {
    this.start = start;
  }

  /** The change that comes next in this effect, if any does. */
  get change(): Change | undefined {
    return this.all[this.passed];
  }

  /** The state just before it. */
  get state(): unknown {
    this.draft ??= new Draft(this.start());
    while (this.applied < this.passed) fits(this.draft, [this.all[this.applied++]!]);
    return this.draft.root;
  }

  /** Moves on to the next effect. */
  next(changes: readonly Change[]): this {
    this.passed = this.all.length;
    for (const change of changes) this.all.push(change);
    return this;
  }

  /** Whether a value is one that the step has taken from somewhere else, by the end of this effect. */
  moves(value: unknown): boolean {
    return this.all.some(({ before }) => isObject(before) && identical(before, value));
  }

  pass(): void {
    this.passed++;
  }

  /** The state once all of this effect's changes are made. */
  finish(): unknown {
    this.passed = this.all.length;
    return this.state;
  }
}

/** The first changes of one effect that are not the same write. */
function unlikeChanges(ours: StepWrites, theirs: StepWrites): ReturnType<ChangeComparer> {
  for (;;) {
    const [x, y] = [ours.change, theirs.change];
    if (!x && !y) return undefined;
    if (x && y && (identical(x, y) || isAlike(x, y, ours, theirs))) {
      ours.pass();
      theirs.pass();
    } else if (x && holdsAlready(theirs, x)) ours.pass();
    else if (y && holdsAlready(ours, y)) theirs.pass();
    else {
      // One write can be recorded in several ways.
      const same = identical(ours.state, theirs.state) && identical(ours.finish(), theirs.finish());
      return same ? undefined : [x ? [x] : [], y ? [y] : []];
    }
  }
}

/** Writing the value that is there already is recorded as no change. */
function holdsAlready(side: StepWrites, { op, path, after }: Change): boolean {
  return op === 'set' && !identical(side.change?.path, path) && equal(valueAt(side.state, path), after);
}

function isAlike(x: Change, y: Change, ours: StepWrites, theirs: StepWrites): boolean {
  if (x.op !== y.op || x.path.length !== y.path.length) return false;
  // To move an entity is the same play, whatever has become of its fields.
  const isSameMove = (): boolean => sameEntity(x.after, y.after) && ours.moves(x.after) && theirs.moves(y.after);
  return (isSameWrite(x, y) || isSameMove()) && isSamePlace(x, y, ours, theirs);
}

function isSameWrite(x: Change, y: Change): boolean {
  if (x.op === 'remove') return typeof x.path.at(-1) !== 'number' || sameEntity(x.before, y.before);
  if (equal(x.after, y.after)) return true;
  const [one, other] = [growthOf(x), growthOf(y)];
  if (typeof one !== 'number' || typeof other !== 'number') return one !== undefined && one === other;
  // Adding one fraction to two numbers rounds differently.
  const rounding = Number.isInteger(one) && Number.isInteger(other) ? 0 : 1e-9 * Math.abs(one);
  return Math.abs(one - other) <= rounding;
}

/** What was added to a number, or to the end of a string. */
function growthOf({ before, after }: Change): unknown {
  if (typeof before !== typeof after) return undefined;
  if (typeof after === 'number' || typeof after === 'bigint') return (after as number) - (before as number);
  const isLonger = typeof after === 'string' && after.startsWith(before as string);
  return isLonger ? after.slice((before as string).length) : undefined;
}

/** Whether two paths lead through the same entities. The index at which a list gains or loses an element does not count. */
function isSamePlace(x: Change, y: Change, ours: StepWrites, theirs: StepWrites): boolean {
  const isInList = x.op !== 'set' && [x, y].every(({ path }) => typeof path.at(-1) === 'number');
  const [first, second] = isInList ? [x.path.slice(0, -1), y.path.slice(0, -1)] : [x.path, y.path];
  if (!first.some((key) => typeof key === 'number')) return identical(first, second);
  let [one, other] = [ours.state, theirs.state];
  return first.every((key, depth) => {
    const [list, otherList] = [one, other];
    [one, other] = [childAt(one, key), childAt(other, second[depth])];
    const sameKey = Object.is(key, second[depth]);
    if (!Array.isArray(list) || !Array.isArray(otherList)) return sameKey;
    if (strangers(one, other)) return false;
    if (sameKey) return list.length === otherList.length || sameEntity(one, other);
    // Two cells that hold the same are still two cells.
    return sameEntity(one, other) && !sameEntity(one, childAt(otherList, key));
  });
}
