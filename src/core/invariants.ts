import { formatValue } from '../values/format.ts';
import type { Fields } from '../values/kind.ts';
import { refusePromise, VeraError, within } from './errors.ts';

/** Tests one invariant. It throws if the invariant does, or gives no clear answer. */
export function holds(name: string, test: (state: Fields) => unknown, state: Fields): boolean {
  let verdict: unknown;
  try {
    verdict = test(state);
    refusePromise(verdict, `The invariant ${name}`);
  } catch (thrown) {
    throw within([{ kind: 'invariant', name }], thrown);
  }
  // A message or a list of offenders would count as true, and the invariant could never fail.
  if (verdict === undefined || (verdict && verdict !== true))
    throw invariantError(name, `returned ${verdict ? formatValue(verdict) : 'nothing'}. Return true or false.`);
  return Boolean(verdict);
}

export function invariantError(name: string, what: string): VeraError {
  return within([{ kind: 'invariant', name }], new VeraError('INVARIANT', `The invariant ${name} ${what}`));
}
