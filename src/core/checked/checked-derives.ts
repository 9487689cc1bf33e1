import { identical } from '../../values/equal.ts';
import { kindOf, ValueError } from '../../values/kind.ts';
import { MISSING, type PathKey } from '../../values/path.ts';
import { DeriveCache, type CacheEntry, type DeriveSlot } from '../derives.ts';
import { VeraError, within } from '../errors.ts';
import { canCopy } from '../game-data.ts';
import type { AnyTypes, Game } from '../game.ts';
import type { WriteRecord } from '../store/journal.ts';
import { HOLE, nodeBehind, SHAPE, WHOLE } from '../store/keys.ts';
import type { ProxyNode } from '../store/proxy-node.ts';
import { placeOf } from '../store/refusals.ts';
import type { CheckedStore } from './checked-store.ts';

/** The entry of a derive that has an `on` list also says what the derive read. */
interface TrackedEntry extends CacheEntry {
  reads?: Map<ProxyNode, Set<PathKey>>;
  /** A write to something that it read, by an effect that its `on` list leaves out. */
  suspicion?: { type: string; effect: number; path: string } | undefined;
}

/** Derives that run on the guarded state, and whose `on` lists are held to what they read. */
export class CheckedDerives extends DeriveCache {
  readonly #store: CheckedStore;

  constructor(game: Game<AnyTypes>, store: CheckedStore) {
    super(game, store);
    this.#store = store;
  }

  /** Call after `changed`, with the effect's place in its dispatch. */
  written(writes: readonly WriteRecord[], type: string, effect: number): void {
    for (const slot of this.slots) {
      const entry: TrackedEntry | undefined = slot.entry;
      const write =
        entry?.reads && !entry.suspicion && writes.find((each) => overlaps(each, entry.reads!.get(each.node)));
      // A new entry, since a mark may hold this one.
      if (write)
        slot.entry = {
          ...entry,
          suspicion: { type, effect, path: placeOf(write.node, write.key) },
        } as TrackedEntry;
    }
  }

  verifyAll(): void {
    for (const slot of this.slots) this.#verify(slot, true);
  }

  protected override read(slot: DeriveSlot): unknown {
    if (!this.#store.writable) this.#verify(slot, false);
    return super.read(slot);
  }

  /** A write to what was read need not alter the result, so the derive is run again to find out. */
  #verify(slot: DeriveSlot, blame: boolean): void {
    const cached: TrackedEntry | undefined = slot.entry;
    if (!cached?.suspicion) return;
    slot.entry = undefined;
    if (interchangeable(cached.value, super.read(slot))) return;
    const { type, effect, path } = cached.suspicion;
    if (blame) this.#store.blamed = effect;
    const { name } = slot;
    const detail = `The derive ${name} went stale: it reads ${path}, which ${type} changed. Add "${type}" to its "on" list.`;
    const error = new VeraError('STALE_DERIVE', detail);
    error.effectType = type;
    this.#store.refusal ??= error;
    throw within([{ kind: 'derive', name }], error);
  }

  /** Runs read-only, and out of the hearing of whatever is listening to the caller's reads. */
  protected override fill(slot: DeriveSlot, entry: TrackedEntry): void {
    const store = this.#store;
    const { onRead, writable } = store;
    const reads = slot.narrowed ? (entry.reads = new Map<ProxyNode, Set<PathKey>>()) : undefined;
    store.onRead = reads && ((node, key) => void (reads.get(node)?.add(key) ?? reads.set(node, new Set([key]))));
    store.writable = false;
    try {
      super.fill(slot, entry);
    } finally {
      store.onRead = onRead;
      store.writable = writable;
    }
  }
}

/** Whether an unchecked engine, which keeps `cached`, would play on just as this one will with `fresh`. */
function interchangeable(cached: unknown, fresh: unknown): boolean {
  // Two equal parts of the state will go their own ways, and what a class hides cannot be compared.
  const opaque = (value: object): boolean =>
    nodeBehind(value) !== undefined ||
    (kindOf(value) === 'instance' && !canCopy(Object.getPrototypeOf(value) as object));
  try {
    return identical(cached, fresh, opaque);
  } catch (error) {
    if (error instanceof ValueError) return false;
    throw error;
  }
}

/** Whether a write reached any of the keys that were read from its object. */
function overlaps({ key, before, after }: WriteRecord, keys: Set<PathKey> | undefined): boolean {
  if (!keys) return false;
  const reshaped = [before, after].some((value) => value === MISSING || value === HOLE);
  return key === WHOLE || keys.has(key) || keys.has(WHOLE) || (reshaped && keys.has(SHAPE));
}
