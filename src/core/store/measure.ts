import type { Change } from '../../values/change.ts';
import { copyLevel, shallowCopy } from '../../values/clone.ts';
import { Differ, MOST_SHIFTS } from '../../values/diff.ts';
import { isObject } from '../../values/kind.ts';
import { entriesOf, MISSING, type PathKey } from '../../values/path.ts';
import { ownValue } from './containers.ts';
import { isOrdered, undo, type WriteRecord } from './journal.ts';
import { HOLE, WHOLE } from './keys.ts';
import type { ProxyNode } from './proxy-node.ts';
import { holdersOf } from './ref-counts.ts';
import type { Store } from './store.ts';

/** An object that was written to, or that holds one. These form a tree from the root of the state. */
interface Written {
  node: ProxyNode;
  writes: WriteRecord[];
  children: Written[] | undefined;
}

/** Each written key's value at the start, or `MISSING`. New keys are in the order in which they now stand. */
type OldValues = Map<PathKey, unknown>;

/**
 * The net changes that `writes` made, which `RefCounts` must not have seen yet. The cost follows what was written, not
 * the size of the state. With `ordered`, a change also says where a key stands, which takes a pass over its neighbours.
 */
export function measure(store: Store, writes: readonly WriteRecord[], ordered: boolean): Change[] {
  const measurer = new Measurer(ordered);
  for (const write of writes) if (store.counts.has(write.node)) measurer.entryOf(write.node).writes.push(write);
  if (measurer.entries.size > 0) measurer.walk(measurer.entryOf(store.root));
  return measurer.changes;
}

class Measurer extends Differ {
  /** By target. */
  readonly entries = new Map<unknown, Written>();
  readonly #ordered: boolean;

  constructor(ordered: boolean) {
    super();
    this.#ordered = ordered;
  }

  entryOf(node: ProxyNode): Written {
    let entry = this.entries.get(node.target);
    if (!entry) {
      this.entries.set(node.target, (entry = { node, writes: [], children: undefined }));
      for (const holder of node.refs === 1 && node.holder ? [node.holder] : holdersOf(node)) {
        (this.entryOf(holder).children ??= []).push(entry);
      }
    }
    return entry;
  }

  walk({ node, writes, children }: Written): void {
    const { kind, target } = node;
    const [first] = writes;
    if (first?.range && writes.length === 1 && !children && this.#spliced(first)) return;
    const old = first && oldValues(writes);
    const inside =
      children?.flatMap((child) => keysOf(child.node, node, old).map((key) => [key, child] as const)) ?? [];
    // A path cannot go through a key that is an object.
    if (old?.has(WHOLE) || inside.some(([key]) => isObject(key))) return this.#compareWhole(target);
    if (old && !(kind === 'array' ? this.#elements(node, old) : this.#keys(node, old, writes))) {
      return this.#compareWhole(target);
    }
    for (const [key, child] of inside) {
      this.path.push(key);
      this.walk(child);
      this.path.pop();
    }
  }

  #compareWhole(target: object): void {
    this.values(this.#past(target), target);
  }

  // Each of the next three gives false, having added nothing, where only a comparison of the whole tells it well.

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
    const entry = this.entries.get(value);
    if (!entry) return value;
    const undone = undo(entry.writes);
    let copy = shallowCopy(value);
    undo(undone);
    if (entry.children) copy = copyLevel(copy, entry.node.kind, (child) => this.#past(child), 0);
    origins.set(copy, value);
    return copy;
  }
}

function oldValues(writes: WriteRecord[]): OldValues {
  const old: OldValues = new Map();
  for (const { node, key, before } of writes) {
    const first = old.has(key) ? old.get(key) : before;
    if (before === MISSING && node.kind !== 'array') old.delete(key);
    old.set(key, first);
  }
  return old;
}

/** The keys that have held `child` throughout. The change of a key that was written covers what it holds. */
function keysOf(child: ProxyNode, holder: ProxyNode, old: OldValues | undefined): PathKey[] {
  const hint = holder.pathKey(child.key);
  const usable = child.refs === 1 && child.via === holder && typeof hint !== 'symbol';
  if (usable && !old?.has(hint) && ownValue(holder, hint) === child.target) return [hint];
  const keys: PathKey[] = [];
  for (const [key, item] of entriesOf(holder.target)) {
    if (key === child.target || (item === child.target && !old?.has(key))) keys.push(key);
    if (keys.length === child.refs) break;
  }
  return keys;
}
