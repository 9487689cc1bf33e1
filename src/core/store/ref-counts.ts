import { childrenOf } from '../../values/clone.ts';
import { isObject, MAX_DEPTH, refuseDepth } from '../../values/kind.ts';
import { MISSING } from '../../values/path.ts';
import type { WriteRecord } from './journal.ts';
import { WHOLE } from './keys.ts';
import type { ProxyNode } from './proxy-node.ts';

/** The objects that hold a node. Nearly every node has one, and has two only while it moves. */
export function holdersOf({ holder, secondHolder, moreHolders }: ProxyNode): ProxyNode[] {
  if (!secondHolder && !moreHolders) return holder ? [holder] : [];
  return [...new Set([holder, secondHolder, ...(moreHolders?.keys() ?? [])])].filter((each) => each !== undefined);
}

/**
 * Knows which objects are in the state and what holds each, as of the start of the running effect. That is how a write
 * finds its path without a search. It also keeps a bound on how deep each object nests, which a cycle drives past the
 * limit: so it throws a `ValueError` where there may be a cycle, and must then be rebuilt.
 */
export class RefCounts {
  /** False from when an update starts until it has ended well. */
  sound = false;
  /** How many places hold an object that stands at another place too, not counting its first. */
  repeats = 0;
  /** A node is in the state if it carries this number. A rebuild need not visit those that have left. */
  #generation = 0;
  readonly #nodeFor: (target: object) => ProxyNode;

  constructor(nodeFor: (target: object) => ProxyNode) {
    this.#nodeFor = nodeFor;
  }

  has(node: ProxyNode): boolean {
    return node.generation === this.#generation;
  }

  rebuild(root: ProxyNode): void {
    this.sound = false;
    this.#generation++;
    this.repeats = 0;
    this.gain(root, undefined, 0);
    this.sound = true;
  }

  /** Takes account of `writes`. `find` gives the node of a value, or nothing for one that was stored only in passing. */
  update(writes: readonly WriteRecord[], find: (value: object) => ProxyNode | undefined, left?: ProxyNode[]): void {
    // Each list has a node and then its holder.
    const gained: ProxyNode[] = [];
    const lost: ProxyNode[] = [];
    const note = (edges: ProxyNode[], { node: holder, key }: WriteRecord, held: unknown): void => {
      if (held === MISSING) return;
      for (const value of key === WHOLE ? (held as unknown[]) : holder.kind === 'map' ? [key, held] : [held]) {
        const node = isObject(value) && find(value);
        if (node) edges.push(node, holder);
      }
    };
    for (const write of writes) {
      if (write.node.kind === 'typed' || !this.has(write.node)) continue;
      note(gained, write, write.after);
      note(lost, write, write.before);
    }
    this.sound = false;
    // Gains come first, so that an object which only moved never leaves the state, and is not walked.
    for (let i = 0; i < gained.length; i += 2) this.gain(gained[i]!, gained[i + 1], 0);
    for (let i = 0; i < lost.length; i += 2) this.#lose(lost[i]!, lost[i + 1]!, left);
    for (let i = 0; i < gained.length; i += 2) if (holds(gained[i + 1]!, gained[i]!)) raise(gained[i + 1]!, gained[i]!);
    this.sound = true;
  }

  gain(node: ProxyNode, holder: ProxyNode | undefined, depth: number): void {
    if (!this.has(node)) {
      if (depth > MAX_DEPTH) refuseDepth();
      node.generation = this.#generation;
      node.holder = node.secondHolder = node.moreHolders = undefined;
      node.refs = 0;
      // Too high until its children are done, in case one of them leads back to it.
      node.height = MAX_DEPTH;
      let height = 0;
      for (const value of childrenOf(node.target, node.kind)) {
        if (!isObject(value)) continue;
        const child = this.#nodeFor(value);
        this.gain(child, node, depth + 1);
        height = Math.max(height, child.height + 1);
      }
      if ((node.height = height) > MAX_DEPTH) refuseDepth();
    }
    if (node.refs++ > 0) this.repeats++;
    if (!node.holder) node.holder = holder;
    else if (!node.secondHolder) node.secondHolder = holder;
    else (node.moreHolders ??= new Map()).set(holder, (node.moreHolders.get(holder!) ?? 0) + 1);
  }

  #lose(node: ProxyNode, holder: ProxyNode, left: ProxyNode[] | undefined): void {
    // Only a write that went round the journal can have put it there uncounted.
    if (!this.has(node) || !holds(holder, node)) return;
    const count = node.moreHolders?.get(holder);
    if (count === 1) node.moreHolders!.delete(holder);
    else if (count) node.moreHolders!.set(holder, count - 1);
    else if (node.secondHolder === holder) node.secondHolder = undefined;
    else node.holder = undefined;
    if (--node.refs > 0) return void this.repeats--;
    node.generation = 0;
    node.via = undefined;
    left?.push(node);
    for (const value of childrenOf(node.target, node.kind))
      if (isObject(value)) this.#lose(this.#nodeFor(value), node, left);
  }
}

function holds(holder: ProxyNode, node: ProxyNode): boolean {
  return node.holder === holder || node.secondHolder === holder || node.moreHolders?.has(holder) === true;
}

/** Makes `holder` higher than `child`, and so on up to the root. */
function raise(holder: ProxyNode, child: ProxyNode): void {
  if (holder.height > child.height) return;
  if ((holder.height = child.height + 1) > MAX_DEPTH) refuseDepth();
  for (const above of holdersOf(holder)) raise(above, holder);
}
