import type { Change } from '../../values/change.ts';
import { isObject, kindOf, type Fields, type TypedArray } from '../../values/kind.ts';
import { formatPath, type PathKey } from '../../values/path.ts';
import type { Tagged } from '../../values/tagged.ts';
import type { EffectHandler } from '../compile.ts';
import type { GameData } from '../game-data.ts';
import type { AnyTypes, Game } from '../game.ts';
import { holds, invariantError } from '../invariants.ts';
import { refill } from '../store/containers.ts';
import type { WriteRecord } from '../store/journal.ts';
import { nodeBehind, WHOLE } from '../store/keys.ts';
import { ProxyNode } from '../store/proxy-node.ts';
import { pathsTo } from '../store/paths.ts';
import { assertWritable, isPayload, placeOf, refuse } from '../store/refusals.ts';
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
  /** A derived value keeps its proxy for as long as it is cached. */
  readonly #derivedViews = new WeakMap<object, ProxyNode>();
  /** Other views often last for one call, and a weak map would take six times as long over each. */
  readonly #passingViews = new Map<object, ProxyNode>();
  /** What each typed array held when a reader asked for its memory, to find and take back a write to that. */
  readonly #buffers = new Map<ProxyNode, TypedArray>();
  /** The typed arrays whose memory has been given out. Older code may keep a view of it, and write to that in any edit. */
  readonly #lent = new Set<ProxyNode>();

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
    const changes = this.#writing(() => super.apply(handler, effect));
    this.derives.written(this.journal.slice(start), type, index);
    return changes;
  }

  override edit(write: (state: Fields) => void): Change[] | undefined {
    return this.#writing(() =>
      super.edit((state) => {
        for (const node of this.#lent) if (!this.#sharedAbove(node)) this.expose(node);
        write(state);
      }),
    );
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
    }
  }

  /** Call between calls of game code, which is when nothing can tell a new view from the last. */
  #endCall(): void {
    if (this.#passingViews.size > 0) this.#passingViews.clear();
    if (this.#buffers.size === 0) return;
    for (const [node, before] of this.#buffers) {
      const written = before.findIndex((item, i) => !Object.is(item, (node.target as TypedArray)[i]));
      if (written >= 0) assertWritable(node, written);
    }
    this.#buffers.clear();
  }

  override record(
    node: ProxyNode,
    key: PathKey,
    before: unknown,
    after: unknown,
    range?: WriteRecord['range'],
  ): WriteRecord {
    assertWritable(node, key);
    if (node.kind === 'typed') this.#buffers.delete(node);
    const shared = this.#sharedAbove(node);
    // The counts are from the start of the effect, which may since have taken it out of one of its places.
    const paths = shared ? pathsTo(shared.target, this.raw).map(formatPath) : [];
    if (paths.length > 1) {
      const here = placeOf(shared!, WHOLE);
      const other = paths.find((path) => path !== here)!;
      const detail = `${placeOf(node, key)} was written, but one object stands at both ${here} and ${other}.`;
      refuse(
        this,
        'IMPURE',
        `${detail} Replace it there, or give each place its own clone. If that is meant, give the game "sharedObjects: true".`,
        detail,
      );
    }
    this.#untested |= node.readers;
    const write = super.record(node, key, before, after, range);
    this.onWrite?.(write);
    return write;
  }

  /** The nearest object, from `node` upwards, that stands at several paths without the game meaning it to. */
  #sharedAbove(node: ProxyNode): ProxyNode | undefined {
    let link = !this.sharedObjects && this.counts.has(node) ? node : undefined;
    while (link?.refs === 1) link = link.holder ?? link.secondHolder ?? link.moreHolders?.keys().next().value;
    return link;
  }

  override expose(node: ProxyNode): TypedArray {
    if (node.viewOf === 'subarray') return this.expose(node.via!);
    const target = node.target as TypedArray;
    node.read(WHOLE);
    if (!node.viewOf) this.#lent.add(node);
    if (this.writable) return super.expose(node);
    if (!this.#buffers.has(node) && !this.exposed?.has(node)) this.#buffers.set(node, target.slice());
    return target;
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
    for (const node of this.#lent) if (!this.counts.has(node)) this.#lent.delete(node);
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
    for (const [node, before] of this.#buffers) refill(node, before as unknown as unknown[]);
    this.#buffers.clear();
    this.#passingViews.clear();
    this.#untested = ALL_BITS;
  }
}
