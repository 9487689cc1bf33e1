import { ValueError } from './kind.ts';

/** What `read` gives, or `undefined` where the user's text cannot be read. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof ValueError) return undefined;
    throw error;
  }
}
