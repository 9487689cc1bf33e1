import { isObject } from '../values/kind.ts';

/** How many fields of each effect have a digest in the index. A filter on any other field has to read the step. */
export const DIGESTS = 4;
/** A whole number up to this size is its own digest. */
const EXACT = 16_000;
export const ABSENT = -32_768;
const CONTAINER = 32_767;

/** Sixteen bits that are equal for equal values. Numbers that are not exact lie below `-EXACT`, other values above `EXACT`. */
export function digestOf(value: unknown): number {
  if (typeof value === 'number' && Number.isInteger(value) && Math.abs(value) <= EXACT) return value;
  if (isObject(value)) return CONTAINER;
  const text = String(value);
  let hash = text.length;
  for (let i = Math.max(0, text.length - 32); i < text.length; i++) hash = Math.imul(hash, 31) + text.charCodeAt(i);
  const code = EXACT + 1 + ((hash >>> 0) % EXACT);
  return typeof value === 'number' || typeof value === 'bigint' ? -code : code;
}

/** Takes up to four times the room, and keeps nearly every number as itself. */
export function wideDigestOf(value: unknown): number {
  return typeof value === 'number' && isExact(value) ? value : digestOf(value);
}

/** Whether a digest is the value itself. */
export function isExact(digest: number): boolean {
  const size = Math.abs(digest);
  return size <= EXACT || size > -ABSENT || !Number.isInteger(digest);
}
