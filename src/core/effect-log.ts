import { textCost } from '../values/clone.ts';
import { isAtom, type Fields } from '../values/kind.ts';
import type { Tagged } from '../values/tagged.ts';
import type { GameData } from './game-data.ts';
import type { Outlet } from './wiring.ts';

/** What many records of a log share. Without `keys`, a record's one value is a copy of the whole effect. */
export interface Layout {
  outlet: Outlet;
  keys: readonly string[] | undefined;
}

/** The effect is a copy. `back` is how many effects earlier its trigger came, or 0. */
type Visit = (effect: Tagged, outlet: Outlet, back: number) => void;

/** A store goes on to another log at about this length, since a long array is slower to make and to grow. */
export const LOG_CELLS = 8000;

/**
 * Effects as they were when their rule or reaction returned. A record is a run of cells in one array: a layout, `back`
 * for a reaction's effect, and each value but the type. An effect of atoms leaves the garbage collector nothing to move.
 */
export class EffectLog {
  /** Where the next record goes. Lower it to drop records. */
  end = 0;
  /** Something has yet to read it. */
  held = false;
  private readonly cells: unknown[];
  private readonly data: GameData;

  constructor(data: GameData, room = 0) {
    this.data = data;
    this.cells = new Array(room);
  }

  /** An empty log to carry on with, which is this one unless it is held. */
  next(): EffectLog {
    if (this.held) return new EffectLog(this.data, Math.min(this.end, LOG_CELLS) + 64);
    this.end = 0;
    return this;
  }

  /** Where an effect holds more than atoms, gives the copy that is kept, to be read only. */
  add(effect: Tagged, outlet: Outlet, back: number): Tagged | undefined {
    const { cells, end: start } = this;
    const { layout } = outlet;
    const keys = layout?.keys ?? [];
    let at = start;
    cells[at++] = layout;
    if (back > 0) cells[at++] = back;
    const values = at;
    let count = 0;
    let same = true;
    for (const key in effect) {
      same &&= count < keys.length && key === keys[count];
      count++;
      if (key === 'type') continue;
      const value = effect[key];
      if (typeof value === 'string') this.data.cost += textCost(value);
      else if (!isAtom(value)) return this.addWhole(effect, outlet, values);
      cells[at++] = value;
    }
    if (Object.getPrototypeOf(effect) !== Object.prototype) return this.addWhole(effect, outlet, values);
    if (!layout || !same || count !== keys.length) {
      const own = Object.keys(effect);
      if (own.length !== count || own.includes('__proto__')) return this.addWhole(effect, outlet, values);
      cells[start] = outlet.layout = { outlet, keys: own };
    }
    this.end = at;
    return undefined;
  }

  private addWhole(effect: Tagged, outlet: Outlet, at: number): Tagged {
    const kept = this.data.copy(effect, 'effect');
    this.cells[this.end] = { outlet, keys: undefined } satisfies Layout;
    this.cells[at] = kept;
    this.end = at + 1;
    return kept;
  }

  each(start: number, end: number, visit: Visit): void {
    const { cells } = this;
    for (let at = start; at < end;) {
      const { outlet, keys } = cells[at++] as Layout;
      const back = outlet.from.kind === 'reaction' ? (cells[at++] as number) : 0;
      const effect = (keys ? {} : this.data.copy(cells[at++], 'effect')) as Fields;
      if (keys) for (const key of keys) effect[key] = key === 'type' ? outlet.wiring.type : cells[at++];
      visit(effect as Tagged, outlet, back);
    }
  }
}
