import { setField, type Fields } from '../values/kind.ts';
import type { Tagged } from '../values/tagged.ts';
import { Derives } from './derives.ts';
import { EffectLog, LOG_CELLS } from './effect-log.ts';
import { refusePromise } from './errors.ts';
import type { GameData } from './game-data.ts';
import type { AnyTypes, Game } from './game.ts';
import type { Store } from './store.ts';
import type { EffectWiring } from './wiring.ts';

// Logs are measured in cells, and copies in small objects.
const CELLS_PER_COST = 4;
const FEWEST_CELLS = 3 * LOG_CELLS;
// The logs may grow to this many times the state: snapshots stay a small share of the work, and memory in proportion.
const LOG_PER_STATE = 8;

/** State with no guards. It undoes by applying the effects since a snapshot to a copy of that snapshot. */
export class PlainStore implements Store {
  readonly state: Fields;
  readonly raw: Fields;
  readonly derived: Fields;
  private readonly data: GameData;
  private readonly derives: Derives;
  private snapshot: Fields = {};
  /** The effects since the snapshot are those of `older`, and then those of `log` up to `committed`. */
  private older: EffectLog[] = [];
  private log: EffectLog;
  private committed = 0;
  /** A snapshot is due when the length of `log`, plus the running cost of copies, passes this. */
  private dueAt = 0;
  private justTaken = false;
  private edited = false;
  private written = false;

  constructor(game: Game<AnyTypes>, state: Fields, data: GameData) {
    this.state = this.raw = state;
    this.data = data;
    this.log = new EffectLog(data);
    this.derives = new Derives(game, state);
    this.derived = this.derives.values;
    this.takeSnapshot();
  }

  begin(): EffectLog {
    if (this.justTaken || this.log.end > LOG_CELLS) this.turnPage();
    this.committed = this.log.end;
    return this.log;
  }

  private turnPage(): void {
    const { log } = this;
    if (!this.justTaken) {
      this.older.push(log);
      this.dueAt -= log.end;
      log.held = true;
    }
    this.justTaken = false;
    this.log = log.next();
  }

  lend(input: Tagged): Tagged {
    return input;
  }

  apply(wiring: EffectWiring, effect: Tagged): void {
    this.written = true;
    const result = wiring.apply(this.state, effect);
    if (result instanceof Promise) refusePromise(result, `The apply handler of ${wiring.type}`);
    this.derives.changed(wiring.derives);
  }

  edit(write: (state: Fields) => void): void {
    this.edited = this.written = true;
    this.derives.uncached(() => write(this.state));
  }

  commit(): void {
    if (this.edited || this.log.end + this.data.cost * CELLS_PER_COST > this.dueAt) this.takeSnapshot();
    this.written = false;
  }

  rollback(): undefined {
    const { state, data } = this;
    this.log.end = this.committed;
    if (!this.written) return;
    this.edited = this.written = false;
    this.derives.reset();
    const restored = data.copyState(this.snapshot);
    for (const key of Object.keys(state)) delete state[key];
    for (const key of Object.keys(restored)) setField(state, key, restored[key]);
    for (const log of [...this.older, this.log]) {
      log.each(0, log.end, (effect, { wiring }) => wiring.apply(state, effect));
    }
  }

  private takeSnapshot(): void {
    const before = this.data.cost;
    this.snapshot = this.data.copyState(this.state);
    const { cost } = this.data;
    this.dueAt = cost * CELLS_PER_COST + Math.max(FEWEST_CELLS, (cost - before) * CELLS_PER_COST * LOG_PER_STATE);
    this.older = [];
    this.justTaken = true;
    this.edited = false;
  }
}
