import { clone } from '../values/clone.ts';
import { hasFields, kindOf, setField, type Fields } from '../values/kind.ts';
import { MISSING, valueAt } from '../values/path.ts';
import type { Tagged } from '../values/tagged.ts';

// Enough for a point in space. An effect that carries a whole level would otherwise give hundreds of mutants.
const MOST_INNER_FIELDS = 3;

/** The paths in an effect that `withChangedField` can change. Of a field that holds an object, the first few inside. */
export function changeableFields(effect: Tagged): string[][] {
  const found: string[][] = [];
  function add(value: unknown, path: string[], most: number): void {
    if (!hasFields(kindOf(value))) return void (changed(value, []) !== MISSING && found.push(path));
    for (const [key, child] of Object.entries(value as Fields))
      if (found.length < most) add(child, [...path, key], most);
  }
  for (const [key, value] of Object.entries(effect))
    if (key !== 'type') add(value, [key], found.length + MOST_INNER_FIELDS);
  return found;
}

/** A copy with another value at `field`, or the effect itself if it has nothing there to change. */
export function withChangedField(effect: Tagged, field: readonly string[], texts: readonly string[]): Tagged {
  const copy = clone(effect);
  const parent = valueAt(copy, field.slice(0, -1));
  const value = hasFields(kindOf(parent)) ? changed(valueAt(copy, field), texts) : MISSING;
  if (value === MISSING) return effect;
  setField(parent as Fields, field.at(-1)!, value);
  return copy;
}

/** The nearest wrong value of the same type, since a wild one would crash the game and prove nothing of the tests. */
function changed(value: unknown, texts: readonly string[]): unknown {
  if (typeof value === 'number') return value + 1 > value ? value + 1 : 0;
  if (typeof value === 'bigint') return value + 1n;
  if (typeof value === 'boolean') return !value;
  if (typeof value === 'string') return texts.find((text) => text !== value) ?? `${value}?`;
  if (value instanceof Date) return new Date((value.getTime() || 0) + 1);
  if (value instanceof Set) return value.size > 0 ? new Set([...value].slice(0, -1)) : MISSING;
  if (value instanceof Map) return value.size > 0 ? new Map([...value].slice(0, -1)) : MISSING;
  const isList = Array.isArray(value) || kindOf(value) === 'typed';
  return isList && (value as unknown[]).length > 0 ? (value as unknown[]).slice(0, -1) : MISSING;
}
