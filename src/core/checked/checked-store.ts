import type { Change } from '../../values/change.ts';
import { isObject, kindOf, type Fields, type TypedArray } from '../../values/kind.ts';
import { formatPath, type PathKey } from '../../values/path.ts';
import type { Tagged } from '../../values/tagged.ts';
import type { EffectHandler } from '../compile.ts';
import { VeraError } from '../errors.ts';
import type { GameData } from '../game-data.ts';
import type { AnyTypes, Game } from '../game.ts';
import { holds, invariantError } from '../invariants.ts';
import type { WriteRecord } from '../store/journal.ts';
import { nodeBehind, WHOLE } from '../store/keys.ts';
import { ProxyNode } from '../store/proxy-node.ts';
import { pathsTo } from '../store/paths.ts';
import { Store } from '../store/store.ts';
import type { Version } from '../store/versions.ts';
import { CheckedDerives } from './checked-derives.ts';

// Each invariant marks the objects that it reads with a bit. Past 30 some share one, and run more often than they need to.
const BITS = 30;
const ALL_BITS = 2 ** BITS - 1;

/** The store with guards added: all code reads through proxies, and invariants and derives are tested at each commit. */
export class CheckedStore extends Store {
  declare derives: CheckedDerives;
  onRead: ((node: ProxyNode, key: PathKey, value: unknown) => void) | undefined;
  /** Hears of each write just before it is made. */
  onWrite: ((write: WriteRecord) => void) | undefined;
  /** The effect that broke an invariant or made a derive stale. */
  blamed: number | undefined;
  readonly #invariants: [name: string, test: (state: Fields) => unknown][];
  /** The bit of the invariant that is running. */
  #reader = 0;
  /** The bits of the invariants that have not been seen to hold since something they read was written. */
  #untested = ALL_BITS;
  /** Each effect of the step, with where its writes start in the journal. */
  #effects: { type: string; start: number }[] = [];
  /** The effect that is being applied. */
  #payload: unknown;
  /** A derived value keeps its proxy for as long as it is cached. */
  readonly #derivedViews = new WeakMap<object, ProxyNode>();
  /** Other views often last for one call, and a weak map would take six times as long over each. */
  readonly #passingViews = new Map<object, ProxyNode>();
  /** The copies that readers were given when they asked for the memory behind a typed array. */
  readonly #buffers = new Map<ProxyNode, TypedArray>();

  constructor(game: Game<AnyTypes>, state: Fields, data: GameData) {
    super(game, state, data);
    this.state = this.root.proxy as Fields;
    this.derives = new CheckedDerives(game, this);
    this.derived = this.readOnlyView(this.derives.values as Tagged, 'derived');
    this.#invariants = Object.entries(game.invariants ?? {});
  }

  override readOnlyView(value: Tagged, label: string): Tagged {
    const node = new ProxyNode(this, value);
    node.viewOf = label;
    return node.proxy as Tagged;
  }

  override read(holder: ProxyNode, key: PathKey, value: unknown): unknown {
    holder.readers |= this.#reader;
    this.onRead?.(holder, holder.pathKey(key), value);
    if (!holder.viewOf || !isObject(value)) return super.read(holder, key, value);
    const views = holder.via || isPayload(holder) ? this.#passingViews : this.#derivedViews;
    let node = this.#derivedViews.get(value) ?? this.#passingViews.get(value);
    if (!node) {
      if (nodeBehind(value)) return value;
      if (kindOf(value) === 'instance' && !this.data.allows(Object.getPrototypeOf(value) as object)) return value;
      views.set(value, (node = new ProxyNode(this, value)));
      node.viewOf = holder.viewOf;
    }
    node.via = holder;
    node.key = key;
    return node.proxy;
  }

  override apply(handler: EffectHandler, effect: Tagged): Change[] | undefined {
    const [{ type }, start] = [handler, this.journal.length];
    const index = this.#effects.push({ type, start }) - 1;
    this.#payload = effect;
    const changes = this.#writing(() => super.apply(handler, effect));
    this.derives.written(this.journal.slice(start), type, index);
    return changes;
  }

  override edit(write: (state: Fields) => void): Change[] | undefined {
    return this.#writing(() => super.edit(write));
  }

  /** What a writer reads is not news to whoever listens to a rule's reads. */
  #writing<T>(write: () => T): T {
    const { onRead } = this;
    this.#endCall();
    this.onRead = undefined;
    try {
      return write();
    } finally {
      this.onRead = onRead;
      this.#payload = undefined;
    }
  }

  /** Call between calls of game code, which is when nothing can tell a new view from the last. */
  #endCall(): void {
    if (this.#passingViews.size > 0) this.#passingViews.clear();
    if (this.#buffers.size === 0) return;
    for (const [node, copy] of this.#buffers) {
      this.#buffers.delete(node);
      const written = copy.findIndex((item, i) => !Object.is(item, (node.target as TypedArray)[i]));
      if (written >= 0) this.assertWritable(node, written);
    }
  }

  protected override checkResult(result: unknown, handler: EffectHandler, wrote: boolean): void {
    super.checkResult(result, handler, wrote);
    if (wrote || kindOf(result) !== 'object' || nodeBehind(result)) return;
    if (!Object.keys(this.raw).every((key) => key in (result as Fields))) return;
    const detail = `The apply handler of ${handler.type} returned a new state, which is never used.`;
    throw new VeraError('BAD_VALUE', `${detail} Write to state in place.`);
  }

  override record(
    node: ProxyNode,
    key: PathKey,
    before: unknown,
    after: unknown,
    range?: WriteRecord['range'],
  ): WriteRecord {
    this.assertWritable(node, key);
    if (node.kind === 'typed') this.#buffers.delete(node);
    let link: ProxyNode | undefined = !this.sharedObjects && this.counts.has(node) ? node : undefined;
    while (link?.refs === 1) link = link.holder ?? link.secondHolder ?? link.moreHolders?.keys().next().value;
    // The counts are from the start of the effect, which may since have taken it out of one of its places.
    const paths = link ? pathsTo(link.target, this.raw).map(formatPath) : [];
    if (paths.length > 1) {
      const here = this.place(link!, WHOLE);
      const other = paths.find((path) => path !== here)!;
      const detail = `${this.place(node, key)} was written, but one object stands at both ${here} and ${other}.`;
      this.refuse(
        'IMPURE',
        `${detail} Replace it there, or give each place its own clone. If that is meant, give the game "sharedObjects: true".`,
      );
    }
    this.#untested |= node.readers;
    const write = super.record(node, key, before, after, range);
    this.onWrite?.(write);
    return write;
  }

  override expose(node: ProxyNode): TypedArray {
    node.read(WHOLE);
    if (this.writable) return super.expose(node);
    if (!this.#buffers.has(node)) this.#buffers.set(node, super.expose(node));
    return this.#buffers.get(node)!;
  }

  override onMiss(sought: unknown, holder: ProxyNode, method: string): void {
    if (!isObject(sought)) return;
    const node = nodeBehind(sought);
    if (node ? isPayload(node) === isPayload(holder) : pathsTo(sought, this.#payload).length === 0) return;
    const call = `${this.place(holder, WHOLE)}.${method}`;
    this.refuse('BAD_VALUE', `${call} can never match, as a payload object is a copy. Compare by id.`);
  }

  override commit(accepted: boolean): void {
    this.#endCall();
    if (this.refusal) throw this.refusal;
    this.derives.verifyAll();
    if (accepted && this.#untested !== 0) {
      const { onRead } = this;
      this.onRead = undefined;
      try {
        this.#invariants.forEach(([name, test], i) => {
          this.#reader = 1 << (i % BITS);
          if (this.#untested & this.#reader && !holds(name, test, this.state)) this.#blame(name, test);
        });
      } finally {
        this.#reader = 0;
        this.onRead = onRead;
      }
      this.#untested = 0;
    }
    super.commit(accepted);
    this.#effects = [];
  }

  /** Undoes effects until an invariant holds again, which finds the one that broke it. */
  #blame(name: string, test: (state: Fields) => unknown): never {
    this.derives.reset();
    for (let i = this.#effects.length; this.blamed === undefined && i-- > 0;) {
      this.undoFrom(this.#effects[i]!.start);
      this.#buffers.clear();
      try {
        if (test(this.state)) this.blamed = i;
      } catch {
        // Between two effects the state may be one that the invariant cannot read.
      }
    }
    const cause =
      this.blamed === undefined ? 'before this command, by setup or an edit' : `by ${this.#effects[this.blamed]!.type}`;
    throw invariantError(name, `was broken ${cause}.`);
  }

  override rollback(): number | undefined {
    const { blamed } = this;
    this.blamed = undefined;
    this.#effects = [];
    this.#forgetReads();
    super.rollback();
    return blamed;
  }

  override restore(version: Version): Change[] | undefined {
    this.#forgetReads();
    return super.restore(version);
  }

  #forgetReads(): void {
    this.#buffers.clear();
    this.#passingViews.clear();
    this.#untested = ALL_BITS;
  }
}

function isPayload({ viewOf }: ProxyNode): boolean {
  return viewOf === 'command' || viewOf === 'effect';
}
