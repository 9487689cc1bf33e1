import { problemOf, type Problem } from '../../src/values/user-error.ts';

/** Runs work, and gives its problem if it fails. */
export async function problemIn(work: () => unknown): Promise<Problem | undefined> {
  try {
    await work();
  } catch (error) {
    return problemOf(error);
  }
}
