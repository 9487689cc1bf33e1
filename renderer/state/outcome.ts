import type { Outcome, Problem } from '../../src/server/api.ts';

export function valueOf<T>(outcome: Outcome<T> | undefined): T | undefined {
  return outcome?.ok ? outcome.value : undefined;
}

export function problemOf(outcome: Outcome<unknown> | undefined): Problem | undefined {
  return outcome && !outcome.ok ? outcome.problem : undefined;
}

export function refusal(message: string): Outcome<never> {
  return { ok: false, problem: { code: 'BAD_INPUT', message } };
}

/** Runs work that may throw, as a parser or a lost connection does, and gives what was thrown as a problem. */
export async function settle<T>(work: () => Promise<Outcome<T>> | Outcome<T>): Promise<Outcome<T>> {
  try {
    return await work();
  } catch (error) {
    return refusal(error instanceof Error ? error.message : String(error));
  }
}
