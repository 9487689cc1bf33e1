import { isAtom, isObject, kindOf, MAX_DEPTH } from '../../values/kind.ts';
import { MISSING } from '../../values/path.ts';
import { LONGEST_SPARSE } from '../game-data.ts';
import { contentsOf, ownValue, refill, sameContents, type Container } from './containers.ts';
import { setContents, setKey, type WriteRecord } from './journal.ts';
import { nodeBehind, WHOLE } from './keys.ts';
import type { ProxyNode } from './proxy-node.ts';
import type { Store } from './store.ts';

// Objects that are read back are walked again, to find what has been put into them since. So that a loop cannot make
// that quadratic, the walks of one effect may visit this many objects, and ten times as many as it brought in.
const FREE_VISITS = 5000;

interface Original extends Container {
  contents: unknown[];
  extensible: boolean;
  /** The last walk that reached it. */
  walk: number;
}

/**
 * The objects that one effect or edit brings into the state from outside. Each stays itself while the handler runs, so
 * that `const list = (state.list = []); list.push(1)` works. Afterwards the state gets a copy in its place, and the
 * original is put back as it was when it was stored, since it may be a constant.
 */
export class Intake {
  /** What was stored, and then every object inside it, to its copy once it has one. */
  readonly copies = new Map<unknown, unknown>();
  readonly #store: Store;
  readonly #originals = new Map<object, Original>();
  #visits = 0;

  constructor(store: Store) {
    this.#store = store;
  }

  add(value: unknown): void {
    this.copies.set(value, undefined);
    this.protect(value);
  }

  /** Notes the contents of a stored value, and of each object in it that has not been seen yet. */
  protect(root: unknown): void {
    const originals = this.#originals;
    const { nodes, data } = this.#store;
    const walk = this.#visits + 1;
    const revisit = this.#visits < FREE_VISITS + 10 * originals.size;
    // Gives false for a value that is too deep, which will be refused.
    const visit = (target: unknown, depth: number): boolean => {
      if (!isObject(target) || nodeBehind(target) || nodes.has(target)) return true;
      const known = originals.get(target);
      if (known && (known.walk === walk || !revisit)) return true;
      const kind = kindOf(target);
      if (kind === 'instance' && !data.allows(Object.getPrototypeOf(target) as object)) return true;
      if (depth > MAX_DEPTH || (kind === 'array' && (target as unknown[]).length > LONGEST_SPARSE)) return false;
      const contents = contentsOf({ kind, target });
      this.#visits++;
      if (known) known.walk = walk;
      else originals.set(target, { kind, target, contents, extensible: Object.isExtensible(target), walk });
      return kind === 'typed' || contents.every((child) => visit(child, depth + 1));
    };
    visit(root, 0);
  }

  /**
   * Puts copies in place of all that `writes` stored and that is still there. Replacing a value needs no record of its
   * own: undoing the write that stored it will find the copy there, and keep that for a redo.
   */
  copyIn(writes: readonly WriteRecord[]): void {
    const { copies } = this;
    const store = this.#store;
    let viewsChecked = !store.exposed;
    const keep = (value: unknown): unknown => {
      if (store.owns(value)) return value;
      // A view of the state's own memory shows only beside the array that it is a view of.
      if (!viewsChecked && ArrayBuffer.isView(value)) {
        viewsChecked = true;
        store.assertData();
      }
      return undefined;
    };
    const own = (value: unknown): unknown =>
      !isAtom(value) && copies.has(value)
        ? store.nodeFor(store.data.copy(value as object, 'value', copies, keep)).target
        : value;
    const replace = (node: ProxyNode, key: unknown, value: unknown): void => {
      if (isAtom(value) || !copies.has(value)) return;
      if (ownValue(node, key) === value) setKey(node, key, own(value));
      else if (node.kind === 'array') moved.add(node);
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
    for (const node of moved) setContents(node, contentsOf(node).map(own));
  }

  restoreOriginals(): void {
    for (const original of this.#originals.values()) {
      const { target, contents, extensible } = original;
      if (sameContents(contentsOf(original), contents)) continue;
      // A handler that froze it, or gave it a getter, has made it its own.
      if (Object.isExtensible(target) === extensible && !this.#store.data.problemOf(target)) refill(original, contents);
    }
  }
}
