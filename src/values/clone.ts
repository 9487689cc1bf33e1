import { isAtom, kindOf, MAX_DEPTH, refuseDepth, setField, ValueError, type Fields, type TypedArray } from './kind.ts';

export interface CopyOptions {
  /** Whether an instance may have this prototype. */
  allows?: (prototype: object) => boolean;
  /** Originals to their copies. With it, an object that stands at many paths is copied once. */
  seen?: Map<unknown, unknown> | undefined;
  /** Grows by the size of what is copied, where a small object counts 1. */
  cost: number;
}

/** What a string adds to a cost. Copies share it, but keep it in memory. */
export function textCost(atom: unknown): number {
  return typeof atom === 'string' ? atom.length >> 6 : 0;
}

/** A deep copy, free of proxies, of what is known to be game data. */
export function clone<T>(value: T): T {
  return copy(value, { cost: 0 }, 0);
}

/** Whether a value is a plain object that holds only atoms, as most commands and effects are. */
export function isFlat(value: object): boolean {
  for (const key in value) if (!isAtom((value as Fields)[key])) return false;
  return Object.getPrototypeOf(value) === Object.prototype;
}

export function copy<T>(value: T, options: CopyOptions, depth: number): T {
  if (isAtom(value)) return ((options.cost += textCost(value)), value);
  if (depth > MAX_DEPTH) refuseDepth();
  let result = options.seen?.get(value);
  if (!result) {
    result = copyObject(value, options, depth + 1);
    options.seen?.set(value, result);
  }
  return result as T;
}

function copyObject(value: unknown, options: CopyOptions, depth: number): unknown {
  const kind = kindOf(value);
  options.cost += 1 + (kind === 'array' || kind === 'typed' ? (value as unknown[]).length / 16 : 0);
  if (kind === 'array') {
    const items = [...(value as unknown[])];
    for (let i = 0; i < items.length; i++) {
      const item = items[i];
      if (typeof item === 'string') options.cost += textCost(item);
      else if (!isAtom(item)) items[i] = copy(item, options, depth);
    }
    return items;
  }
  if (kind === 'map') {
    const map = new Map();
    for (const [key, item] of value as Map<unknown, unknown>) {
      map.set(copy(key, options, depth), copy(item, options, depth));
    }
    options.cost += map.size;
    return map;
  }
  if (kind === 'set') {
    options.cost += (value as Set<unknown>).size;
    return new Set(copyObject([...(value as Set<unknown>)], options, depth) as unknown[]);
  }
  if (kind === 'typed') return (value as TypedArray).slice();
  if (kind === 'date') return new Date((value as Date).getTime());

  const prototype = kind === 'foreign' ? undefined : (Object.getPrototypeOf(value) as object | null);
  if (prototype === undefined || (kind === 'instance' && options.allows?.(prototype!) === false)) {
    throw new ValueError('a value is not game data');
  }
  const fields: Fields = { ...(value as Fields) };
  for (const key in fields) {
    const field = fields[key];
    options.cost += 0.25 + textCost(field);
    if (!isAtom(field)) setField(fields, key, copy(field, options, depth));
  }
  return prototype === Object.prototype ? fields : Object.setPrototypeOf(fields, prototype);
}
