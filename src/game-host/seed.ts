import { UserError } from '../values/user-error.ts';

/** A seed as the user typed it, in the form that a trace holds. */
export function parseSeed(text: string): string {
  if (/^\s*(\d{1,20}|0x[\da-f]{1,16})\s*$/i.test(text) && BigInt(text) < 2n ** 64n) return String(BigInt(text));
  throw new UserError('A seed is a whole number from 0 to 18446744073709551615.');
}
