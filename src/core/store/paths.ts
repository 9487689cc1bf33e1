// Finding where an object stands, for messages and for a rule's reads.
import { isObject } from '../../values/kind.ts';
import { entriesOf, type PathKey } from '../../values/path.ts';
import { WHOLE } from './keys.ts';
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
