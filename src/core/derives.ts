import type { Fields } from '../values/kind.ts';
import { refusePromise, within } from './errors.ts';
import type { AnyTypes, Game } from './game.ts';

/** Where a derived value is kept. A mark holds on to it, and so gains a value that is computed after the mark is taken. */
export interface CacheEntry {
  filled: boolean;
  value: unknown;
}

export interface DeriveSlot {
  name: string;
  run: (state: Fields) => unknown;
  /** Whether it has an `on` list. */
  narrowed: boolean;
  entry: CacheEntry | undefined;
}

/** Derived values, each computed when it is first read after a change. */
export class Derives {
  readonly values: Fields = {};
  protected readonly slots: DeriveSlot[] = [];
  readonly #state: Fields;
  #editing = false;

  constructor(game: Game<AnyTypes>, state: Fields) {
    this.#state = state;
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
    return this.slots.map((slot) => (slot.entry ??= { filled: false, value: undefined }));
  }

  /** Goes back to a checkpoint, or else forgets every value. */
  reset(entries?: readonly CacheEntry[]): void {
    this.slots.forEach((slot, i) => (slot.entry = entries?.[i]));
  }

  /** Runs an edit, which may read a derive between any two of its writes. */
  uncached(edit: () => void): void {
    this.#editing = true;
    try {
      edit();
    } finally {
      this.#editing = false;
      this.reset();
    }
  }

  protected read(slot: DeriveSlot): unknown {
    if (this.#editing) slot.entry = undefined;
    const entry = (slot.entry ??= { filled: false, value: undefined });
    if (!entry.filled) this.fill(slot, entry);
    return entry.value;
  }

  protected fill({ name, run }: DeriveSlot, entry: CacheEntry): void {
    try {
      entry.value = run(this.#state);
      if (entry.value instanceof Promise) refusePromise(entry.value, `The derive ${name}`);
      entry.filled = true;
    } catch (thrown) {
      throw within([{ kind: 'derive', name }], thrown);
    }
  }
}
