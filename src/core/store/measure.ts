import type { Change } from '../../values/change.ts';
import { childrenOf, copyLevel, shallowCopy } from '../../values/clone.ts';
import { Differ, MOST_SHIFTS } from '../../values/diff.ts';
import { isAtom, isObject } from '../../values/kind.ts';
import { entriesOf, MISSING, type PathKey } from '../../values/path.ts';
import { ownValue } from './containers.ts';
import { isOrdered, undo, type WriteRecord } from './journal.ts';
import { HOLE, WHOLE } from './keys.ts';
import type { ProxyNode } from './proxy-node.ts';
import { holdersOf } from './ref-counts.ts';
import type { Store } from './store.ts';

/** An object that was written to, or that holds one. These form a tree from the root of the state. */
export interface Written {
  node: ProxyNode;
  writes: WriteRecord[] | undefined;
  children: Written[] | undefined;
}

/** Each written key's value at the start, or `MISSING`. New keys are in the order in which they now stand. */
type OldValues = Map<PathKey, unknown>;

// Up to this many writes to one object are compared with each other, to spare building a Map of them.
const FEW_WRITES = 8;

/**
 * The net changes that `writes` made, which `RefCounts` must not have seen yet. The cost follows what was written, not
 * the size of the state. With `ordered`, a change also says where a key stands, which takes a pass over its neighbours.
 */
export function measure(store: Store, writes: readonly WriteRecord[], ordered: boolean): Change[] {
  if (writes.length === 0) return [];
  const measurer = new Measurer(store, ordered);
  if (measurer.shortcut(writes)) return measurer.changes;
  try {
    for (const write of writes) {
      const entry = store.counts.has(write.node) && entryOf(write.node);
      if (entry && !entry.writes?.push(write)) entry.writes = [write];
    }
    if (store.root.written) measurer.walk(store.root.written);
    return measurer.changes;
  } finally {
    for (const { node } of writes) forget(node);
  }
}

function entryOf(node: ProxyNode): Written {
  if (node.written) return node.written;
  const entry: Written = (node.written = { node, writes: undefined, children: undefined });
  for (const holder of holdersOf(node)) {
    const above = entryOf(holder);
    if (!above.children?.push(entry)) above.children = [entry];
  }
  return entry;
}

function forget(node: ProxyNode): void {
  if (!node.written) return;
  node.written = undefined;
  for (const holder of holdersOf(node)) forget(holder);
}

class Measurer extends Differ {
  readonly #store: Store;
  readonly #ordered: boolean;

  constructor(store: Store, ordered: boolean) {
    super();
    this.#store = store;
    this.#ordered = ordered;
  }

  /** Most effects write to one object, which stands at one path, and need no tree. */
  shortcut(writes: readonly WriteRecord[]): boolean {
    const { node } = writes[0]!;
    for (const write of writes) if (write.node !== node) return false;
    if (!this.#store.counts.has(node)) return false;
    const { path } = this;
    let link = node;
    for (; link.holder && isWhereLastReached(link, link.holder); link = link.holder)
      path.push(link.holder.pathKey(link.key));
    path.reverse();
    if (link === this.#store.root && this.#assigned(writes, true)) return true;
    path.length = 0;
    return false;
  }

  walk({ node, writes, children }: Written): void {
    const { kind, target } = node;
    const { length } = this.changes;
    let old: OldValues | undefined;
    if (writes && !this.#assigned(writes, !children)) {
      if (writes.length === 1 && writes[0]!.range && !children && this.#spliced(writes[0]!)) return;
      old = oldValues(writes);
      const told = !old.has(WHOLE) && (kind === 'array' ? this.#elements(node, old) : this.#keys(node, old, writes));
      if (!told) return this.#compareWhole(target);
    }
    if (!children) return;
    if (this.#store.sharedObjects && children.length > 1) {
      // A shared object's holders are in the order in which they got it, which a save does not keep.
      const places = new Map(childrenOf(target, kind).map((child, i) => [child, i]));
      children.sort((a, b) => (places.get(a.node.target) ?? -1) - (places.get(b.node.target) ?? -1));
    }
    let searched: Map<unknown, PathKey[]> | undefined;
    for (const child of children) {
      const hint = node.pathKey(child.node.key);
      const known = isWhereLastReached(child.node, node) && !old?.has(hint);
      for (const key of known ? [hint] : (searched ??= keysOf(children, node, old)).get(child.node.target)!) {
        child.node.key = key;
        // A path cannot go through a key that is an object.
        if (isObject(key)) return ((this.changes.length = length), this.#compareWhole(target));
        this.path.push(key);
        this.walk(child);
        this.path.pop();
      }
    }
  }

  #compareWhole(target: object): void {
    this.values(this.#past(target), target);
  }

  // Each of the next four tells one kind of write, and gives false, having added nothing, for any other.

  /** The usual kind: a few keys, each written once, that held atoms and still do. A `lone` write may do more. */
  #assigned(writes: readonly WriteRecord[], lone: boolean): boolean {
    if (writes.length > FEW_WRITES) return false;
    for (let i = 0; i < writes.length; i++) {
      const { node, key, before, after, undone } = writes[i]!;
      // `MISSING` and `WHOLE` are not atoms.
      if (!isAtom(key)) return false;
      if (!isAtom(before) || !isAtom(after)) {
        const moves = this.#ordered && isOrdered(node, key) && (after === MISSING || undone);
        if (writes.length > 1 || !lone || after === HOLE || moves) return false;
      }
      for (let j = 0; j < i; j++) if (writes[j]!.key === key || key !== key) return false;
    }
    for (const { node, key, before } of writes) this.slot(key, this.#past(before), ownValue(node, key));
    return true;
  }

  #spliced({ node, before, range }: WriteRecord): boolean {
    const { start, tail } = range!;
    const list = node.target as unknown[];
    const removed = before as unknown[];
    const added = list.length - start - tail;
    if (node.kind === 'typed') for (let i = 0; i < added; i++) this.at(start + i, removed[i], list[start + i]);
    else if (removed.length + added !== 1) return false;
    else if (added) this.insert(start, list[start]);
    else this.remove(start, removed[0]);
    return true;
  }

  #elements(node: ProxyNode, old: OldValues): boolean {
    const list = node.target as unknown[];
    // The array ended at the first index that was missing, or else after the last that is missing now.
    let length = list.length;
    let firstMissing = Infinity;
    for (const [index, before] of old as Map<number, unknown>) {
      if (before === MISSING) firstMissing = Math.min(firstMissing, index);
      else length = Math.max(length, index + 1);
    }
    length = Math.min(length, firstMissing);
    const kept = Math.min(length, list.length);
    const replaced = [...(old as Map<number, unknown>)].filter(([index]) => index < kept);
    if (old.size > 1) {
      if (length - list.length > MOST_SHIFTS || (replaced.length > 0 && length !== list.length)) return false;
      // Elements moved, though by assignment, as in a swap.
      const displaced = new Set(replaced.map(([, item]) => item).filter(isObject));
      if (replaced.some(([index]) => displaced.has(list[index] as object))) return false;
    }
    for (const [index, before] of replaced) this.at(index, this.#past(before), list[index]);
    for (let i = length - 1; i >= kept; i--) this.remove(i, this.#past(old.get(i)));
    for (let i = kept; i < list.length; i++) this.insert(i, list[i]);
    return true;
  }

  #keys(node: ProxyNode, old: OldValues, writes: WriteRecord[]): boolean {
    /** The keys that were there at the start and have been deleted since, with their ranks. */
    let deleted: Map<PathKey, number> | undefined;
    for (const { key, before, after, rank, undone } of writes) {
      if (isObject(key)) return false;
      if ((before !== MISSING && after !== MISSING) || !isOrdered(node, key)) continue;
      if (undone && this.#ordered) return false;
      if (after === MISSING && old.get(key) !== MISSING && !deleted?.has(key) && !undone) {
        (deleted ??= new Map()).set(key, rank as number);
      }
    }
    if (deleted) {
      if (deleted.size > MOST_SHIFTS) return false;
      // Last to first, so that each position is still the one that the key had at the start.
      const sorted = [...deleted].sort(([, a], [, b]) => b - a);
      sorted.forEach(([key, rank], i) => {
        let at = sorted.length - 1 - i;
        if (this.#ordered) for (const other of node.ranks!.values()) if (other < rank) at++;
        this.remove(key, this.#past(old.get(key)), at);
      });
    }
    for (const [key, before] of old)
      this.slot(key, deleted?.has(key) ? MISSING : this.#past(before), ownValue(node, key));
    return true;
  }

  /** A value as it was before the writes. Parts that were not written are shared with the present. */
  #past(value: unknown): unknown {
    if (!isObject(value)) return value === HOLE ? undefined : value;
    const origins = (this.origins ??= new Map()) as Map<unknown, unknown>;
    const entry = this.#store.nodes.get(value)?.written;
    if (!entry) return value;
    const undone = undo(entry.writes ?? []);
    let copy = shallowCopy(value);
    undo(undone);
    if (entry.children) copy = copyLevel(copy, entry.node.kind, (child) => this.#past(child), 0);
    origins.set(copy, value);
    return copy;
  }
}

function oldValues(writes: WriteRecord[]): OldValues {
  const old: OldValues = new Map();
  for (const { key, before } of writes) {
    const first = old.has(key) ? old.get(key) : before;
    if (before === MISSING) old.delete(key);
    old.set(key, first);
  }
  return old;
}

function isWhereLastReached({ refs, key, target }: ProxyNode, holder: ProxyNode): boolean {
  return refs === 1 && isAtom(key) && ownValue(holder, key) === target;
}

/** The keys that have held each child throughout. The change of a key that was written covers what it holds. */
function keysOf(children: Written[], holder: ProxyNode, old: OldValues | undefined): Map<unknown, PathKey[]> {
  const keys = new Map<unknown, PathKey[]>(children.map(({ node }) => [node.target, []]));
  for (const [key, item] of entriesOf(holder.target)) {
    if (isObject(key)) keys.get(key)?.push(key);
    if (!old?.has(key)) keys.get(item)?.push(key);
  }
  return keys;
}
