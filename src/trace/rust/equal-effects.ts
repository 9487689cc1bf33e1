import { equal } from '../../values/equal.ts';
import { isObject, type Fields } from '../../values/kind.ts';

/**
 * Finds the numbers of the values that equal a given one. Order is left out: equal `HashSet`s can print differently.
 * An import takes about a third less time with these hashes than with a `Map` that is keyed by each value's text.
 */
export class EqualEffects {
  count = 0;
  private readonly byHash = new Map<number, { value: unknown; numbers: number[] }[]>();

  /** Values are numbered from 0. */
  add(value: unknown): void {
    const hash = hashOf(value);
    const groups = this.byHash.get(hash) ?? [];
    const group = groups.find((each) => equal(each.value, value));
    if (group) group.numbers.push(this.count++);
    else this.byHash.set(hash, [...groups, { value, numbers: [this.count++] }]);
  }

  /** The list grows as more are added. */
  of(value: unknown): number[] | undefined {
    return this.byHash.get(hashOf(value))?.find((each) => equal(each.value, value))?.numbers;
  }
}

function hashOf(value: unknown): number {
  let hash = 0;
  if (Number.isInteger(value) && ((value as number) | 0) === value) hash = mix(1, value);
  else if (!isObject(value)) {
    const text = String(value);
    for (let i = 0; i < text.length; i++) hash = mix(hash, text.charCodeAt(i));
  } else if (Array.isArray(value)) for (const item of value) hash = mix(hash, hashOf(item));
  else if (value instanceof Map || value instanceof Set) for (const item of value) hash ^= hashOf(item);
  else for (const key in value) hash ^= mix(hashOf(key), hashOf((value as Fields)[key]));
  return hash;
}

/** Thirty bits, which V8 keeps unboxed. */
function mix(hash: number, more: number): number {
  const word = Math.imul(Math.imul(hash, 0x85ebca6b) + more + 1, 0x7feb352d);
  return (word ^ (word >>> 15)) >> 2;
}
