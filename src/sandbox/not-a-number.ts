import type { Step, StepError } from '../trace/step.ts';
import { identical } from '../values/equal.ts';
import { formatValue } from '../values/format.ts';
import { isObject } from '../values/kind.ts';
import { childAt, entriesOf, formatPath, MISSING, type Path } from '../values/path.ts';
import { errorChain } from './mismatch.ts';
import type { Instance } from './sandbox.ts';

/** A place that held `before`, or was not there, and now holds NaN or `undefined`. */
interface SpoiltNumber {
  path: Path;
  before: unknown;
  after: unknown;
}

/** The first effect of a step that turned a number into NaN or `undefined`, or wrote NaN where there was none. */
export function findNotANumber({ game, explain }: Instance, step: Step): StepError | undefined {
  for (let index = 0; index < step.effects.length; index++) {
    const { type } = step.effects[index]!.effect;
    const spoilt = spoiltBy(step, index);
    if (!spoilt || game.intended?.notANumber?.includes(type)) continue;
    const { path, before, after } = spoilt;
    const what =
      before === MISSING
        ? `wrote NaN to ${formatPath(path)}`
        : `turned ${formatPath(path)} from ${formatValue(before)} into ${String(after)}`;
    const remedy = `Look for a field that is missing or misspelt. If it is meant, add "${type}" to intended.notANumber.`;
    const placed = explain(undefined, errorChain(step, { effect: index }));
    return { ...placed, code: 'NOT_A_NUMBER', message: `${type} ${what}. ${remedy}`, effect: index };
  }
  return undefined;
}

/** `effect` is an index into the step's. */
export function spoiltBy(step: Step, effect: number): SpoiltNumber | undefined {
  for (const { op, path, before, after } of step.effects[effect]!.changes) {
    const spoilt = op !== 'remove' && spoiltIn(op === 'set' ? before : MISSING, after);
    if (spoilt && !wasMoved(step, after)) return { ...spoilt, path: [...path, ...spoilt.path] };
  }
  return undefined;
}

function spoiltIn(before: unknown, after: unknown): SpoiltNumber | undefined {
  if (!isObject(after)) {
    const isSpoilt = Number.isNaN(after) || (after === undefined && typeof before === 'number');
    return isSpoilt && !Number.isNaN(before) ? { path: [], before, after } : undefined;
  }
  for (const [key, value] of entriesOf(after)) {
    if (!isObject(value) && value !== undefined && !Number.isNaN(value)) continue;
    const spoilt = spoiltIn(childAt(before, key), value);
    if (spoilt) return { ...spoilt, path: [key, ...spoilt.path] };
  }
  return undefined;
}

/** Whether the step took the same object out of some other place, so that its NaN is not new. */
function wasMoved({ effects }: Step, value: unknown): boolean {
  return isObject(value) && effects.some(({ changes }) => changes.some(({ before }) => identical(before, value)));
}
