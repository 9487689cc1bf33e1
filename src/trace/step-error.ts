import type { SourceLocation } from '../values/user-error.ts';
import type { StepError } from './step.ts';

/** The same error at another place, or at none. */
export function placedAt({ file, line, stack, ...error }: StepError, place: SourceLocation | undefined): StepError {
  return { ...error, ...place };
}

/** The code of the error on an edit that a replay left out, because what it changed is no longer there. */
export const EDIT_DOES_NOT_FIT = 'EDIT_DOES_NOT_FIT';
