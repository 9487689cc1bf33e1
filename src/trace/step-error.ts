import type { SourceLocation } from '../values/user-error.ts';
import type { StepError } from './step.ts';

/** The same error at another place, or at none. */
export function placedAt({ file, line, stack, ...error }: StepError, place: SourceLocation | undefined): StepError {
  return { ...error, ...place };
}
