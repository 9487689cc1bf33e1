import { classNameOf, standInFor, type Classes } from './classes.ts';
import { childrenOf } from './clone.ts';
import { formatValue } from './format.ts';
import { isObject, kindOf, MAX_DEPTH, refuseDepth, TYPED_ARRAYS, ValueError, type Fields } from './kind.ts';

// Saves, steps and messages wrap game data in a few levels of their own.
const DEEPEST = MAX_DEPTH + 16;

/** The objects that stand at several paths, each with its id once it has been written. */
interface Sharing {
  ids: Map<unknown, number>;
  written: number;
}

/** JSON text from which `parse` gives an equal value back. */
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

/** As `encode`, but an object that stands at several paths is written once, so that `decodeState` makes it one again. */
export function encodeState(state: unknown): unknown {
  const ids = new Map<unknown, number>();
  // A Set visits what is added to it on the way.
  const found = new Set(isObject(state) ? [state] : []);
  for (const value of found) {
    for (const child of childrenOf(value)) {
      if (!isObject(child)) continue;
      if (found.has(child)) ids.set(child, 0);
      else found.add(child);
    }
  }
  return encode(state, 0, { ids, written: 0 });
}

/** The value as plain JSON, with `{ "$": tag, "v": … }` for all that JSON lacks. Parts that need no tag are not copied. */
export function encode(value: unknown, depth = 0, sharing?: Sharing): unknown {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return value;
  if (typeof value === 'number') {
    if (Object.is(value, -0)) return { $: 'number', v: '-0' };
    return Number.isFinite(value) ? value : { $: 'number', v: String(value) };
  }
  if (value === undefined) return { $: 'undefined' };
  if (typeof value === 'bigint') return { $: 'bigint', v: String(value) };
  if (depth++ > DEEPEST) refuseDepth();
  const id = sharing?.ids.get(value);
  if (id === undefined) return encodeObject(value, depth, sharing);
  if (id > 0) return { $: 'ref', id };
  sharing!.ids.set(value, ++sharing!.written);
  return { $: 'shared', id: sharing!.written, v: encodeObject(value, depth, sharing) };
}

function encodeObject(value: object | symbol, depth: number, sharing: Sharing | undefined): unknown {
  switch (kindOf(value)) {
    case 'array':
      return encodeItems(value as unknown[], depth, sharing);
    case 'object': {
      const v = encodeFields(value as Fields, depth, sharing);
      if (!(value instanceof Object)) return { $: 'dictionary', v };
      return '$' in v ? { $: 'object', v } : v;
    }
    case 'instance':
      return {
        $: 'class',
        name: classNameOf(value as Fields),
        v: encodeFields({ ...(value as Fields) }, depth, sharing),
      };
    case 'map':
      return { $: 'Map', v: Array.from(value as Map<unknown, unknown>, (entry) => encodeItems(entry, depth, sharing)) };
    case 'set':
    case 'typed':
      return { $: classNameOf(value as object), v: encodeItems([...(value as Iterable<unknown>)], depth, sharing) };
    case 'date':
      return { $: 'Date', v: (value as Date).toJSON() };
    default:
      throw new ValueError(`${formatValue(value)} is not game data`);
  }
}

function encodeItems(items: unknown[], depth: number, sharing: Sharing | undefined): unknown[] {
  let result = items;
  for (let i = 0; i < items.length; i++) {
    const original = items[i];
    const item = original === undefined && !(i in items) ? { $: 'hole' } : encode(original, depth, sharing);
    if (item === original) continue;
    if (result === items) result = [...items];
    result[i] = item;
  }
  return result;
}

function encodeFields(fields: Fields, depth: number, sharing: Sharing | undefined): Fields {
  let result = fields;
  for (const key in fields) {
    const original = fields[key];
    const item = encode(original, depth, sharing);
    if (item === original) continue;
    if (result === fields) result = { ...fields };
    result[key] = item;
  }
  return result;
}

/** The inverse of `encodeState`. It reuses the JSON that it is given. */
export function decodeState(json: unknown, classes?: Classes): unknown {
  return decode(json, classes, 0, new Map());
}

/** The inverse of `encode`. It reuses the JSON that it is given. */
export function decode(json: unknown, classes?: Classes, depth = 0, shared?: Map<unknown, unknown>): unknown {
  if (!isObject(json)) return json;
  if (depth > DEEPEST) refuseDepth();
  const children = <T extends object>(container: T): T => {
    const list = Array.isArray(container);
    for (const key of list ? container.keys() : Object.keys(container)) {
      const child = (container as Fields)[key];
      if (list && container === json && (child as Fields | null)?.$ === 'hole') delete (container as Fields)[key];
      else if (isObject(child)) (container as Fields)[key] = decode(child, classes, depth + 1, shared);
    }
    return container;
  };
  if (Array.isArray(json) || !('$' in json)) return children(json);
  const { $: tag, v, id, name } = json as Fields;
  if (tag === 'undefined') return undefined;
  if (tag === 'Date' && v === null) return new Date(NaN);
  if (tag === 'ref' && shared?.has(id)) return shared.get(id);
  if (tag === 'shared' && shared && !shared.has(id) && isObject(v) && (v as Fields).$ !== tag) {
    return shared.set(id, decode(v, classes, depth, shared)).get(id);
  }
  if (typeof v === 'string') {
    if (tag === 'number' && /^(NaN|-?Infinity|-0)$/.test(v)) return Number(v);
    if (tag === 'bigint' && /^-?\d+$/.test(v)) return BigInt(v);
    if (tag === 'Date' && !Number.isNaN(Date.parse(v))) return new Date(v);
  } else if (Array.isArray(v)) {
    // A collection must hold all that is listed: no key twice, and no number that its type would round or wrap.
    if (tag === 'Set' || (tag === 'Map' && v.every((entry) => Array.isArray(entry) && entry.length === 2))) {
      const collection = tag === 'Set' ? new Set(children(v)) : new Map(v.map(children));
      if (collection.size === v.length) return collection;
    } else if (Object.hasOwn(TYPED_ARRAYS, tag as string)) {
      const type = (tag as string).startsWith('Big') ? 'bigint' : 'number';
      if (children(v).every((item) => typeof item === type)) {
        const typed = new TYPED_ARRAYS[tag as 'Int8Array'](v);
        if (tag === 'Float32Array' || typed.every((item, i) => Object.is(item, v[i]))) return typed;
      }
    }
  } else if (isObject(v)) {
    if (tag === 'object') return children(v);
    if (tag === 'dictionary') return Object.setPrototypeOf(children(v), null);
    if (tag === 'class' && typeof name === 'string') {
      const prototype = classes ? classes.get(name) : standInFor(name);
      if (!prototype) throw new ValueError(`the class ${formatValue(name)} is not in the game's "classes"`);
      return Object.setPrototypeOf(children(v), prototype);
    }
  }
  throw new ValueError(
    `${formatValue(json)} is not a valid tagged value; write a field named "$" as {"$":"object","v":{"$":…}}`,
  );
}
