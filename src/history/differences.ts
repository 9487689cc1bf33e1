import { describeEnds, describeExtra, type Divergence, type Names } from '../trace/divergence.ts';
import { noteAgreement, stepsAgreed } from './agreement.ts';
import { divergenceAt, type Comparable } from './compare.ts';
import { pairSteps, type SharedSteps, type StepPair } from './pair-steps.ts';
import { comparePlay } from './same-play.ts';

export interface CompareOptions {
  /** The steps that are known to be the same inputs. */
  shared?: readonly SharedSteps[];
  names?: Names;
  /** A pair that was reached before, to go on from, and whether the runs had parted by then. */
  from?: { pair: StepPair; parted: boolean } | undefined;
}

/**
 * Goes through two runs side by side, from their starts, and gives each pair of steps with what differs in it. Up to the
 * first difference anything counts, so runs with none are the same in all. After it, only what plays differently does.
 * All that one run has after the other has ended is one last difference. Of the first steps that are known to agree, it
 * gives only the last pair.
 */
export function* comparePairs(
  a: Comparable,
  b: Comparable,
  { shared = [], names, from }: CompareOptions,
): Generator<[StepPair, Divergence | undefined]> {
  let parted = from?.parted ?? false;
  let start = from?.pair;
  if (!start) {
    const agreed = Math.min(
      stepsAgreed(a, b),
      ...shared.map((each) => (each.a === each.b ? Infinity : Math.min(each.a, each.b))),
    );
    const found = agreed > 0 ? undefined : divergenceAt(a, b, 0, names);
    parted = found !== undefined;
    yield [(start = { a: agreed, b: agreed }), found];
  }
  for (const pair of pairSteps(a, b, shared, start)) {
    const found = differenceAt(a, b, pair, parted, names);
    if (found && !parted && !from) noteAgreement(a, b, Math.min(pair.a, pair.b) - 1);
    parted ||= found !== undefined;
    yield [pair, found];
    if (found?.kind === 'length') return;
  }
  if (!parted && !from) noteAgreement(a, b, a.stepCount);
}

/** `parted` tells whether there is a difference before this pair. */
export function differenceAt(
  a: Comparable,
  b: Comparable,
  pair: StepPair,
  parted: boolean,
  names?: Names,
): Divergence | undefined {
  const { only } = pair;
  if (!only) return parted ? comparePlay(a, pair.a, b, pair.b, names) : divergenceAt(a, b, pair.a, names);
  const [longer, shorter, reached] = only === 'a' ? [a, b, pair.b] : [b, a, pair.a];
  const { step } = longer.placed(pair[only]);
  if (reached < shorter.stepCount || shorter.unfinished) return describeExtra(step, pair[only], only, names);
  return describeEnds(a.stepCount, b.stepCount, { only, number: pair[only], step }, names);
}
