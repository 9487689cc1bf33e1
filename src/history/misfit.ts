// A trace has no step numbers or checksums. But each change says what it replaced, so where a step is missing, doubled
// or out of order, a later change finds another value than it expects, or no such place at all. So does one of an
// unchecked game that wrote to its state outside its handlers. That trace is a true record, so neither kind is refused:
// both open with a notice. A change that has no place is left out of the state.
import { NO_PLACE, noPlaceFor, type Change } from '../values/change.ts';
import { contrastValues, whereText } from '../values/contrast.ts';
import { equal } from '../values/equal.ts';
import { formatPath } from '../values/path.ts';

/** The first step of a run that does not follow from those before it, and what to tell the user. */
export interface Misfit {
  step: number;
  notice: string;
}

/** Nothing if a change replaced what it says. The order of keys does not count, as other languages do not keep it. */
export function misfitOf(step: number, change: Change, replaced: unknown): Misfit | undefined {
  const { op, path, before } = change;
  if (replaced === NO_PLACE) return misfitAt(step, noPlaceFor(change));
  if (op === 'insert' || equal(replaced, before)) return undefined;
  const contrast = contrastValues(before, replaced);
  const found = `it found ${formatPath(path)} to be ${contrast.first}`;
  return misfitAt(step, `${found}, but they leave ${contrast.second}${whereText(contrast)}`);
}

function misfitAt(step: number, reason: string): Misfit {
  const notice =
    `Step ${step} does not follow from the steps before it: ${reason}. A step is missing, doubled or out of order, or ` +
    'the game wrote to its state outside an apply handler, so a state shown for this run may never have existed. ' +
    'Use an untouched copy of the trace, or record it again on a checked engine.';
  return { step, notice };
}
