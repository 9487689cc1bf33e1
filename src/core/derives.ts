import type { Fields } from '../values/kind.ts';
import { refusePromise, within } from './errors.ts';
import type { AnyTypes, Game } from './game.ts';

/** Where a derived value is kept. A mark holds on to it, and so gains a value that is computed after the mark is taken. */
export interface CacheEntry {
  filled: boolean;
  value: unknown;
}

/** What generators and the built-in iterators inherit from. Node 20 has no `Iterator` to name it by. */
const ITERATOR_PROTOTYPE: unknown = Object.getPrototypeOf(Object.getPrototypeOf([].values()));

const emptyEntry = (): CacheEntry => ({ filled: false, value: undefined });

export interface DeriveSlot {
  name: string;
  run: (state: Fields) => unknown;
  /** Whether it has an `on` list. */
  narrowed: boolean;
  entry: CacheEntry | undefined;
}

interface StateSource {
  readonly state: Fields;
  /** Whether a handler or an edit is running. */
  readonly writable: boolean;
}

/** Derived values, each computed when it is first read after a change. */
export class DeriveCache {
  readonly values: Fields = {};
  protected readonly slots: DeriveSlot[] = [];
  readonly #store: StateSource;

  constructor(game: Game<AnyTypes>, store: StateSource) {
    this.#store = store;
    for (const [name, { run, on }] of Object.entries(game.derives ?? {})) {
      const slot: DeriveSlot = { name, run, narrowed: on !== undefined, entry: undefined };
      this.slots.push(slot);
      Object.defineProperty(this.values, name, { enumerable: true, get: () => this.read(slot) });
    }
  }

  /** An effect was applied. `affected` says, for each derive in turn, whether it can have changed. */
  changed(affected: readonly boolean[]): void {
    const { slots } = this;
    for (let i = 0; i < slots.length; i++) if (affected[i] || !slots[i]!.entry?.filled) slots[i]!.entry = undefined;
  }

  checkpoint(): CacheEntry[] {
    return this.slots.map((slot) => (slot.entry ??= emptyEntry()));
  }

  /** Goes back to a checkpoint, or else forgets every value. */
  reset(entries?: readonly CacheEntry[]): void {
    this.slots.forEach((slot, i) => (slot.entry = entries?.[i]));
  }

  protected read(slot: DeriveSlot): unknown {
    // Between two writes of a handler or an edit, the state is one that nothing should remember.
    const entry = this.#store.writable ? emptyEntry() : (slot.entry ??= emptyEntry());
    if (!entry.filled) this.fill(slot, entry);
    return entry.value;
  }

  protected fill({ name, run }: DeriveSlot, entry: CacheEntry): void {
    try {
      entry.value = run(this.#store.state);
      if (entry.value instanceof Promise) refusePromise(entry.value, `The derive ${name}`);
      // An iterator, such as `map.values()`, is used up by its first reader, so each reader gets a new one.
      entry.filled = !Object.prototype.isPrototypeOf.call(ITERATOR_PROTOTYPE, entry.value as object);
    } catch (thrown) {
      throw within([{ kind: 'derive', name }], thrown);
    }
  }
}
