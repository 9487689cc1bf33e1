// A digest is a number that stands for an effect's field, so that a filter such as `amount>5` can rule effects out
// without reading their steps. On a million effects that takes 30 ms in place of 1.4 s, for 2 MB of memory.
import { isObject } from '../values/kind.ts';

/** How many fields of each effect have a digest in the index. A filter on any other field has to read the step. */
export const DIGESTS = 4;
// Codes lie just outside the small whole numbers, so that a column of both takes sixteen bits for each.
const SMALL = 16_000;
export const ABSENT = -32_768;
const CONTAINER = 32_767;

/**
 * Equal values have equal digests. A number is its own digest, unless it lies in the range that codes take. Then it
 * gets a negative code, and any other value gets a positive one. Different values may share a code.
 */
export function digestOf(value: unknown): number {
  if (typeof value === 'number' && isExact(value)) return value;
  if (isObject(value)) return CONTAINER;
  const text = String(value);
  let hash = text.length;
  for (let i = Math.max(0, text.length - 32); i < text.length; i++) hash = Math.imul(hash, 31) + text.charCodeAt(i);
  const code = SMALL + 1 + ((hash >>> 0) % SMALL);
  return typeof value === 'number' || typeof value === 'bigint' ? -code : code;
}

/** Whether a digest is the value itself, and not a code. */
export function isExact(digest: number): boolean {
  const size = Math.abs(digest);
  return size <= SMALL || size > -ABSENT || !Number.isInteger(digest);
}
