import { parse } from '../../src/values/encode.ts';
import { problemOf, UserError, type Problem } from '../../src/values/user-error.ts';

/** Runs work, and gives its problem if it fails. */
export async function problemIn(work: () => unknown): Promise<Problem | undefined> {
  try {
    await work();
  } catch (error) {
    return problemOf(error);
  }
}

/** Reads a value that the user typed as JSON. */
export function parseTyped(text: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    throw error instanceof SyntaxError ? new UserError(error.message) : error;
  }
}
