import { VeraError } from '../core/errors.ts';
import { RngController, type Rng } from '../core/rng.ts';
import type { Roll } from '../values/tagged.ts';

/** A generator for one test. */
export interface TestRng extends Rng {
  /** Every roll so far. */
  readonly drawn: readonly Roll[];
  /** Throws if a forced roll was never drawn. */
  assertDrawn(): void;
}

/**
 * A generator that gives `rolls`, in order: `pick` takes an index, and `null` leaves a roll to chance. A result that
 * the call could never give throws. So does a roll beyond the last, unless there is a `seed` to go on with.
 */
export function testRng(
  rolls: readonly (number | boolean | readonly number[] | null)[] = [],
  { seed }: { seed?: number | bigint } = {},
): TestRng {
  const random = new RngController(seed ?? 0);
  const drawn: Roll[] = [];
  random.forced = [...rolls];
  random.onRoll = (roll) => {
    if (drawn.push(roll) <= rolls.length || seed !== undefined) return;
    const call = `${roll.method}(${roll.args.join(', ')})`;
    throw new VeraError(
      'BAD_ROLL',
      `Roll ${drawn.length}, ${call}, has no forced result. Give it one, or pass a seed.`,
    );
  };
  return { ...random.rng, drawn, assertDrawn: () => random.assertDrawn() };
}
