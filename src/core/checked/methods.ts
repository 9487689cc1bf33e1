// The built-in methods of arrays, typed arrays, Maps, Sets and Dates, as a guarded object offers them.
// Those of an array that are not listed here work through its proxy unaided, only more slowly.
import { isObject, type Fields, type Kind, type TypedArray } from '../../values/kind.ts';
import { NODE, nodeBehind, SHAPE, WHOLE, type Node } from './node.ts';

type Callback = (...args: unknown[]) => unknown;
type Body = (node: Node, args: unknown[], name: string) => unknown;

let tables: Partial<Record<Kind, Map<PropertyKey, Callback>>> | undefined;
let dateSetters: PropertyDescriptorMap | undefined;

/** A property of a guarded object that is not one of its fields or elements. */
export function builtIn(node: Node, name: string | symbol): unknown {
  const { kind, target } = node;
  const value = (target as Fields)[name as string];
  if (typeof value !== 'function') {
    if (name === 'buffer') return exposed(node).buffer;
    if (typeof value === 'number') node.read(SHAPE, value);
    return value;
  }
  if (name === 'constructor' || name === 'valueOf') return value;
  const table = (tables ??= makeTables())[kind]!;
  if (kind !== 'array' && !table.has(name)) table.set(name, method(name, isSetter(name) ? rewriting : reading));
  return table.get(name) ?? value;
}

function isSetter(name: string | symbol): boolean {
  return String(name).startsWith('set');
}

/**
 * A real Date with guarded setters, brought up to date. A proxy will not do: `new Date(proxy)` goes by way of
 * text and drops the milliseconds. Nothing can hear its getters, so to reach it is to read it.
 */
export function guardedDate(node: Node, made: object | undefined): Date {
  const date = (made ?? Object.defineProperty(new Date(), NODE, { value: node })) as Date;
  if (!made) {
    dateSetters ??= Object.fromEntries(
      Object.getOwnPropertyNames(Date.prototype)
        .filter(isSetter)
        .map((name) => [name, { value: method(name, settingDate) }]),
    );
    Object.defineProperties(date, dateSetters);
  }
  node.read(WHOLE);
  Date.prototype.setTime.call(date, +node.target);
  return date;
}

function method(name: PropertyKey, body: Body): Callback {
  return function (this: unknown, ...args) {
    const node = nodeBehind(this);
    return node ? body(node, args, name as string) : native(this as object, name as string, args);
  };
}

function native(target: object, name: string, args: unknown[]): unknown {
  return (target as Record<string, Callback>)[name]!(...args);
}

function makeTables(): typeof tables & object {
  const table = (groups: Record<string, Body>, iterates: string): Map<PropertyKey, Callback> => {
    const methods = new Map<PropertyKey, Callback>();
    for (const [names, body] of Object.entries(groups))
      for (const name of names.split(' ')) methods.set(name, method(name, body));
    return iterates ? methods.set(Symbol.iterator, methods.get(iterates)!) : methods;
  };
  // A generator is closed by a `break` or by destructuring, and a built-in iterator is not.
  (iterate.prototype as Fields).return = undefined;
  const collection = { 'keys values entries': iterate, forEach: eachEntry, 'has get': lookUp, delete: lookUp, clear };
  return {
    array: table(
      {
        'forEach map flatMap filter some every find findIndex findLast findLastIndex': visiting,
        'indexOf lastIndexOf includes': searching,
        'sort reverse fill copyWithin': rewriting,
        shift: (node) => node.splice(0, 1, [])[0],
        unshift: (node, items) => (node.splice(0, 0, items), (node.target as unknown[]).length),
        splice,
        'values entries': iterate,
        join,
        slice,
        push,
        pop,
      },
      'values',
    ),
    typed: table({ 'fill sort reverse copyWithin': rewriting, subarray }, ''),
    map: table({ ...collection, set: store, 'getOrInsert getOrInsertComputed': getOrInsert }, 'entries'),
    set: table({ ...collection, add: store }, 'values'),
  };
}

/** A method that only reads. A Set's would hand out its members, and a typed array's passes itself to a callback. */
const reading: Body = (node, args, name) => {
  node.read(WHOLE);
  const { kind, target, proxy } = node;
  if (kind === 'set') return native(new Set(proxy as Set<unknown>), name, args);
  const [callback] = args;
  if (typeof callback === 'function') {
    args[0] = function (this: unknown, ...given: unknown[]): unknown {
      if (given.at(-1) === target) given[given.length - 1] = proxy;
      return callback.apply(this, given);
    };
  }
  return native(target, name, args);
};

const rewriting: Body = (node, args, name) => {
  const { guard, target } = node;
  node.rewrite();
  const compare = args[0] as Callback;
  const given =
    name === 'sort' && compare
      ? [(a: unknown, b: unknown) => compare(node.read(WHOLE, a), node.read(WHOLE, b))]
      : args.map((arg) => guard.unwrap(arg));
  const result = native(target, name, given);
  return result === target ? node.proxy : result;
};

const settingDate: Body = (node, args, name) => {
  rewriting(node, args, name);
  return +node.proxy;
};

/** Where `slice` and `splice` start, given a number that may count from the end. */
function indexIn({ length }: unknown[], given: unknown): number {
  const index = Math.trunc(given as number) || 0;
  return index < 0 ? Math.max(0, length + index) : Math.min(index, length);
}

const splice: Body = (node, args) => {
  const [start, count, ...items] = args as number[];
  return node.splice(indexIn(node.target as unknown[], start), args.length === 1 ? Infinity : count!, items);
};

function exposed(node: Node): TypedArray {
  node.read(WHOLE);
  return node.guard.buffers.expose(node);
}

const subarray: Body = (node, args, name) => {
  if (node.guard.writable) return native(exposed(node), name, args);
  return node.read(WHOLE, native(node.target, 'slice', args));
};

const visiting: Body = (node, [callback, self], name) => {
  const { target, proxy } = node;
  node.read(SHAPE, (target as unknown[]).length);
  const kept: unknown[] = [];
  let last: unknown;
  const visit = (item: unknown, index: number): unknown => {
    const guarded = node.read(index, item);
    const answer = (callback as Callback).call(self, guarded, index, proxy);
    if (answer && name === 'filter') kept.push(guarded);
    last = answer ? guarded : undefined;
    return answer;
  };
  const result = native(target, name === 'filter' ? 'forEach' : name, [visit]);
  return name === 'filter' ? kept : name === 'find' || name === 'findLast' ? last : result;
};

const searching: Body = (node, [sought, ...rest], name) => {
  node.read(WHOLE);
  const result = native(node.target, name, [node.guard.asHeld(sought, node), ...rest]);
  if (result === false || result === -1) node.guard.refusePayload(sought, node, name);
  return result;
};

const join: Body = (node, args) => {
  const list = node.target as unknown[];
  // An object's text may depend on anything inside it, so it has to be read through its guard.
  if (list.some(isObject)) return Array.prototype.join.apply(node.proxy, args as []);
  node.read(WHOLE);
  return list.join(...(args as []));
};

const slice: Body = (node, args) => {
  const list = node.target as unknown[];
  const start = indexIn(list, args[0]);
  node.read(SHAPE, list.length);
  return list.slice(...(args as [])).map((item, offset) => node.read(start + offset, item));
};

const push: Body = (node, items) => {
  const list = node.target as unknown[];
  for (const item of items) node.put(list.length, node.guard.unwrap(item));
  return list.length;
};

const pop: Body = (node) => {
  const list = node.target as unknown[];
  const last = node.read(WHOLE, list.at(-1));
  node.resize(Math.max(0, list.length - 1));
  return last;
};

const lookUp: Body = (node, [sought], name) => {
  const collection = node.target as Map<unknown, unknown>;
  const key = node.guard.asHeld(sought, node);
  const found = collection.has(key);
  if (!found) node.guard.refusePayload(sought, node, name);
  if (name === 'delete') return node.drop(key);
  return node.read(key, name === 'get' ? collection.get(key) : found);
};

const store: Body = (node, [given, value]) => {
  const key = node.guard.unwrap(given);
  // A Map or Set keeps -0 as 0.
  const held = key === 0 ? 0 : key;
  node.put(held, node.kind === 'set' ? held : node.guard.unwrap(value));
  return node.proxy;
};

const getOrInsert: Body = (node, [key, value], name) => {
  if (!lookUp(node, [key], 'has')) store(node, [key, name === 'getOrInsert' ? value : (value as Callback)(key)], name);
  return lookUp(node, [key], 'get');
};

const clear: Body = (node) => {
  node.guard.assertWritable(node, WHOLE);
  for (const key of [...(node.target as Set<unknown>).keys()]) node.drop(key);
};

const eachEntry: Body = (node, [callback, self]) => {
  for (const [key, item] of iterate(node, [], 'entries') as Iterable<unknown[]>) {
    (callback as Callback).call(self, item, key, node.proxy);
  }
};

const iterate: Body = function* (node, _, name) {
  node.read(SHAPE);
  const { kind, target } = node;
  if (kind === 'array') {
    const list = target as unknown[];
    for (let i = 0; i < list.length; i++) yield name === 'values' ? node.read(i, list[i]) : [i, node.read(i, list[i])];
    return;
  }
  for (const [key, item] of (target as Map<unknown, unknown>).entries()) {
    const guardedKey = isObject(key) ? node.read(key, key) : key;
    if (name === 'keys') yield guardedKey;
    else yield name === 'values' ? node.read(key, item) : [guardedKey, node.read(key, item)];
  }
};
