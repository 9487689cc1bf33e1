// How state is written and undone. Rules read the bare state. An apply handler gets a proxy (proxy-node.ts), which adds
// each write to the journal (journal.ts) and makes it in place. When the handler returns, the objects that it stored are
// replaced by checked copies (intake.ts), its changes are measured if anyone listens (measure.ts), and the record of
// what holds each object is brought up to date (ref-counts.ts). A failure undoes the journal from its end. A success
// drops it, unless there is a mark that may want it (versions.ts).
import type { Change } from '../../values/change.ts';
import { isAtom, isObject, ValueError, type Fields, type TypedArray } from '../../values/kind.ts';
import type { PathKey } from '../../values/path.ts';
import type { Tagged } from '../../values/tagged.ts';
import type { EffectHandler } from '../compile.ts';
import { DeriveCache } from '../derives.ts';
import { VeraError } from '../errors.ts';
import { TOO_DEEP, type GameData } from '../game-data.ts';
import type { AnyTypes, Game } from '../game.ts';
import { editBare } from './bare-edit.ts';
import { contentsOf } from './containers.ts';
import { Intake } from './intake.ts';
import { narrow, newWrite, undo, type WriteRecord } from './journal.ts';
import { nodeBehind, WHOLE } from './keys.ts';
import { measure } from './measure.ts';
import { ProxyNode } from './proxy-node.ts';
import { RefCounts } from './ref-counts.ts';
import { assertWritable, checkResult } from './refusals.ts';
import { newVersion, travelTo, type Version } from './versions.ts';

/** Holds the state, and can undo what was written to it. */
export class Store {
  /** What rules and outside code see. */
  state: Fields;
  derived: Fields;
  derives: DeriveCache;
  /** The state with no guard round it. */
  readonly raw: Fields;
  readonly root: ProxyNode;
  readonly data: GameData;
  /** Whether the game means to write to objects that stand at several paths. */
  readonly sharedObjects: boolean | undefined;
  readonly nodes = new WeakMap<object, ProxyNode>();
  readonly counts = new RefCounts((target) => this.nodeFor(target));
  /** Whether changes are wanted and, with `ordered`, the positions of keys too. */
  measuring: 'unordered' | 'ordered' | undefined;
  writable = false;
  /** The typed arrays whose memory the running handler has been given, each with the one write that covers it. */
  exposed: Map<ProxyNode, WriteRecord> | undefined;
  /** The first refusal of this step, kept in case game code catches it. */
  refusal: VeraError | undefined;
  /** Stands for the versions that can be gone back to. */
  lineage = {};
  /** The effect that is being applied. */
  payload: Tagged | undefined;
  /** The writes since the last commit. */
  protected journal: WriteRecord[] = [];
  /** Where those of the running effect start. `counts` knows of all before them. */
  #start = 0;
  /** Whether they may have changed which objects the state holds. */
  #relinked = false;
  #intake: Intake | undefined;
  /** The present one, once a mark has been taken. */
  #version: Version | undefined;

  /** `state` is game data, and is the store's to keep. */
  constructor(game: Game<AnyTypes>, state: Fields, data: GameData) {
    this.state = this.raw = state;
    this.data = data;
    this.sharedObjects = game.sharedObjects;
    this.root = this.nodeFor(state);
    this.derives = new DeriveCache(game, this);
    this.derived = this.derives.values;
    this.#recount();
  }

  nodeFor(target: object): ProxyNode {
    let node = this.nodes.get(target);
    if (!node) this.nodes.set(target, (node = new ProxyNode(this, target)));
    return node;
  }

  /** A command or an effect as a rule or reaction may see it. */
  readOnlyView(input: Tagged, _label: string): Tagged {
    return input;
  }

  /** `effect` is the handler's to keep. Gives the changes, if they are being measured. */
  apply(handler: EffectHandler, effect: Tagged): Change[] | undefined {
    this.writable = true;
    this.payload = effect;
    const result = handler.apply(this.root.proxy as Fields, effect);
    this.writable = false;
    if (isObject(result)) checkResult(result, handler.type, this.raw, this.journal.length > this.#start);
    this.derives.changed(handler.derives);
    return this.#settle();
  }

  edit(write: (state: Fields) => void): Change[] | undefined {
    this.writable = true;
    if (this.state === this.raw) editBare(this, write);
    else write(this.state);
    this.writable = false;
    this.derives.reset();
    return this.#settle();
  }

  /** Ends an effect or an edit. */
  #settle(): Change[] | undefined {
    const { journal, measuring } = this;
    const intake = this.#intake;
    let changes: Change[] | undefined;
    this.exposed?.forEach(narrow);
    try {
      if (intake) {
        // It may add writes of its own.
        this.writable = true;
        intake.copyIn(journal.slice(this.#start));
        this.writable = false;
        intake.restoreOriginals();
      }
      changes = measuring && measure(this, this.#start ? journal.slice(this.#start) : journal, measuring === 'ordered');
    } catch (error) {
      // Only a walk from the root can give the whole path.
      this.writable = false;
      this.assertData();
      throw error;
    }
    if (this.#relinked) {
      const left: ProxyNode[] | undefined = this.#version && [];
      this.#count(journal.slice(this.#start), left);
      // A UI may write to an object once it has left the state, and a mark may yet bring that object back.
      for (const node of left ?? []) {
        const contents = contentsOf(node);
        const write = newWrite(node, WHOLE, contents, contents);
        write.rank = node.ranks;
        journal.push(write);
      }
    }
    this.#startEffect();
    return changes;
  }

  #startEffect(): void {
    this.#start = this.journal.length;
    this.#intake = this.exposed = this.payload = undefined;
    this.#relinked = this.writable = false;
  }

  #count(writes: readonly WriteRecord[], left?: ProxyNode[]): void {
    const find = (value: object): ProxyNode | undefined =>
      this.nodes.get((this.#intake?.copies.get(value) ?? value) as object);
    try {
      this.counts.update(writes, find, left);
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      this.assertData();
      this.#recount();
    }
  }

  #recount(): void {
    try {
      this.counts.rebuild(this.root);
    } catch (error) {
      // A copy does not go into a shared object a second time, and so can miss the deepest way to it.
      throw error instanceof ValueError ? new VeraError('BAD_VALUE', `The state is ${TOO_DEEP}.`) : error;
    }
  }

  /** Throws `BAD_VALUE` at the first thing in the state that is not game data. */
  assertData(): void {
    this.data.copyState(this.raw);
  }

  /** Makes the step's writes final, or throws and leaves them for `rollback`. Invariants apply to an `accepted` one. */
  commit(_accepted: boolean): void {
    if (this.refusal) throw this.refusal;
    const { journal } = this;
    if (journal.length === 0) return;
    if (this.#version) {
      this.#version.writes = journal;
      this.#version = this.#version.next = newVersion();
    }
    this.journal = [];
    this.#start = 0;
  }

  /** Undoes the step. Gives the index of the effect to blame, where it is not the one that was running. */
  rollback(): number | undefined {
    if (this.journal.length > 0) this.derives.reset();
    undo(this.journal.splice(this.#start));
    this.#intake?.restoreOriginals();
    this.undoFrom(0);
    if (!this.counts.sound) this.#recount();
    return undefined;
  }

  /** Undoes the finished effects whose writes stand from `start` on. */
  protected undoFrom(start: number): void {
    const undone = undo(this.journal.splice(start));
    this.#startEffect();
    if (this.counts.sound) this.#count(undone);
  }

  /** The present version, to give to `restore`. */
  checkpoint(): Version {
    return (this.#version ??= newVersion());
  }

  restore(version: Version): Change[] | undefined {
    const writes = travelTo((this.#version = version));
    try {
      return this.measuring && measure(this, writes, this.measuring === 'ordered');
    } finally {
      this.#count(writes);
    }
  }

  /** Call when an object was replaced behind the journal's back, which earlier writes may still refer to. */
  forgetPast(): void {
    this.lineage = {};
    this.counts.sound = false;
  }

  /** What game code gets for the `value` that it found under `key`. */
  read(holder: ProxyNode, key: PathKey, value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value;
    let node = this.nodes.get(value);
    if (!node) {
      if (this.#intake?.copies.has(value)) return (this.#intake.protect(value), value);
      // It is in an object that has left the state, or a write outside apply put it there.
      node = this.nodeFor(value);
      if (this.counts.has(holder)) this.counts.gain(node, holder, 0);
    }
    node.via = holder;
    node.key = key;
    return node.proxy;
  }

  /** What to store for a value that game code assigned. */
  admit(value: unknown): unknown {
    if (isAtom(value)) return value;
    const node = nodeBehind(value);
    if (node?.store === this) value = node.target;
    if (this.writable && !this.owns(value)) (this.#intake ??= new Intake(this)).add(value);
    return value;
  }

  /** Whether an object was in the state when the effect began. One that has left may since have been given anything. */
  owns(value: unknown): boolean {
    const node = this.nodes.get(value as object);
    return node !== undefined && this.counts.has(node);
  }

  /** An object in the form in which `holder` would hold it: a derive's own collections hold proxies. */
  asHeld(value: unknown, holder: ProxyNode): unknown {
    const node = nodeBehind(value);
    return node?.store !== this || (holder.viewOf && !node.viewOf) ? value : node.target;
  }

  /** A typed array to take views of. No proxy can stand between a view and what it writes, so all of it is journalled. */
  expose(node: ProxyNode): TypedArray {
    const target = node.target as TypedArray;
    if (!this.writable) return target.slice();
    if (!this.exposed?.has(node)) {
      const write = this.record(node, WHOLE, target.slice(), [], { start: 0, tail: 0 });
      (this.exposed ??= new Map()).set(node, write);
    }
    return target;
  }

  /** Journals a write. Call it before making the write, so that a stack overflow between the two loses nothing. */
  record(node: ProxyNode, key: PathKey, before: unknown, after: unknown, range?: WriteRecord['range']): WriteRecord {
    assertWritable(node, key);
    const write = newWrite(node, key, before, after, range);
    this.#relinked ||= isObject(before) || isObject(after) || isObject(key);
    if (!this.exposed?.has(node)) this.journal.push(write);
    return write;
  }
}
