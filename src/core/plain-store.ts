import { setField, type Fields } from '../values/kind.ts';
import type { Tagged } from '../values/tagged.ts';
import { Derives } from './derives.ts';
import { refusePromise } from './errors.ts';
import type { GameData } from './game-data.ts';
import type { AnyTypes, Game } from './game.ts';
import type { Store } from './store.ts';
import type { EffectWiring } from './wiring.ts';

const SHORTEST_LOG = 2048;
// The log may grow to this many times the state: snapshots stay a small share of the work, and memory in proportion.
const LOG_PER_STATE = 8;

/** State with no guards. It undoes by applying the effects since a snapshot to a copy of that snapshot. */
export class PlainStore implements Store {
  readonly state: Fields;
  readonly raw: Fields;
  readonly derived: Fields;
  private readonly data: GameData;
  private readonly derives: Derives;
  private snapshot: Fields = {};
  private handlers: EffectWiring[] = [];
  private effects: Tagged[] = [];
  private committed = 0;
  /** The log is full when its length, plus the running cost of copying large payloads, passes this. */
  private fullAt = 0;
  private edited = false;

  constructor(game: Game<AnyTypes>, state: Fields, data: GameData) {
    this.state = this.raw = state;
    this.data = data;
    this.derives = new Derives(game, state);
    this.derived = this.derives.values;
    this.takeSnapshot();
  }

  begin(): void {}

  lend(input: Tagged): Tagged {
    return input;
  }

  apply(wiring: EffectWiring, effect: Tagged): void {
    this.handlers.push(wiring);
    this.effects.push(effect);
    const result = wiring.apply(this.state, this.data.copyTagged(effect, 'effect'));
    if (result !== undefined) refusePromise(result, `The apply handler of ${effect.type}`);
    this.derives.changed(wiring.derives);
  }

  edit(write: (state: Fields) => void): void {
    this.edited = true;
    this.derives.uncached(() => write(this.state));
  }

  commit(): void {
    if (this.edited || this.effects.length + this.data.cost > this.fullAt) this.takeSnapshot();
    this.committed = this.effects.length;
  }

  rollback(): undefined {
    if (!this.edited && this.effects.length === this.committed) return;
    this.effects.length = this.handlers.length = this.committed;
    this.edited = false;
    this.derives.reset();
    const restored = this.data.copyState(this.snapshot);
    for (const key of Object.keys(this.state)) delete this.state[key];
    for (const key of Object.keys(restored)) setField(this.state, key, restored[key]);
    for (let i = 0; i < this.committed; i++) {
      this.handlers[i]!.apply(this.state, this.data.copyTagged(this.effects[i]!, 'effect'));
    }
  }

  private takeSnapshot(): void {
    const before = this.data.cost;
    this.snapshot = this.data.copyState(this.state);
    this.fullAt = this.data.cost + Math.max(SHORTEST_LOG, (this.data.cost - before) * LOG_PER_STATE);
    this.handlers = [];
    this.effects = [];
    this.committed = 0;
    this.edited = false;
  }
}
