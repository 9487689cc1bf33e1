// Lines up the steps of two runs. Steps that are known to be the same input, by their origin, are paired outright. Between
// those, and in two files, steps are paired by their commands, with the fewest steps left out or changed.
import type { Step } from '../trace/step.ts';
import { stringify } from '../values/encode.ts';
import { getOrAdd } from '../values/get-or-add.ts';
import type { Comparable } from './compare.ts';

/** The `count` steps after step `a` of one run are the same inputs as those after step `b` of another. */
export interface SharedSteps {
  a: number;
  b: number;
  count: number;
}

/** A step of each run. Where `only` one run has the step, the other's number is that of its step before. */
export interface StepPair {
  a: number;
  b: number;
  only?: 'a' | 'b';
}

/** How far ahead commands are looked at to find where two runs meet again. Half as many steps are paired at a time. */
export const LOOK_AHEAD = 512;

// What a difference costs. To change a command is cheaper than to drop it and add another.
const NEW_FIELDS = 2;
const ONE_SIDED = 3;
const NEW_TYPE = 4;
const NEVER = 2 * ONE_SIDED + 1;

/** The step of run `a` that is the same input as a step of run `b`, if one is known to be. */
export function counterpartOf(shared: readonly SharedSteps[], step: number): number | undefined {
  const stretch = shared.find(({ b, count }) => b < step && step <= b + count);
  return stretch && stretch.a + step - stretch.b;
}

/** Every pair after `from`, in order. The runs' lengths are read afresh as it goes, so they may be filled meanwhile. */
export function* pairSteps(
  a: Comparable,
  b: Comparable,
  shared: readonly SharedSteps[],
  from: StepPair = { a: 0, b: 0 },
): Generator<StepPair> {
  let at = from;
  let index = 0;
  while (at.a < a.stepCount || at.b < b.stepCount) {
    while (shared[index] && shared[index]!.a + shared[index]!.count <= at.a) index++;
    const next = shared[index];
    const [endA, endB] = next ? [next.a, next.b] : [a.stepCount, b.stepCount];
    if (at.a >= endA && at.b >= endB) yield (at = after(at));
    else if (at.a >= endA || at.b >= endB) yield (at = after(at, at.a < endA ? 'a' : 'b'));
    else if (haveSameInput(a, at.a + 1, b, at.b + 1)) yield (at = after(at));
    else {
      const numbers = new Map<string, number>();
      const ours = inputsAhead(a, at.a, endA, !next, numbers);
      const theirs = inputsAhead(b, at.b, endB, !next, numbers);
      for (const only of lineUp(ours, theirs)) yield (at = after(at, only));
    }
  }
}

function after({ a, b }: StepPair, only?: 'a' | 'b'): StepPair {
  return only === 'a' ? { a: a + 1, b, only } : only === 'b' ? { a, b: b + 1, only } : { a: a + 1, b: b + 1 };
}

/** A step's input with a number for each text, as it is compared many times over. */
interface InputKey {
  /** An edit or a restore, which is never a version of a command. */
  isEdit: boolean;
  type: number;
  whole: number;
}

function keyOf({ command, edit, calls, effects }: Step, numbers: Map<string, number>): InputKey {
  const numberOf = (text: string): number => getOrAdd(numbers, text, () => numbers.size);
  if (edit) return { isEdit: true, type: numberOf(edit.label), whole: edit.restore === undefined ? 0 : 1 };
  // A step that was imported has no command.
  const type = command?.type ?? calls[0]?.name ?? effects[0]?.effect.type ?? '';
  return { isEdit: false, type: numberOf(type), whole: numberOf(stringify(command ?? effects[0]?.effect ?? null)) };
}

function haveSameInput(a: Comparable, i: number, b: Comparable, j: number): boolean {
  if (a.line(i) === b.line(j)) return true;
  const numbers = new Map<string, number>();
  return costOf(keyOf(a.placed(i).step, numbers), keyOf(b.placed(j).step, numbers)) === 0;
}

function costOf(x: InputKey, y: InputKey): number {
  if (x.isEdit !== y.isEdit) return NEVER;
  return x.type !== y.type ? NEW_TYPE : x.whole === y.whole ? 0 : NEW_FIELDS;
}

interface Inputs {
  keys: InputKey[];
  /** Others come after these. */
  isCut: boolean;
}

function inputsAhead(
  run: Comparable,
  step: number,
  end: number,
  toItsEnd: boolean,
  numbers: Map<string, number>,
): Inputs {
  const length = Math.min(LOOK_AHEAD, end - step);
  const keys = Array.from({ length }, (_, index) => keyOf(run.placed(step + 1 + index).step, numbers));
  return { keys, isCut: step + length < end || (toItsEnd && run.unfinished === true) };
}

/** The cheapest way through two lists of inputs, as the `only` of each pair. It stops well short of where one is cut. */
function lineUp(ours: Inputs, theirs: Inputs): StepPair['only'][] {
  const [rows, columns] = [ours.keys.length, theirs.keys.length];
  const pairing = (i: number, j: number): number => costOf(ours.keys[i]!, theirs.keys[j]!);

  // `costs[i][j]` is that of lining up what is left from those indexes on. What lies beyond a cut is unknown, and free.
  const costs = Array.from({ length: rows + 1 }, () => new Int32Array(columns + 1));
  for (let i = 0; i < rows && !theirs.isCut; i++) costs[i]![columns] = (rows - i) * ONE_SIDED;
  for (let j = 0; j < columns && !ours.isCut; j++) costs[rows]![j] = (columns - j) * ONE_SIDED;
  for (let i = rows - 1; i >= 0; i--) {
    const [row, below] = [costs[i]!, costs[i + 1]!];
    for (let j = columns - 1; j >= 0; j--)
      row[j] = Math.min(pairing(i, j) + below[j + 1]!, ONE_SIDED + below[j]!, ONE_SIDED + row[j + 1]!);
  }

  const moves: StepPair['only'][] = [];
  const [lastRow, lastColumn] = [ours.isCut ? rows / 2 : rows, theirs.isCut ? columns / 2 : columns];
  for (let i = 0, j = 0; i < lastRow && j < lastColumn;) {
    const cost = costs[i]![j]!;
    const isPair = cost === pairing(i, j) + costs[i + 1]![j + 1]!;
    const [canDrop, canAdd] = [cost === ONE_SIDED + costs[i + 1]![j]!, cost === ONE_SIDED + costs[i]![j + 1]!];
    // An edit comes first where it can, since it explains what follows.
    const only = isPair ? undefined : canDrop && !(canAdd && theirs.keys[j]!.isEdit) ? 'a' : 'b';
    moves.push(only);
    if (only !== 'b') i++;
    if (only !== 'a') j++;
  }
  return moves;
}
