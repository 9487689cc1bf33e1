import { isAtom, kindOf, MAX_DEPTH, refuseDepth, ValueError, type TypedArray } from '../../values/kind.ts';
import type { GameData } from '../game-data.ts';
import { mapChildren } from './containers.ts';
import type { Guard } from './guard.ts';
import { Node } from './node.ts';
import type { Touch } from './touch.ts';

/**
 * Counts the places in the state that hold each object, as of the start of the running effect.
 * A node keeps the sum of its holders' ids, which is the id of its one holder whenever it has just one.
 */
export class Census {
  private readonly guard: Guard;
  private readonly data: GameData;
  private live: (Node | undefined)[] = [undefined];
  private freeIds: number[] = [];
  private gainedAgain: Node[] = [];
  private trusting = false;

  constructor(guard: Guard, data: GameData) {
    this.guard = guard;
    this.data = data;
  }

  /** The one holder of a node whose `refs` is 1; `undefined` for the root. */
  holderOf(node: Node): Node | undefined {
    return this.live[node.holderSum];
  }

  /** `root` is known to be game data. */
  recount(root: object): void {
    for (const node of this.live) if (node) node.refs = node.holderSum = 0;
    this.live = [undefined];
    this.freeIds = [];
    this.trusting = true;
    this.gain(root, 0, 0);
    this.trusting = false;
    this.gainedAgain = [];
  }

  /** Brings the counts up to date with an effect's writes. Throws a `ValueError` if they stored what is not game data. */
  settle(touches: readonly Touch[]): void {
    // Gains come first, so that an object which only moved never drops out and is not walked.
    for (const touch of touches) touch.eachEdge('gained', this.gained);
    for (const touch of touches) touch.eachEdge('lost', this.lost);
    if (this.gainedAgain.length === 0) return;
    // A cycle has to pass through an object that has just come to be held twice.
    for (const node of new Set(this.gainedAgain.splice(0)))
      if (node.refs > 1) this.assertNoCycle(node.target, new Map());
  }

  private readonly gained = (value: unknown, holder: Node): void => {
    if (!isAtom(value)) this.gain(value, holder.id, 0);
  };

  private readonly lost = (value: unknown, holder: Node): void => {
    if (isAtom(value)) return;
    const { nodes } = this.guard;
    const node = nodes.get(value as object) ?? nodes.get(this.guard.unwrap(value) as object)!;
    node.holderSum -= holder.id;
    if (--node.refs > 0) return;
    mapChildren(node.target, node.kind, (child) => (this.lost(child, node), child));
    this.live[node.id] = undefined;
    this.freeIds.push(node.id);
  };

  /** Returns the object to store, as a fresh holder may have been given a proxy. */
  private gain(given: unknown, holderId: number, depth: number): unknown {
    const value = this.guard.unwrap(given) as object;
    let node = this.guard.nodes.get(value);
    if (!node || node.refs === 0) {
      if (!this.trusting && this.data.problemOf(value)) throw new ValueError('a value is not game data');
      if (depth > MAX_DEPTH) refuseDepth();
      if (!node) this.guard.nodes.set(value, (node = new Node(this.guard, value, kindOf(value))));
      if (node.kind === 'typed' && this.guard.buffers.isView(value as TypedArray)) this.guard.refuseView(value);
    }
    node.holderSum += holderId;
    if (node.refs++ > 0) this.gainedAgain.push(node);
    else {
      const id = (node.id = this.freeIds.pop() ?? this.live.length);
      this.live[id] = node;
      node.lentAs = undefined;
      mapChildren(value, node.kind, (child) => this.gain(child, id, depth + 1));
    }
    return value;
  }

  private assertNoCycle(value: unknown, finished: Map<unknown, boolean>): unknown {
    if (finished.get(value) === false) refuseDepth();
    if (finished.has(value)) return value;
    finished.set(value, false);
    mapChildren(value as object, kindOf(value), (child) => this.assertNoCycle(child, finished));
    finished.set(value, true);
    return value;
  }
}
