import { classNameOf, standInFor, type Classes } from './classes.ts';
import { formatValue } from './format.ts';
import { isObject, kindOf, MAX_DEPTH, refuseDepth, setField, TYPED_ARRAYS, ValueError, type Fields } from './kind.ts';

// Saves, steps and messages wrap game data in a few levels of their own.
const DEEPEST = MAX_DEPTH + 16;

/** JSON text from which `parse` gives the value back exactly. */
export function stringify(value: unknown): string {
  return JSON.stringify(encode(value));
}

/** Without `classes`, instances get stand-ins. Throws a `SyntaxError` or a `ValueError`. */
export function parse(text: string, classes?: Classes): unknown {
  const json: unknown = JSON.parse(text);
  return hasTags(text) ? decode(json, classes) : json;
}

/** False only where JSON text needs no decoding. */
export function hasTags(text: string): boolean {
  return text.includes('$"') || text.includes('\\u0024');
}

/** The value as plain JSON, with `{ "$": tag, "v": … }` for all that JSON lacks. Parts that need no tag are not copied. */
export function encode(value: unknown, depth = 0): unknown {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return value;
  if (typeof value === 'number') {
    if (Object.is(value, -0)) return { $: 'number', v: '-0' };
    return Number.isFinite(value) ? value : { $: 'number', v: String(value) };
  }
  if (value === undefined) return { $: 'undefined' };
  if (typeof value === 'bigint') return { $: 'bigint', v: String(value) };
  if (depth++ > DEEPEST) refuseDepth();

  switch (kindOf(value)) {
    case 'array':
      return encodeItems(value as unknown[], depth);
    case 'object': {
      const v = encodeFields(value as Fields, depth);
      if (!(value instanceof Object)) return { $: 'dictionary', v };
      return '$' in v ? { $: 'object', v } : v;
    }
    case 'instance':
      return { $: 'class', name: classNameOf(value), v: encodeFields({ ...value }, depth) };
    case 'map':
      return { $: 'Map', v: Array.from(value as Map<unknown, unknown>, (entry) => encodeItems(entry, depth)) };
    case 'set':
      return { $: 'Set', v: encodeItems([...(value as Set<unknown>)], depth) };
    case 'typed':
      return { $: classNameOf(value), v: encodeItems([...(value as Iterable<unknown>)], depth) };
    case 'date':
      return { $: 'Date', v: (value as Date).toJSON() };
    default:
      throw new ValueError(`${formatValue(value)} is not game data`);
  }
}

function encodeItems(items: unknown[], depth: number): unknown[] {
  let result = items;
  for (let i = 0; i < items.length; i++) {
    const item = encode(items[i], depth);
    if (item === items[i]) continue;
    if (result === items) result = [...items];
    result[i] = item;
  }
  return result;
}

function encodeFields(fields: Fields, depth: number): Fields {
  let result = fields;
  for (const key in fields) {
    const original = fields[key];
    const item = encode(original, depth);
    if (item === original) continue;
    if (result === fields) result = { ...fields };
    setField(result, key, item);
  }
  return result;
}

/** The inverse of `encode`. It reuses the JSON that it is given. */
export function decode(json: unknown, classes?: Classes, depth = 0): unknown {
  if (!isObject(json)) return json;
  if (depth++ > DEEPEST) refuseDepth();
  if (Array.isArray(json) || !('$' in json)) return decodeChildren(json, classes, depth);
  const value = decodeTag(json as Fields, classes, depth);
  if (value !== json) return value;
  throw new ValueError(
    `${formatValue(json)} is not a valid tagged value; write a field named "$" as {"$":"object","v":{"$":…}}`,
  );
}

function decodeChildren<T extends object>(json: T, classes: Classes | undefined, depth: number): T {
  for (const key of Array.isArray(json) ? json.keys() : Object.keys(json)) {
    const child = (json as Fields)[key];
    if (isObject(child)) setField(json, key, decode(child, classes, depth));
  }
  return json;
}

/** Gives `json` itself back where it is not a well-formed tag. */
function decodeTag(json: Fields, classes: Classes | undefined, depth: number): unknown {
  const { $: tag, v, name } = json;
  if (tag === 'undefined') return undefined;
  if (tag === 'Date' && v === null) return new Date(NaN);
  if (typeof v === 'string') {
    if (tag === 'number' && /^(NaN|-?Infinity|-0)$/.test(v)) return Number(v);
    if (tag === 'bigint' && /^-?\d+$/.test(v)) return BigInt(v);
    if (tag === 'Date' && !Number.isNaN(Date.parse(v))) return new Date(v);
  } else if (Array.isArray(v)) {
    if (tag === 'Set') return new Set(decodeChildren(v, classes, depth));
    if (tag === 'Map' && v.every((entry) => Array.isArray(entry) && entry.length === 2)) {
      return new Map(v.map((entry: [unknown, unknown]) => decodeChildren(entry, classes, depth)));
    }
    if (typeof tag === 'string' && Object.hasOwn(TYPED_ARRAYS, tag)) {
      const type = tag.startsWith('Big') ? 'bigint' : 'number';
      const Typed = TYPED_ARRAYS[tag as 'Int8Array'];
      if (decodeChildren(v, classes, depth).every((item) => typeof item === type)) return new Typed(v);
    }
  } else if (isObject(v)) {
    const fields = decodeChildren(v, classes, depth);
    if (tag === 'object') return fields;
    if (tag === 'dictionary') return Object.setPrototypeOf(fields, null);
    if (tag === 'class' && typeof name === 'string') {
      const prototype = classes ? classes.get(name) : standInFor(name);
      if (!prototype) throw new ValueError(`the class ${formatValue(name)} is not in the game's "classes"`);
      return Object.setPrototypeOf(fields, prototype);
    }
  }
  return json;
}
