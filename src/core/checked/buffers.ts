import type { TypedArray } from '../../values/kind.ts';
import type { Node } from './node.ts';

/** The memory behind typed arrays, where no proxy can stand between a view and what it writes. */
export class Buffers {
  /** What readers were given. Clear it when a typed array is written or a write is undone. */
  readonly copies = new Map<Node, TypedArray>();
  private readonly owners = new WeakMap<object, object>();

  /** A typed array to take views of. A reader gets a copy, and a writer a journal entry for the whole array. */
  expose(node: Node): TypedArray {
    const target = node.target as TypedArray;
    if (!node.guard.writable) {
      if (!this.copies.has(node)) this.copies.set(node, target.slice());
      return this.copies.get(node)!;
    }
    node.rewrite();
    this.owners.set(target.buffer, target);
    return target;
  }

  /** Refuses a reader's write into a copy. Call it before the state is next written. */
  verify(): void {
    if (this.copies.size === 0) return;
    for (const [node, copy] of this.copies) {
      this.copies.delete(node);
      const target = node.target as TypedArray;
      for (let i = 0; i < copy.length; i++) if (!Object.is(copy[i], target[i])) node.guard.assertWritable(node, i);
    }
  }

  /** Whether a typed array writes into another's memory. */
  isView(array: TypedArray): boolean {
    return (this.owners.get(array.buffer) ?? array) !== array;
  }
}
