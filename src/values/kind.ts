import { UserError } from './user-error.ts';

export type TypedArray = (typeof TYPED_ARRAYS)[keyof typeof TYPED_ARRAYS]['prototype'];

/** An object whose own enumerable keys are its content: a plain object or an instance of a class. */
export type Fields = Record<string, unknown>;

/** `atom` is any primitive but a symbol; `foreign` is a symbol or a function, which game data may never hold. */
export type Kind = 'atom' | 'object' | 'instance' | 'array' | 'map' | 'set' | 'typed' | 'date' | 'foreign';

/** How deep game data may nest. Walks stop here, which is also how the fast ones notice a cycle. */
export const MAX_DEPTH = 1000;

export const TYPED_ARRAYS = {
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
};

// Kinds go by prototype, which a guard's proxy reports truly and which tells a subclass from its base.
const KINDS = new Map<unknown, Kind>([
  [null, 'object'],
  [Map.prototype, 'map'],
  [Set.prototype, 'set'],
  [Date.prototype, 'date'],
  ...Object.values(TYPED_ARRAYS).map((type) => [type.prototype, 'typed'] as const),
]);

/** A guarded Map, Set or Date has a prototype of its own, which names its kind under this key. */
export const GUARDED_KIND = Symbol.for('vera-kit.kind');

export function kindOf(value: unknown): Kind {
  if (typeof value !== 'object') return isAtom(value) ? 'atom' : 'foreign';
  if (value === null) return 'atom';
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype === Object.prototype) return 'object';
  if (prototype === Array.prototype) return 'array';
  return KINDS.get(prototype) ?? (prototype as { [GUARDED_KIND]?: Kind })[GUARDED_KIND] ?? 'instance';
}

export function hasFields(kind: Kind): boolean {
  return kind === 'object' || kind === 'instance';
}

export function isAtom(value: unknown): boolean {
  return typeof value === 'object' ? value === null : typeof value !== 'function' && typeof value !== 'symbol';
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

/** The same fields without those that are `undefined`, for which our JSON would hold a tag. */
export function defined<T extends object>(fields: T): T {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;
}

/** Assigns an own field. Plain assignment would run an inherited setter, such as that of `__proto__`. */
export function setField(target: object, key: string | number, value: unknown): void {
  if (Object.hasOwn(target, key) || !(key in target)) (target as Fields)[key] = value;
  else Object.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true });
}

/** Game data, a path or a change that cannot be used. The message says why. */
export class ValueError extends UserError {}

export function refuseDepth(): never {
  throw new ValueError(`a value holds a cycle, or nests deeper than ${MAX_DEPTH} levels`);
}
