// Finding where an object stands, for messages and for a rule's reads.
import { isObject } from '../../values/kind.ts';
import { entriesOf, type PathKey } from '../../values/path.ts';
import { SHAPE, WHOLE } from './keys.ts';
import type { ProxyNode } from './proxy-node.ts';

/** The way to a node as it was last reached, starting with its label if it is outside the state. */
export function pathOf(node: ProxyNode): PathKey[] {
  const path: PathKey[] = [];
  let link = node;
  for (const seen = new Set(); link.via && link !== node.store.root && !seen.has(link); link = link.via) {
    seen.add(link);
    if (link.key !== WHOLE) path.push(link.via.pathKey(link.key));
  }
  if (link.viewOf) path.push(link.viewOf);
  return path.reverse();
}

/** Up to two paths at which `sought` stands in `root`. */
export function pathsTo(sought: object, root: unknown): PathKey[][] {
  const found: PathKey[][] = [];
  const seen = new Set();
  const visit = (value: unknown, path: PathKey[]): void => {
    if (value === sought) found.push(path);
    if (seen.has(value)) return;
    seen.add(value);
    for (const [key, child] of entriesOf(value)) if (found.length < 2 && isObject(child)) visit(child, [...path, key]);
  };
  visit(root, []);
  return found;
}

/** What stands at a key that was read. For `in` and a Map's `has`, the store reports only whether the key was `found`. */
export function heldAt({ kind, target }: ProxyNode, key: PathKey, found: unknown): unknown {
  if (typeof found !== 'boolean' || kind === 'set') return found;
  if (key === SHAPE) return (target as unknown[]).length;
  if (kind === 'map') return (target as Map<unknown, unknown>).get(key);
  const field = Object.getOwnPropertyDescriptor(target, key as string);
  return field && 'value' in field ? field.value : found;
}
