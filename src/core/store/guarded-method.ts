import { isObject } from '../../values/kind.ts';
import { nodeBehind, SHAPE } from './keys.ts';
import type { ProxyNode } from './proxy-node.ts';

export type Callback = (...args: unknown[]) => unknown;
/** What a built-in method does when it is called on a guarded object. */
export type MethodBody = (node: ProxyNode, args: unknown[], name: string) => unknown;

export function callNative(target: unknown, name: string, args: unknown[]): unknown {
  return (target as Record<string, Callback>)[name]!(...args);
}

export function guardedMethod(name: PropertyKey, body: MethodBody): Callback {
  return function (this: unknown, ...args) {
    const node = nodeBehind(this);
    return node ? body(node, args, name as string) : callNative(this, name as string, args);
  };
}

/** Methods by name, from groups of names that share a body. `iterator` names the one that `for…of` uses. */
export function methodTable(groups: Record<string, MethodBody>, iterator?: string): Map<PropertyKey, Callback> {
  const methods = new Map<PropertyKey, Callback>();
  for (const [names, body] of Object.entries(groups)) {
    for (const name of names.split(' ')) methods.set(name, guardedMethod(name, body));
  }
  // A generator is closed by a `break` or by destructuring, and a built-in iterator is not.
  (iterate.prototype as { return: unknown }).return = undefined;
  return iterator ? methods.set(Symbol.iterator, methods.get(iterator)!) : methods;
}

/** `keys`, `values` and `entries`. */
export function* iterate(node: ProxyNode, _: unknown[], name: string): Generator<unknown> {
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
}
