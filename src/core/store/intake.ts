import { childrenOf, shallowCopy } from '../../values/clone.ts';
import { isAtom, isObject, kindOf } from '../../values/kind.ts';
import { MISSING } from '../../values/path.ts';
import { contentsOf, ownValue, refill, sameContents, setOwn, type Container } from './containers.ts';
import type { WriteRecord } from './journal.ts';
import { nodeBehind, WHOLE } from './keys.ts';
import type { ProxyNode } from './proxy-node.ts';
import type { Store } from './store.ts';

// A handler that reads back what it stored in a loop must not have it walked each time.
const MOST_REVISITS = 1000;

/**
 * The objects that one effect or edit brings into the state from outside. Each stays itself while the handler runs, so
 * that `const list = (state.list = []); list.push(1)` works. Afterwards the state gets a copy in its place, and what
 * the handler wrote to the original by way of the state is taken back, since the original may be a constant.
 */
export class Intake {
  /** What was stored, and then every object inside it, to its copy once it has one. */
  readonly copies = new Map<unknown, unknown>();
  readonly #store: Store;
  readonly #originals = new Map<object, Container & { contents: unknown[] }>();
  #visits = 0;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Gives what to store for now. */
  add(value: unknown, exact: boolean): unknown {
    if (!exact) value = this.#thawed(value);
    this.copies.set(value, undefined);
    return value;
  }

  /** Call before the handler is given, through the state, an object that it stored. */
  protect(root: object): void {
    if (this.#visits > MOST_REVISITS && this.#originals.has(root)) return;
    const found = new Set([root]);
    for (const target of found) {
      if (this.#store.data.problemOf(target)) continue;
      const container = { kind: kindOf(target), target };
      const contents = contentsOf(container);
      if (!this.#originals.has(target)) this.#originals.set(target, { ...container, contents });
      if (childrenOf(target).some((child) => this.#thawed(child) !== child) && !Object.isFrozen(target)) {
        refill(container, contents.map(this.#thawed, this));
      }
      for (const child of childrenOf(target)) if (this.#isOutside(child)) found.add(child);
    }
    this.#visits += found.size;
  }

  #isOutside(value: unknown): value is object {
    return isObject(value) && !nodeBehind(value) && !this.#store.nodes.has(value);
  }

  /** A frozen constant could not be written to in the effect that stores it. */
  #thawed(value: unknown): unknown {
    const frozen = Object.isFrozen(value) && this.#isOutside(value) && !this.#store.data.problemOf(value);
    return frozen ? shallowCopy(value) : value;
  }

  /**
   * Puts copies in place of all that `writes` stored and that is still there. Replacing a value needs no record of its
   * own: undoing the write that stored it will find the copy there, and keep that for a redo.
   */
  copyIn(writes: readonly WriteRecord[]): void {
    const { copies } = this;
    const store = this.#store;
    const keep = (value: unknown): unknown => {
      // A view of the state's own memory shows only beside the array that it is a view of.
      if (store.exposed && ArrayBuffer.isView(value) && !store.nodes.has(value)) store.assertData();
      return store.nodes.get(value as object)?.target;
    };
    const own = (value: unknown): unknown =>
      !isAtom(value) && copies.has(value)
        ? store.nodeFor(store.data.copy(value as object, 'value', copies, keep)).target
        : value;
    const replace = (node: ProxyNode, key: unknown, value: unknown): void => {
      if (isAtom(value) || !copies.has(value)) return;
      if (ownValue(node, key) === value) {
        setOwn(node, key, own(value));
        if (node.mirror) setOwn(node.mirror, key, own(value));
      } else if (node.kind === 'array') moved.add(node);
    };
    const moved = new Set<ProxyNode>();
    const rekeyed = new Set<ProxyNode>();
    for (const { node, key, before, after, range } of writes) {
      if (range) (after as unknown[]).forEach((value, i) => replace(node, range.start + i, value));
      else if (key === WHOLE) moved.add(node);
      else if (before === MISSING && (rekeyed.has(node) || (!isAtom(key) && copies.has(key)))) {
        // A key cannot be replaced where it stands. It goes to the end, and so must each key that was added after it.
        rekeyed.add(node);
        const held = ownValue(node, key) === MISSING ? (copies.get(key) ?? key) : key;
        const value = ownValue(node, held);
        if (node.drop(held)) node.put(own(held), own(value));
      } else replace(node, key, after);
    }
    for (const node of moved) {
      const contents = contentsOf(node).map(own);
      refill(node, contents);
      if (node.mirror) refill(node.mirror, contents);
    }
  }

  restoreOriginals(): void {
    for (const original of this.#originals.values()) {
      const changed = !sameContents(contentsOf(original), original.contents);
      if (changed && Object.isExtensible(original.target)) refill(original, original.contents);
    }
  }
}
