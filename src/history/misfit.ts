// A trace has no step numbers or checksums. But each change says what it replaced, so where a step is missing, doubled
// or out of order, a later change finds another value than it expects.
import { applyChange, MisfitError, type Change } from '../values/change.ts';
import { contrastValues, whereText } from '../values/contrast.ts';
import { equal } from '../values/equal.ts';
import { formatPath } from '../values/path.ts';

/** Throws unless a change replaced what it says. The order of keys does not count, as other languages do not keep it. */
export function assertFollows({ op, path, before }: Change, replaced: unknown): void {
  if (op === 'insert' || equal(replaced, before)) return;
  const contrast = contrastValues(before, replaced);
  const expected = `this step found ${formatPath(path)} to be ${contrast.first}`;
  throw new MisfitError(`${expected}, but the steps before it leave ${contrast.second}${whereText(contrast)}`);
}

/** Applies changes in place, as `applyChanges` does, and throws at one that does not follow. */
export function applyFollowing(state: unknown, changes: readonly Change[]): void {
  for (const change of changes) assertFollows(change, applyChange(state, change));
}
