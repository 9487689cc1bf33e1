import type { Change } from './change.ts';
import { Draft } from './draft.ts';
import { identical } from './equal.ts';

/**
 * Whether two lists of changes both fit `start` and leave the same state. One write can be recorded in several ways:
 * taking either of two equal elements from a list, say. `start` is not written to.
 */
export function sameWrites(start: unknown, a: readonly Change[], b: readonly Change[]): boolean {
  const [first, second] = [new Draft(start), new Draft(start)];
  return fits(first, a) && fits(second, b) && identical(first.root, second.root);
}

/** Applies changes, and tells whether each found what it says was there. */
export function fits(draft: Draft, changes: readonly Change[]): boolean {
  return changes.every(
    (change) => draft.apply(change) && (change.op === 'insert' || identical(draft.replaced, change.before)),
  );
}
