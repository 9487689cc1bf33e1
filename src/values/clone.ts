import { isAtom, kindOf, MAX_DEPTH, refuseDepth, setField, ValueError } from './kind.ts';
import type { Fields, Kind, TypedArray } from './kind.ts';

/** A deep copy, free of proxies, of what is known to be game data. An object that stood at two paths becomes two. */
export function clone<T>(value: T): T {
  return isAtom(value) ? value : (cloneAt(value, 0) as T);
}

function cloneAt(value: unknown, depth: number): object {
  if (depth > MAX_DEPTH) refuseDepth();
  return copyLevel(value, kindOf(value), cloneAt, depth + 1);
}

/** A copy one level deep, never frozen. */
export function shallowCopy(value: object): object {
  return copyLevel(value, kindOf(value), (child) => child, 0);
}

/** Whether a value is a plain object that holds only atoms, as most commands and effects are. */
export function isFlat(value: object): boolean {
  for (const key in value) if (!isAtom((value as Fields)[key])) return false;
  return Object.getPrototypeOf(value) === Object.prototype;
}

/** Copies one container. Each child that is not an atom, a Map's keys included, is replaced by what `next` gives. */
export function copyLevel(
  value: unknown,
  kind: Kind,
  next: (child: unknown, depth: number) => unknown,
  depth: number,
): object {
  switch (kind) {
    case 'object':
    case 'instance': {
      const fields: Fields = { ...(value as Fields) };
      // Each key is an own field already, so even `__proto__` can be assigned.
      for (const key in fields) if (!isAtom(fields[key])) fields[key] = next(fields[key], depth);
      const prototype = Object.getPrototypeOf(value) as object | null;
      if (prototype === Object.prototype) return fields;
      // Built field by field, it has the same layout as the instances that the game makes, which keeps game code fast.
      const instance = Object.create(prototype) as object;
      for (const key in fields) setField(instance, key, fields[key]);
      return instance;
    }
    case 'array': {
      // `slice` keeps holes.
      const items = (value as unknown[]).slice();
      for (let i = 0; i < items.length; i++) if (!isAtom(items[i])) items[i] = next(items[i], depth);
      return items;
    }
    case 'set':
      return new Set(copyLevel([...(value as Set<unknown>)], 'array', next, depth) as unknown[]);
    case 'map': {
      const map = new Map();
      for (const [key, item] of value as Map<unknown, unknown>) {
        map.set(isAtom(key) ? key : next(key, depth), isAtom(item) ? item : next(item, depth));
      }
      return map;
    }
    case 'typed':
      return (value as TypedArray).slice();
    case 'date':
      return new Date((value as Date).getTime());
    default:
      throw new ValueError('a value is not game data');
  }
}

/** All that a container holds, a Map's keys included. For an array it is the array itself. */
export function childrenOf(value: object, kind: Kind = kindOf(value)): readonly unknown[] {
  if (kind === 'array') return value as unknown[];
  if (kind === 'set') return [...(value as Set<unknown>)];
  if (kind === 'map') return [...(value as Map<unknown, unknown>).keys(), ...(value as Map<unknown, unknown>).values()];
  return kind === 'typed' ? [] : Object.values(value);
}
