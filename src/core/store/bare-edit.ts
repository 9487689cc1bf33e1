import { hasFields, isObject, type Fields } from '../../values/kind.ts';
import { contentsOf, refill, sameContents } from './containers.ts';
import { carryOut } from './journal.ts';
import { WHOLE } from './keys.ts';
import { FIXED, type ProxyNode } from './proxy-node.ts';
import { refuseValue } from './refusals.ts';
import type { Store } from './store.ts';

interface Snapshot {
  node: ProxyNode;
  contents: unknown[];
  prototype: object | null;
}

/**
 * Runs an unchecked edit on the bare state, since older code may write through references of its own. Its writes are
 * found by comparing each object with a snapshot taken beforehand, and journalled whether or not it throws.
 */
export function editBare(store: Store, edit: (state: Fields) => void): void {
  const snapshots = snapshotsOf(store);
  const isFixed = ({ node: { target }, prototype }: Snapshot): boolean =>
    !Object.isExtensible(target) || Object.getPrototypeOf(target) !== prototype;
  const isDamaged = (each: Snapshot): unknown =>
    isFixed(each) || store.data.problemOf(each.node.target, each.node.kind);
  /** The objects that cannot be made what they were, each with the empty one that takes its place. */
  const ruined = new Map<unknown, object>();
  // It can take views of any typed array unseen.
  store.exposed = new Map();
  try {
    edit(store.raw);
    const damaged = snapshots.find(isDamaged);
    if (damaged && isFixed(damaged)) refuseValue(damaged.node, WHOLE, FIXED);
    // It may have left the state, and then does no harm.
    if (damaged) store.assertData();
  } catch (thrown) {
    for (const each of snapshots.filter(isDamaged)) {
      const { target } = each.node;
      Reflect.setPrototypeOf(target, each.prototype);
      if (Object.isExtensible(target)) for (const key of Reflect.ownKeys(target)) Reflect.deleteProperty(target, key);
      if (isDamaged(each) && each.node !== store.root) ruined.set(target, emptyLike(each));
    }
    if (ruined.size > 0) store.forgetPast();
    throw thrown;
  } finally {
    for (const { node, contents } of snapshots) {
      const before = ruined.size > 0 ? contents.map((value) => ruined.get(value) ?? value) : contents;
      const substitute = ruined.get(node.target);
      if (substitute) refill({ kind: node.kind, target: substitute }, before);
      else if (!sameContents(before, contentsOf(node)) && !Object.isFrozen(node.target)) {
        const after = contentsOf(node).map((value) => store.admit(value));
        carryOut(store.record(node, WHOLE, before, after));
      }
    }
  }
}

function snapshotsOf(store: Store): Snapshot[] {
  const snapshots: Snapshot[] = [];
  // A Set visits what is added to it on the way.
  const nodes = new Set([store.root]);
  for (const node of nodes) {
    const contents = contentsOf(node);
    snapshots.push({ node, contents, prototype: Object.getPrototypeOf(node.target) as object | null });
    if (node.kind !== 'typed') for (const value of contents) if (isObject(value)) nodes.add(store.nodeFor(value));
  }
  return snapshots;
}

function emptyLike({ node: { kind }, contents, prototype }: Snapshot): object {
  if (hasFields(kind)) return Object.create(prototype) as object;
  return new (prototype!.constructor as new (length?: number) => object)(
    kind === 'typed' ? contents.length : undefined,
  );
}
