import type { Fields } from '../values/kind.ts';
import { refusePromise, within } from './errors.ts';
import type { AnyTypes, Game } from './game.ts';

export interface DeriveSlot {
  name: string;
  run: (state: Fields) => unknown;
  /** Whether it has an `on` list. */
  narrowed: boolean;
  value: unknown;
  /** The clock's reading when `value` was computed, or -1 if it must be computed again. */
  computedAt: number;
}

/** Derived values, each computed when it is first read after a change. */
export class Derives {
  readonly values: Fields = {};
  protected readonly slots = new Map<string, DeriveSlot>();
  private readonly state: Fields;
  private clock = 0;
  private editing = false;

  constructor(game: Game<AnyTypes>, state: Fields) {
    this.state = state;
    for (const [name, { run, on }] of Object.entries(game.derives ?? {})) {
      const slot: DeriveSlot = { name, run, narrowed: on !== undefined, value: undefined, computedAt: -1 };
      this.slots.set(name, slot);
      Object.defineProperty(this.values, name, { enumerable: true, get: () => this.read(slot) });
    }
  }

  /** An effect was applied, which these derives name in `on`. */
  changed(names: readonly string[]): void {
    this.clock++;
    for (let i = 0; i < names.length; i++) this.slots.get(names[i]!)!.computedAt = -1;
  }

  reset(): void {
    this.changed([...this.slots.keys()]);
  }

  /** Runs an edit, which may read a derive between any two of its writes. */
  uncached(edit: () => void): void {
    this.editing = true;
    try {
      edit();
    } finally {
      this.editing = false;
      this.reset();
    }
  }

  protected read(slot: DeriveSlot): unknown {
    if (this.editing || (slot.narrowed ? slot.computedAt < 0 : slot.computedAt !== this.clock)) {
      slot.value = this.compute(slot);
      slot.computedAt = this.clock;
    }
    return slot.value;
  }

  protected compute({ name, run }: DeriveSlot): unknown {
    try {
      const value = run(this.state);
      refusePromise(value, `The derive ${name}`);
      return value;
    } catch (thrown) {
      throw within([{ kind: 'derive', name }], thrown);
    }
  }
}
