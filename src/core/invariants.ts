import type { Fields } from '../values/kind.ts';
import { refusePromise, VeraError, within } from './errors.ts';

/** Tests one invariant. It throws if the invariant does, or gives no answer. */
export function holds(name: string, test: (state: Fields) => unknown, state: Fields): boolean {
  let verdict: unknown;
  try {
    verdict = test(state);
    refusePromise(verdict, `The invariant ${name}`);
  } catch (thrown) {
    throw within([{ kind: 'invariant', name }], thrown);
  }
  if (verdict === undefined) throw invariantError(name, 'returned nothing. Return true or false.');
  return Boolean(verdict);
}

export function invariantError(name: string, what: string): VeraError {
  return within([{ kind: 'invariant', name }], new VeraError('INVARIANT', `The invariant ${name} ${what}`));
}
