import { isObject } from '../values/kind.ts';

/** How many fields of each effect have a digest in the index. A filter on any other field has to read the step. */
export const DIGESTS = 4;
// Codes lie just outside the small whole numbers, so that a column of both takes sixteen bits for each.
const SMALL = 16_000;
export const ABSENT = -32_768;
const CONTAINER = 32_767;

/** Equal for equal values. Nearly every number is its own. Other numbers have a negative code, other values a positive. */
export function digestOf(value: unknown): number {
  if (typeof value === 'number' && isExact(value)) return value;
  if (isObject(value)) return CONTAINER;
  const text = String(value);
  let hash = text.length;
  for (let i = Math.max(0, text.length - 32); i < text.length; i++) hash = Math.imul(hash, 31) + text.charCodeAt(i);
  const code = SMALL + 1 + ((hash >>> 0) % SMALL);
  return typeof value === 'number' || typeof value === 'bigint' ? -code : code;
}

/** Whether a digest is the value itself, and no code. */
export function isExact(digest: number): boolean {
  const size = Math.abs(digest);
  return size <= SMALL || size > -ABSENT || !Number.isInteger(digest);
}
