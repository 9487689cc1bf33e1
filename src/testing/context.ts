import { VeraError } from '../core/errors.ts';
import { canCopy } from '../core/game-data.ts';
import type { AnyTypes, GameTypes, QueryContext } from '../core/game.ts';
import { shallowCopy } from '../values/clone.ts';
import { isObject, kindOf, MAX_DEPTH, refuseDepth, setField, type Fields } from '../values/kind.ts';
import { entriesOf, fieldKey, formatPath, type Path } from '../values/path.ts';
import { didYouMean } from '../values/suggest.ts';

/** `T` with any of its fields left out, at any depth. A field that is given as `undefined` is known to be absent. */
export type DeepPartial<T> = T extends Date | ArrayBufferView | ReadonlySet<unknown> | ((...args: never[]) => unknown)
  ? T
  : T extends ReadonlyMap<infer K, infer V>
    ? ReadonlyMap<K, DeepPartial<V>>
    : T extends readonly (infer Item)[]
      ? readonly DeepPartial<Item>[]
      : T extends object
        ? { readonly [K in keyof T]?: DeepPartial<T[K]> | undefined }
        : T;

/** Builds the `ctx` of a rule or reaction. Each call gives a new builder, so tests can share one as their start. */
export interface TestContext<G extends GameTypes> {
  /** Objects are merged into those given before; lists and all else replace them. */
  state(parts: DeepPartial<QueryContext<G>['state']>): TestContext<G>;
  derived(parts: DeepPartial<QueryContext<G>['derived']>): TestContext<G>;
  /** Reading a part that was not given throws, and names it. So does any write. */
  build(): QueryContext<G>;
}

/** A `ctx` made of only the parts that a rule reads, with no `setup` and no engine. */
export function testContext<G extends GameTypes = AnyTypes>(): TestContext<G> {
  const builder = (given: Fields): TestContext<G> => ({
    state: (state) => builder(merged(given, { state }) as Fields),
    derived: (derived) => builder(merged(given, { derived }) as Fields),
    build: () => guarded(given, []) as QueryContext<G>,
  });
  return builder({ state: {}, derived: {} });
}

function merged(base: unknown, added: unknown): unknown {
  if (kindOf(base) !== 'object' || kindOf(added) !== 'object') return added;
  const result = { ...(base as Fields) };
  for (const [key, value] of Object.entries(added as Fields)) setField(result, key, merged(result[key], value));
  return result;
}

// What promises, printers and test frameworks ask of any object.
const PROBES = /^(then|toJSON|asymmetricMatch|nodeType|tagName|hasAttribute|_isMockFunction|\$\$typeof|@@.*)$/;
const WRITERS = {
  map: /^(set|delete|clear)$/,
  set: /^(add|delete|clear)$/,
  date: /^set/,
  typed: /^(set|fill|sort|reverse|copyWithin)$/,
};

/** A copy with a guard round each object in it. A derived value need not be game data: what cannot be copied stays. */
function guarded(given: unknown, path: Path): unknown {
  const kind = kindOf(given);
  if (!isObject(given) || (kind === 'instance' && !canCopy(Object.getPrototypeOf(given) as object))) return given;
  if (path.length > MAX_DEPTH) refuseDepth();
  const value = shallowCopy(given);
  const writers = WRITERS[kind as keyof typeof WRITERS] as RegExp | undefined;
  const absent = new Set<string>();
  if (value instanceof Map) for (const [key, item] of value) value.set(key, guarded(item, [...path, key]));
  for (const [key, item] of writers ? [] : entriesOf(value)) {
    if (item !== undefined || kind === 'array') setField(value, key as string, guarded(item, [...path, key]));
    else if (delete (value as Fields)[key as string]) absent.add(String(key));
  }

  const refuse = (key?: string | symbol): never => {
    const place = formatPath(typeof key === 'string' ? [...path, fieldKey(key)] : path);
    throw new VeraError('IMPURE', `ctx.${place} was written to, but ctx is read-only. Return an effect instead.`);
  };
  return new Proxy(value, {
    get(target, key) {
      const found: unknown = Reflect.get(target, key);
      if (writers && typeof found === 'function' && key !== 'constructor') {
        return typeof key === 'string' && writers.test(key) ? () => refuse() : (found.bind(target) as unknown);
      }
      // A list or a collection is given whole, so what it lacks is truly not there.
      if (
        writers ||
        kind === 'array' ||
        typeof key === 'symbol' ||
        key in target ||
        absent.has(key) ||
        PROBES.test(key)
      )
        return found;
      const near = didYouMean(
        key,
        Object.keys(target).filter((name) => name.length > 3),
      );
      const message = `ctx.${formatPath([...path, fieldKey(key)])} was read, but was not given.`;
      throw new Error(
        `${message} Add it to .${String(path[0] ?? key)}({ … }), as undefined if it is meant to be absent.${near}`,
      );
    },
    set: (_, key) => refuse(key),
    deleteProperty: (_, key) => refuse(key),
    defineProperty: (_, key) => refuse(key),
  });
}
