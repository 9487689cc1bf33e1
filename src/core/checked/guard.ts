import { clone } from '../../values/clone.ts';
import { isObject, kindOf, ValueError, type Fields } from '../../values/kind.ts';
import { entriesOf, formatPath, type PathKey } from '../../values/path.ts';
import { VeraError, type ErrorCode } from '../errors.ts';
import type { GameData } from '../game-data.ts';
import { Buffers } from './buffers.ts';
import { Census } from './census.ts';
import { Node, nodeBehind, WHOLE } from './node.ts';
import { Touch } from './touch.ts';

type ReadListener = (node: Node, key: PathKey, value: unknown) => void;

/** Stands between game code and the state: it hands out proxies, refuses stray writes and journals the rest. */
export class Guard {
  readonly nodes = new WeakMap<object, Node>();
  readonly buffers = new Buffers();
  readonly root: Node;
  writable = false;
  /** The bit of the invariant that is running. */
  reader = 0;
  onRead: ReadListener | undefined;
  /** The first refusal, kept in case game code catches it. */
  refusal: VeraError | undefined;
  readonly data: GameData;
  private readonly census: Census;
  private touches: Touch[] = [];
  private payload: unknown;
  /** Whether the running effect may have changed which objects the state holds. */
  private relinked = false;
  /** Nodes of what is lent. Many last for one call, and a weak map would take six times as long over each. */
  private readonly passing = new Map<object, Node>();

  constructor(state: Fields, data: GameData) {
    this.data = data;
    this.census = new Census(this, data);
    this.census.recount(state);
    this.root = this.nodes.get(state)!;
  }

  /** Lets `run` write, and adds its touches to `journal` even if it throws. The root's touch comes first. */
  write(run: (state: Fields, payload: never) => unknown, payload: unknown, journal: Touch[][]): unknown {
    this.buffers.verify();
    const touches: Touch[] = (this.touches = []);
    const { onRead } = this;
    journal.push(touches);
    this.payload = payload;
    this.onRead = undefined;
    this.writable = true;
    this.relinked = false;
    this.forgetLent();
    let result: unknown;
    try {
      result = run(this.root.proxy as Fields, payload as never);
    } finally {
      this.writable = false;
      this.payload = undefined;
      this.onRead = onRead;
      for (const touch of touches) touch.seal();
    }
    try {
      if (this.relinked) this.census.settle(touches);
    } catch (error) {
      if (error instanceof ValueError) this.data.assert(this.root.target, '');
      throw error;
    }
    return result;
  }

  /** Call between calls of game code, which is when nothing can tell a new proxy from the last. */
  forgetLent(): void {
    if (this.passing.size > 0) this.passing.clear();
  }

  /** Call after writes were undone behind the guard's back. */
  recount(): void {
    this.census.recount(this.root.target);
  }

  /** What game code gets for an object that it reached through `holder`. */
  wrap(value: object, holder: Node, key: PathKey): object {
    let node = this.nodes.get(value) ?? (holder.lentAs ? this.passing.get(value) : undefined);
    if (!node) {
      // What a writer has just stored is its own until the effect ends.
      if ((this.writable && !holder.lentAs) || nodeBehind(value)) return value;
      const kind = kindOf(value);
      if (kind === 'instance' && !this.data.allows(value)) return value;
      node = new Node(this, value, kind);
      node.lentAs = holder.lentAs;
      // A derived value itself keeps its identity for as long as it is cached.
      (holder.lentAs && (holder.via || isPayload(holder)) ? this.passing : this.nodes).set(value, node);
    }
    node.via = holder;
    node.key = key;
    return node.proxy;
  }

  /** A read-only proxy for something outside the state. */
  lend<T extends object>(value: T, label: string): T {
    const node = new Node(this, value, kindOf(value));
    node.lentAs = label;
    return node.proxy as T;
  }

  unwrap(value: unknown): unknown {
    const node = nodeBehind(value);
    return !node ? value : node.guard === this ? node.target : clone(value);
  }

  /** An object in the form in which `holder` would hold it: a derive's own collections hold proxies. */
  asHeld(value: unknown, holder: Node): unknown {
    const node = nodeBehind(value);
    return !node || (holder.refs === 0 && node.refs > 0) ? value : node.target;
  }

  assertWritable(node: Node, key: PathKey): void {
    if (this.writable && !node.lentAs) return;
    const remedy = key === WHOLE ? 'Work on a copy, such as [...list]' : 'Return an effect, or use engine.edit';
    this.refuse('IMPURE', `${this.place(node, key)} was written, but is read-only here. ${remedy}.`);
  }

  /** The journal entry for a write to `node`, or `undefined` where the node is no longer in the state. */
  touch(node: Node, key: PathKey, onlyAtoms = false): Touch | undefined {
    if (node.kind === 'typed' && this.buffers.copies.size > 0) this.buffers.copies.clear();
    if (!onlyAtoms) this.relinked = true;
    return this.touchOf(node, key, node);
  }

  private touchOf(node: Node, key: PathKey, written: Node): Touch | undefined {
    const { touches } = this;
    if (node.slot < touches.length && touches[node.slot]!.node === node) return touches[node.slot];
    if (node.refs === 0) return undefined;
    if (node.refs > 1) this.refuseShared(node, written, key);
    const holder = this.census.holderOf(node);
    const above = holder && this.touchOf(holder, key, written);
    const touch = new Touch(node);
    node.slot = touches.push(touch) - 1;
    if (above?.children) above.children.push(touch);
    else if (above) above.children = [touch];
    return touch;
  }

  /** The way to a node as it was last reached, starting with its label if it is outside the state. */
  pathOf(node: Node): PathKey[] {
    const path: PathKey[] = [];
    let link = node;
    for (const seen = new Set(); link.via && link !== this.root && !seen.has(link); link = link.via) {
      seen.add(link);
      if (link.key !== WHOLE) path.push(link.via.pathKey(link.key));
    }
    if (link.lentAs) path.push(link.lentAs);
    return path.reverse();
  }

  refuseValue(node: Node, key: PathKey, problem: string): never {
    this.assertWritable(node, key);
    this.refuse('BAD_VALUE', `${this.place(node, key)} ${problem}.`);
  }

  refuseFrozen(node: Node, key: PathKey): never {
    this.refuse('IMPURE', `${this.place(node, key)} was written, but is part of a frozen constant. Store a clone.`);
  }

  refuseView(view: object): never {
    const detail = `${pathsTo(view, this.root.target)[0]} is a view of another typed array of the state.`;
    this.refuse('BAD_VALUE', `${detail} Store a slice(), not a subarray().`);
  }

  /** Call when a search for `sought` found nothing. */
  refusePayload(sought: unknown, holder: Node, method: string): void {
    if (!isObject(sought)) return;
    const node = nodeBehind(sought);
    if (node ? isPayload(node) === isPayload(holder) : pathsTo(sought, this.payload).length === 0) return;
    const call = `${this.place(holder, WHOLE)}.${method}`;
    this.refuse('BAD_VALUE', `${call} can never match, as a payload object is a copy. Compare by id.`);
  }

  private refuseShared(shared: Node, written: Node, key: PathKey): never {
    const here = formatPath(this.pathOf(shared));
    const other = pathsTo(shared.target, this.root.target).find((path) => path !== here) ?? 'another path';
    const detail = `${this.place(written, key)} was written, but one object stands at both ${here} and ${other}.`;
    this.refuse('IMPURE', `${detail} Replace it there, or give each place its own clone.`);
  }

  private place(node: Node, key: PathKey): string {
    return formatPath(key === WHOLE ? this.pathOf(node) : [...this.pathOf(node), key]) || 'The state';
  }

  private refuse(code: ErrorCode, detail: string): never {
    const error = new VeraError(code, detail);
    this.refusal ??= error;
    throw error;
  }
}

function isPayload({ lentAs }: Node): boolean {
  return lentAs === 'command' || lentAs === 'effect';
}

/** Up to two paths at which `sought` stands in `root`. */
function pathsTo(sought: object, root: unknown): string[] {
  const found: string[] = [];
  const seen = new Set();
  const visit = (value: unknown, path: PathKey[]): void => {
    if (value === sought) found.push(formatPath(path));
    if (seen.has(value)) return;
    seen.add(value);
    for (const [key, child] of entriesOf(value)) if (found.length < 2 && isObject(child)) visit(child, [...path, key]);
  };
  visit(root, []);
  return found;
}
