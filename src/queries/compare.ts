import type { Comparable } from '../history/compare.ts';
import { comparePairs, differenceAt, type CompareOptions } from '../history/differences.ts';
import type { History } from '../history/history.ts';
import { counterpartOf, type StepPair } from '../history/pair-steps.ts';
import { comparePlay } from '../history/same-play.ts';
import { scanOf } from '../history/scan-differences.ts';
import { finishInSlices, runBriefly, type Task } from '../history/task.ts';
import type { Change } from '../values/change.ts';
import { diff as diffValues } from '../values/diff.ts';
import type { ComparedStep, Comparison, LaterDifference, TraceDiff } from './answers.ts';

/** Which steps of two runs are the same inputs, and what to call each run. */
export type RunRelation = Pick<CompareOptions, 'shared' | 'names'>;

/** Where two runs first differ, in brief. */
export async function compare(a: History, b: History, relation: RunRelation = {}): Promise<Comparison> {
  const scan = scanOf(a, b, relation.shared);
  await finishInSlices(scan.advance(() => scan.found.length > 0));
  const [pair] = scan.found;
  if (!pair) return { summary: 'The two are the same.' };
  const { summary, effect } = differenceAt(a, b, pair, false, relation.names)!;
  return { step: pair.b, pair, summary, effect };
}

/** A step of `b` beside its counterpart in `a`, or one pair, and its place among all the differences. */
export function compareAt(a: History, b: History, at: number | StepPair, relation: RunRelation = {}): ComparedStep {
  const scan = scanOf(a, b, relation.shared);
  const { done } = runBriefly(scan.advance());
  const pair = typeof at === 'number' ? scan.pairOf(Math.min(at, b.stepCount)) : at;
  const answer: ComparedStep = { total: scan.found.length, ...(!done && { partial: true }) };
  if (!pair) return answer;
  const before = scan.countBefore(pair);
  const found = differenceAt(a, b, pair, before > 0 || !scan.hasReached(pair), relation.names);
  const isListed = scan.found[before]?.a === pair.a && scan.found[before].b === pair.b;
  return {
    ...{ ...answer, pair, summary: found?.summary, effect: found?.effect },
    number: isListed ? before + 1 : undefined,
    previous: scan.found[before - 1],
    next: scan.found[before + Number(isListed)],
  };
}

/** For those of some steps of `b` that play differently from the same input in `a`: how. Its cost follows their number. */
export function playedDifferently(
  a: History,
  b: History,
  steps: readonly number[],
  { shared = [], names }: RunRelation,
): Promise<Map<number, string>> {
  function* check(): Task<Map<number, string>> {
    const summaries = new Map<number, string>();
    for (const step of steps) {
      const counterpart = counterpartOf(shared, step);
      const found = counterpart && comparePlay(a, counterpart, b, step, names);
      if (found) summaries.set(step, found.summary);
      yield;
    }
    return summaries;
  }
  return finishInSlices(check());
}

interface DiffOptions extends Pick<CompareOptions, 'shared' | 'from'> {
  /** How many differences to list after the first. Without it, none is looked for. */
  most?: number | undefined;
  /** How many steps to compare after the first difference. Without it, all. */
  reach?: number | undefined;
  /** Is awaited when a pair has been compared, and before the states after it are asked for. */
  afterPair?: (pair: StepPair) => Promise<void>;
}

/** The first difference in full, with both steps and the difference in state, and then the later ones in brief. */
export async function diff(a: Comparable, b: Comparable, options: DiffOptions = {}): Promise<TraceDiff> {
  const { most, reach = Infinity, afterPair } = options;
  let compared = 0;
  let answer: TraceDiff | undefined;
  const later: LaterDifference[] = [];
  for (const [pair, found] of comparePairs(a, b, options)) {
    const [first, second] = [pair.only === 'b' ? null : pair.a, pair.only === 'a' ? null : pair.b];
    const sides = found && !answer && [first ? a.placed(first) : undefined, second ? b.placed(second) : undefined];
    if (answer && ++compared > reach) return { ...answer, onlyNext: reach } as TraceDiff;
    if (afterPair) await afterPair(pair);
    if (sides) {
      answer = { same: false, ...found, step: first ?? second!, sides, state: compareState(a, b, pair) };
      if (most === undefined) break;
      Object.assign(answer, { later, more: false });
    } else if (found && later.length === most) return { ...answer!, more: true } as TraceDiff;
    else if (found) later.push({ first, second, kind: found.kind, summary: found.summary });
  }
  return answer ?? { same: true, steps: a.stepCount, effects: a.effectCount };
}

/** The same for a run and its replay, whose steps pair by number. Those before step `from` are known to agree. */
export function diffReplay(run: Comparable, replayed: Comparable, from: number, all = false): Promise<TraceDiff> {
  return diff(run, replayed, {
    shared: [{ a: 0, b: 0, count: Math.min(run.stepCount, replayed.stepCount) }],
    from: from > 0 ? { pair: { a: from - 1, b: from - 1 }, parted: false } : undefined,
    most: all ? Infinity : undefined,
  });
}

/** From `a`'s state to `b`'s, each after its step of the pair. */
export function compareState(a: Comparable, b: Comparable, pair: StepPair): Change[] {
  return diffValues(a.stateAt({ step: pair.a }), b.stateAt({ step: pair.b }));
}
