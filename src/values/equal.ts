import { classNameOf } from './classes.ts';
import { isObject, kindOf, MAX_DEPTH, refuseDepth, type Fields, type Kind } from './kind.ts';

interface Strictness {
  ordered: boolean;
  opaque?: (value: object) => boolean;
}

const LOOSE: Strictness = { ordered: false };
const ORDERED: Strictness = { ordered: true };

/** Deep equality in which the order of keys and members does not count. `NaN` equals itself; `-0` is not `0`. */
export function equal(a: unknown, b: unknown): boolean {
  return same(a, b, LOOSE, 0);
}

/** Deep equality in which the order of keys and members counts too. An `opaque` object equals only itself. */
export function identical(a: unknown, b: unknown, opaque?: Strictness['opaque']): boolean {
  return same(a, b, opaque ? { ordered: true, opaque } : ORDERED, 0);
}

/** The kind of two objects of one type, else `undefined`. A class and its stand-in are one type. */
export function sharedKind(a: unknown, b: unknown): Kind | undefined {
  if (!isObject(a) || !isObject(b)) return undefined;
  const kind = kindOf(a);
  if (Object.getPrototypeOf(a) === Object.getPrototypeOf(b)) return kind;
  return kind !== 'object' && kindOf(b) === kind && classNameOf(a) === classNameOf(b) ? kind : undefined;
}

function same(a: unknown, b: unknown, rules: Strictness, depth: number): boolean {
  if (Object.is(a, b)) return true;
  const kind = sharedKind(a, b);
  if (!kind || rules.opaque?.(a as object) || rules.opaque?.(b as object)) return false;
  if (depth++ > MAX_DEPTH) refuseDepth();
  if (kind === 'date') return Object.is((a as Date).getTime(), (b as Date).getTime());
  if (kind === 'array' || kind === 'typed') return sameItems(a as unknown[], b as unknown[], rules, depth);
  if (kind === 'map' || kind === 'set') return sameEntries(a as Collection, b as Collection, rules, depth);

  const keys = Object.keys(a as Fields);
  const others = Object.keys(b as Fields);
  if (keys.length !== others.length) return false;
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i]!;
    if (key !== others[i] && (rules.ordered || !Object.hasOwn(b as Fields, key))) return false;
    if (!same((a as Fields)[key], (b as Fields)[key], rules, depth)) return false;
  }
  return true;
}

function sameItems(a: unknown[], b: unknown[], rules: Strictness, depth: number): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (!same(a[i], b[i], rules, depth)) return false;
  return true;
}

type Collection = Map<unknown, unknown> | Set<unknown>;

function sameEntries(a: Collection, b: Collection, rules: Strictness, depth: number): boolean {
  if (a.size !== b.size) return false;
  if (rules.ordered) return sameItems([...a], [...b], rules, depth - (a instanceof Map ? 1 : 0));
  const unmatched = [...b.entries()].filter(([key]) => isObject(key)).reverse();
  for (const [key, item] of a.entries()) {
    if (isObject(key)) {
      const index = unmatched.findLastIndex((entry) => sameItems([key, item], entry, rules, depth));
      if (index < 0) return false;
      unmatched.splice(index, 1);
    } else if (!b.has(key) || (b instanceof Map && !same(item, b.get(key), rules, depth))) return false;
  }
  return true;
}
