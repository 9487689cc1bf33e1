// A guarded Map, Set or Date is a real one with guarded methods, which the journal keeps equal to its target.
// A proxy will not do: lodash would copy it as an empty Map, and `new Date(proxy)` drops the milliseconds.
import { shallowCopy } from '../../values/clone.ts';
import { GUARDED_KIND, type Fields, type Kind } from '../../values/kind.ts';
import { contentsOf, refill } from './containers.ts';
import { callNative, guardedMethod, iterate, methodTable, type Callback, type MethodBody } from './guarded-method.ts';
import { NODE, nodeBehind, SHAPE, WHOLE } from './keys.ts';
import type { ProxyNode } from './proxy-node.ts';
import { assertWritable, checkMiss } from './refusals.ts';

const prototypes: Partial<Record<Kind, object>> = {};

export function mirrorOf(node: ProxyNode): object {
  const { kind, target } = node;
  node.mirror ??= {
    kind,
    target: Object.setPrototypeOf(
      Object.defineProperty(shallowCopy(target), NODE, { value: node }),
      (prototypes[kind] ??= makePrototype(kind, Object.getPrototypeOf(target) as object)),
    ) as object,
  };
  if (kind === 'date') {
    // Nothing can hear a Date's getters, so to reach it is to read it.
    node.read(WHOLE);
    refill(node.mirror, contentsOf(node));
  }
  return node.mirror.target;
}

function makePrototype(kind: Kind, builtIn: object): object {
  // An assignment to a field that the mirror lacks comes up the chain of prototypes to this trap.
  const set = (_: object, name: string | symbol, value: unknown, mirror: object): boolean =>
    nodeBehind(mirror)!.assign(name, value);
  const prototype = Object.create(new Proxy(Object.create(builtIn) as object, { set })) as object;
  const define = (name: PropertyKey, field: PropertyDescriptor): unknown =>
    Object.defineProperty(prototype, name, field);
  const methods = methodTable(COLLECTION, kind === 'map' ? 'entries' : 'values');
  for (const name of Reflect.ownKeys(builtIn)) {
    if (name === 'size')
      define(name, { get: guardedMethod(name, (node) => node.read(SHAPE, (node.target as Fields).size)) });
    else if (name === 'constructor' || typeof (builtIn as Fields)[name as string] !== 'function') continue;
    else if (kind !== 'date') define(name, { value: methods.get(name) ?? guardedMethod(name, combine) });
    else if (String(name).startsWith('set')) define(name, { value: guardedMethod(name, setDate) });
  }
  // With a proxy among its prototypes, V8 would call a Date an Object.
  define(Symbol.toStringTag, { value: builtIn.constructor.name });
  define(GUARDED_KIND, { value: kind });
  return prototype;
}

const setDate: MethodBody = (node, args, name) => {
  node.rewrite(() => callNative(node.target, name, args));
  return +node.proxy;
};

/** `union` and the like, whose results must hold guarded members. */
const combine: MethodBody = (node, args, name) => callNative(new Set(node.proxy as Set<unknown>), name, args);

const lookUp: MethodBody = (node, [sought], name) => {
  const collection = node.target as Map<unknown, unknown>;
  const key = node.store.asHeld(sought, node);
  const found = collection.has(key);
  if (!found) checkMiss(sought, node, name);
  if (name === 'delete') return node.drop(key);
  return node.read(key, name === 'get' ? collection.get(key) : found);
};

const add: MethodBody = (node, [given, value]) => {
  // A Map or Set keeps -0 as 0.
  const key = given === 0 ? 0 : node.store.admit(given);
  node.put(key, node.kind === 'set' ? key : node.store.admit(value));
  return node.proxy;
};

const COLLECTION: Record<string, MethodBody> = {
  'keys values entries': iterate,
  'has get delete': lookUp,
  'set add': add,
  'getOrInsert getOrInsertComputed'(node, [key, value], name) {
    if (!lookUp(node, [key], 'has')) add(node, [key, name === 'getOrInsert' ? value : (value as Callback)(key)], name);
    return lookUp(node, [key], 'get');
  },
  clear(node) {
    assertWritable(node, WHOLE);
    for (const key of (node.target as Set<unknown>).keys()) node.drop(key);
  },
  forEach(node, [callback, self]) {
    for (const [key, item] of iterate(node, [], 'entries') as Iterable<unknown[]>) {
      (callback as Callback).call(self, item, key, node.proxy);
    }
  },
};
