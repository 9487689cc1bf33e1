// The built-in methods of arrays and typed arrays, as their proxies offer them.
// Those of an array that are not listed here work through its proxy unaided, only more slowly.
import { isObject, type Fields } from '../../values/kind.ts';
import { callNative, guardedMethod, iterate, methodTable, type Callback, type MethodBody } from './guarded-method.ts';
import { SHAPE, WHOLE } from './keys.ts';
import type { ProxyNode } from './proxy-node.ts';
import { checkMiss } from './refusals.ts';

/** A property of a guarded list that is not one of its elements. */
export function listMember(node: ProxyNode, name: string | symbol): unknown {
  const { kind, target } = node;
  if (name === 'length') return node.read(SHAPE, (target as unknown[]).length);
  const methods = kind === 'array' ? arrayMethods : typedMethods;
  const method = methods.get(name);
  if (method) return method;
  if (name === 'buffer') return node.store.expose(node).buffer;
  const value = (target as Fields)[name as string];
  if (kind === 'array' || typeof value !== 'function' || name === 'constructor' || name === 'valueOf') return value;
  return methods.set(name, guardedMethod(name, readTyped)).get(name);
}

/** An index that may count from the end, as `slice`, `splice` and `fill` take it. */
function indexIn({ target }: ProxyNode, given: unknown): number {
  const { length } = target as unknown[];
  const index = Math.trunc(given as number) || 0;
  return index < 0 ? Math.max(0, length + index) : Math.min(index, length);
}

/** A typed array passes itself to a callback, which must get the proxy instead. */
const readTyped: MethodBody = (node, args, name) => {
  node.read(WHOLE);
  const { target, proxy } = node;
  const [callback] = args;
  if (typeof callback === 'function') {
    args[0] = function (this: unknown, ...given: unknown[]): unknown {
      if (given.at(-1) === target) given[given.length - 1] = proxy;
      return callback.apply(this, given);
    };
  }
  return callNative(target, name, args);
};

const rewrite: MethodBody = (node, args, name) => {
  const [first, second, third] = args;
  let [start, end] = [0, Infinity];
  if (name === 'fill') {
    args[0] = node.store.admit(first);
    [start, end] = [indexIn(node, second), indexIn(node, third === undefined ? end : third)];
  } else if (name === 'set') {
    start = indexIn(node, second);
    end = start + (first as unknown[]).length;
  } else if (name === 'sort' && first) {
    args[0] = (a: unknown, b: unknown) => (first as Callback)(node.read(WHOLE, a), node.read(WHOLE, b));
  }
  return node.rewrite(() => callNative(node.target, name, args), start, end) && node.proxy;
};

function splice(node: ProxyNode, start: number, count: number, items: unknown[]): unknown[] {
  const admitted = items.map((item) => node.store.admit(item));
  return node.splice(start, start + Math.max(0, count || 0), admitted).map((item) => node.read(WHOLE, item));
}

const visit: MethodBody = (node, [callback, self], name) => {
  const { target, proxy } = node;
  node.read(SHAPE, (target as unknown[]).length);
  const kept: unknown[] = [];
  let last: unknown;
  const each = (item: unknown, index: number): unknown => {
    const guarded = node.read(index, item);
    const answer = (callback as Callback).call(self, guarded, index, proxy);
    if (answer && name === 'filter') kept.push(guarded);
    last = answer ? guarded : undefined;
    return answer;
  };
  const result = callNative(target, name === 'filter' ? 'forEach' : name, [each]);
  return name === 'filter' ? kept : name === 'find' || name === 'findLast' ? last : result;
};

const search: MethodBody = (node, [sought, ...rest], name) => {
  node.read(WHOLE);
  const result = callNative(node.target, name, [node.store.asHeld(sought, node), ...rest]);
  if (result === false || result === -1) checkMiss(sought, node, name);
  return result;
};

const arrayMethods = methodTable(
  {
    'forEach map flatMap filter some every find findIndex findLast findLastIndex': visit,
    'indexOf lastIndexOf includes': search,
    'sort reverse fill copyWithin': rewrite,
    'values entries': iterate,
    shift: (node) => splice(node, 0, 1, [])[0],
    unshift: (node, items) => (splice(node, 0, 0, items), (node.target as unknown[]).length),
    splice: (node, args) =>
      splice(node, indexIn(node, args[0]), args.length === 1 ? Infinity : Math.trunc(args[1] as number), args.slice(2)),
    push(node, items) {
      const list = node.target as unknown[];
      for (const item of items) node.put(list.length, node.store.admit(item));
      return list.length;
    },
    pop(node) {
      const list = node.target as unknown[];
      const last = node.read(WHOLE, list.at(-1));
      node.resize(Math.max(0, list.length - 1));
      return last;
    },
    slice(node, args) {
      const list = node.target as unknown[];
      const start = indexIn(node, args[0]);
      node.read(SHAPE, list.length);
      return list.slice(...(args as [])).map((item, offset) => node.read(start + offset, item));
    },
    join(node, args) {
      const list = node.target as unknown[];
      // An object's text may depend on anything inside it, so it has to be read through its proxy.
      if (list.some(isObject)) return Array.prototype.join.apply(node.proxy, args as []);
      node.read(WHOLE);
      return list.join(...(args as []));
    },
  },
  'values',
);

const typedMethods = methodTable({
  'fill sort reverse copyWithin set': rewrite,
  subarray(node, args, name) {
    const { store } = node;
    if (store.writable && !node.viewOf) return callNative(store.expose(node), name, args);
    // No journal covers this view, so it stays read-only even in a later edit.
    const view = store.nodeFor(callNative(node.target, name, args) as object);
    node.read(WHOLE);
    view.viewOf = node.viewOf ?? 'subarray';
    [view.via, view.key] = [node, WHOLE];
    return view.proxy;
  },
});
