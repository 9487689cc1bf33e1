// A variable can hold anything, and looking at it must not disturb the run. So these bypass the engine's proxies,
// and never call a getter.
import { nodeBehind } from '../core/store/keys.ts';
import { previewOf } from '../queries/previews.ts';
import { printable } from '../values/format.ts';
import { hasFields, isAtom, kindOf, setField, type TypedArray } from '../values/kind.ts';
import { entriesOf, fieldKey, sizeOf, type PathKey } from '../values/path.ts';
import type { ShownValue } from './answers.ts';

/** More values than a preview's one line can hold. */
const PREVIEWED = 80;
const DEEPEST = 64;

export const unguarded = (value: unknown): unknown => nodeBehind(value)?.target ?? value;

/** A value's children. A getter stands for itself. */
export function childrenIn(guarded: unknown): Iterable<[PathKey, unknown]> {
  const value = unguarded(guarded);
  return hasFields(kindOf(value)) ? fieldsIn(value as object) : entriesOf(value);
}

function* fieldsIn(object: object): Generator<[PathKey, unknown]> {
  for (const name of Object.keys(object)) {
    const field = Object.getOwnPropertyDescriptor(object, name)!;
    yield [fieldKey(name), field.get ?? field.value];
  }
}

/** A preview. It has a copy of the value too, if that is game data of no more than `whole` values. */
export function snapshot(guarded: unknown, whole = 0): ShownValue {
  if (isAtom(guarded)) return whole > 0 ? { ...previewOf(guarded), value: guarded } : previewOf(guarded);
  const original = unguarded(guarded);
  if (original instanceof Error || original instanceof RegExp)
    return { kind: 'foreign', text: printable(String(original).slice(0, 200)), size: 0 };
  let room = Math.max(PREVIEWED, whole);
  let isWhole = whole > 0;

  function copy(given: unknown, depth: number): unknown {
    const value = unguarded(given);
    const kind = kindOf(value);
    if (kind === 'foreign' || depth > DEEPEST) isWhole = false;
    if (kind === 'atom' || kind === 'foreign') return value;
    if (kind === 'date') return new Date(+(value as Date));
    if (kind === 'typed') {
      const kept = (value as TypedArray).slice(0, Math.max(room, PREVIEWED));
      if ((room -= (value as TypedArray).length) < 0) isWhole = false;
      return kept;
    }
    const entries: [unknown, unknown][] = [];
    for (const [key, child] of depth > DEEPEST ? [] : childrenIn(value)) {
      if (room-- <= 0) {
        isWhole = false;
        break;
      }
      entries.push([kind === 'map' ? copy(key, depth + 1) : key, copy(child, depth + 1)]);
    }
    if (kind === 'map') return new Map(entries);
    if (!hasFields(kind))
      return kind === 'set' ? new Set(entries.map(([, item]) => item)) : entries.map(([, item]) => item);
    const fields = Object.create(Object.getPrototypeOf(value) as object | null) as object;
    for (const [key, item] of entries) setField(fields, key as string, item);
    return fields;
  }

  const copied = copy(original, 0);
  const { kind, text } = previewOf(copied);
  return { kind, text, size: sizeOf(original), ...(isWhole && { value: copied }) };
}
