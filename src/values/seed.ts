import { UserError } from './user-error.ts';

export const SEED_RANGE = 'a whole number from 0 to 18446744073709551615';

/** The seed that a number, or its decimal or hexadecimal digits, stands for, in the decimal form that files hold. */
export function toSeed(value: unknown): string | undefined {
  const text = typeof value === 'bigint' || Number.isSafeInteger(value) ? String(value) : value;
  const isWhole = typeof text === 'string' && /^\s*(\d+|0x[\da-f]+)\s*$/i.test(text);
  return isWhole && BigInt(text) < 2n ** 64n ? String(BigInt(text)) : undefined;
}

/** As `toSeed`, for a seed that the user typed. Throws a `UserError`. */
export function parseSeed(text: string): string {
  const seed = toSeed(text);
  if (seed === undefined) throw new UserError(`A seed is ${SEED_RANGE}.`);
  return seed;
}
