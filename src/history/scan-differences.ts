import { comparePairs } from './differences.ts';
import type { History } from './history.ts';
import { counterpartOf, LOOK_AHEAD, type SharedSteps, type StepPair } from './pair-steps.ts';
import type { Task } from './task.ts';

/** By the second history, the scan that it was last asked for. */
const scans = new WeakMap<History, DifferenceScan>();

/** The search for all the differences between two histories, as far as it has got. */
export function scanOf(a: History, b: History, shared: readonly SharedSteps[] = []): DifferenceScan {
  let scan = scans.get(b);
  if (scan?.a !== a) scans.set(b, (scan = new DifferenceScan(a, b)));
  scan.update(shared);
  return scan;
}

/** Every pair comes later than the one before it in at least one of the runs. */
const placeOf = ({ a, b }: StepPair): number => a + b;

/** It works only while it is asked, and goes on from near where it was when a history grows. */
class DifferenceScan {
  readonly a: History;
  /** The pairs that differ. Every step that only one run has is here, so all other pairs follow from these. */
  readonly found: StepPair[] = [];
  private readonly b: History;
  private shared: readonly SharedSteps[] = [];
  private lengths: [a: number, b: number] | undefined;
  private reached: StepPair | undefined;
  /** Nothing, once it has ended. */
  private pairs: ReturnType<typeof comparePairs> | undefined;

  constructor(a: History, b: History) {
    this.a = a;
    this.b = b;
  }

  update(shared: readonly SharedSteps[]): void {
    const { a, b, lengths, reached, found } = this;
    if (lengths?.[0] === a.stepCount && lengths[1] === b.stepCount) return;
    if (lengths && reached) {
      // Steps near the old ends may pair otherwise, now that more follow them.
      const roomAfter = (pair: StepPair): number => Math.min(lengths[0] - pair.a, lengths[1] - pair.b) - LOOK_AHEAD;
      const settled = found.findLastIndex((pair) => roomAfter(pair) >= 0) + 1;
      const [last = { a: 0, b: 0 }, next] = [found[settled - 1], found[settled]];
      const agreed = Math.min(
        roomAfter(last),
        next ? next.b - last.b - (next.only === 'a' ? 0 : 1) : reached.b - last.b,
      );
      found.length = settled;
      this.reached = agreed < 0 ? undefined : { a: last.a + agreed, b: last.b + agreed };
    }
    this.shared = shared;
    this.lengths = [a.stepCount, b.stepCount];
    this.pairs = comparePairs(a, b, { shared, from: this.reached && { pair: this.reached, parted: found.length > 0 } });
  }

  *advance(isEnough?: () => boolean): Task<void> {
    while (this.pairs && !isEnough?.()) {
      const { done, value } = this.pairs.next();
      if (done) this.pairs = undefined;
      else {
        this.reached = value[0];
        if (value[1]) this.found.push(value[0]);
      }
      yield;
    }
  }

  hasReached(pair: StepPair): boolean {
    return !this.pairs || (this.reached !== undefined && placeOf(this.reached) >= placeOf(pair));
  }

  /** How many differences come before a pair. */
  countBefore(pair: StepPair): number {
    return this.found.findLastIndex((each) => placeOf(each) < placeOf(pair)) + 1;
  }

  /** The pair that holds a step of the second history, if that is known yet. */
  pairOf(step: number): StepPair | undefined {
    if (step === 0) return { a: 0, b: 0 };
    const counterpart = counterpartOf(this.shared, step);
    if (counterpart) return { a: counterpart, b: step };
    if (this.pairs && (this.reached?.b ?? 0) < step) return undefined;
    const last = this.found.findLast(({ b, only }) => b < step || (b === step && only !== 'a')) ?? { a: 0, b: 0 };
    if (last.b === step) return last;
    const a = last.a + step - last.b;
    return a > this.a.stepCount ? { a: this.a.stepCount, b: step, only: 'b' } : { a, b: step };
  }
}
