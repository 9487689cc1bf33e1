import { childrenOf, shallowCopy } from '../../values/clone.ts';
import { isObject } from '../../values/kind.ts';
import { contentsOf, refill, sameContents } from './containers.ts';
import { carryOut } from './journal.ts';
import { WHOLE } from './keys.ts';
import { FIXED, type ProxyNode } from './proxy-node.ts';
import type { Store } from './store.ts';

/**
 * Runs an unchecked edit on the bare state, since older code may write through references of its own. Its writes are
 * found by comparing each object with a shallow copy made beforehand, and journalled whether or not it throws.
 */
export function editBare(store: Store, edit: () => void): void {
  const copies = new Map([[store.root, shallowCopy(store.raw)]]);
  for (const node of copies.keys()) {
    for (const value of childrenOf(node.target, node.kind)) {
      if (isObject(value) && !copies.has(store.nodeFor(value))) copies.set(store.nodeFor(value), shallowCopy(value));
    }
  }
  const isAltered = ({ target }: ProxyNode, copy: object): boolean =>
    !Object.isExtensible(target) || Object.getPrototypeOf(target) !== Object.getPrototypeOf(copy);
  /** The objects that cannot be made what they were, each with the copy that takes its place. */
  const ruined = new Map<unknown, object>();
  try {
    edit();
    for (const [node, copy] of copies) if (isAltered(node, copy)) store.refuseValue(node, WHOLE, FIXED);
    store.assertData();
  } catch (thrown) {
    for (const [node, copy] of copies) {
      const { target } = node;
      const isDamaged = (): unknown => isAltered(node, copy) || store.data.problemOf(target);
      if (!isDamaged()) continue;
      Reflect.setPrototypeOf(target, Object.getPrototypeOf(copy) as object | null);
      for (const key of Reflect.ownKeys(target)) Reflect.deleteProperty(target, key);
      if (isDamaged() && node !== store.root) ruined.set(target, copy);
    }
    throw thrown;
  } finally {
    for (const [node, copy] of copies) {
      const earlier = { kind: node.kind, target: copy };
      const before = contentsOf(earlier).map((value) => ruined.get(value) ?? value);
      if (ruined.has(node.target)) refill(earlier, before);
      else if (!sameContents(before, contentsOf(node)) && Object.isExtensible(node.target)) {
        const after = contentsOf(node).map((value) => store.admit(value, true));
        const write = store.record(node, WHOLE, before, after);
        carryOut(write);
      }
    }
    if (ruined.size > 0) store.forgetPast();
  }
}
