import { kindOf, type Fields } from '../../values/kind.ts';
import type { Tagged } from '../../values/tagged.ts';
import { EffectLog, LOG_CELLS } from '../effect-log.ts';
import { refusePromise, VeraError, within } from '../errors.ts';
import type { GameData } from '../game-data.ts';
import type { AnyTypes, Game } from '../game.ts';
import type { Store } from '../store.ts';
import type { EffectWiring } from '../wiring.ts';
import { CheckedDerives } from './checked-derives.ts';
import { Guard } from './guard.ts';
import { nodeBehind } from './node.ts';
import type { Touch } from './touch.ts';

interface Invariant {
  name: string;
  holds: (state: Fields) => unknown;
  /** Marks the objects that it has read. Past 30 invariants some share a bit, and run more often than they need to. */
  bit: number;
}

const ALL_BITS = 2 ** 30 - 1;

/** State behind a guard. It undoes from a journal of writes, and tests invariants and derives at each commit. */
export class CheckedStore implements Store {
  readonly state: Fields;
  readonly raw: Fields;
  readonly derived: Fields;
  readonly guard: Guard;
  /** The touches of each effect since the last commit. */
  journal: Touch[][] = [];
  private readonly data: GameData;
  private readonly derives: CheckedDerives;
  private readonly invariants: Invariant[];
  /** The bits of the invariants that have not been seen to hold since something they read was written. */
  private untested = ALL_BITS;
  private blamed: number | undefined;
  private readonly types: string[] = [];
  private log: EffectLog;

  constructor(game: Game<AnyTypes>, state: Fields, data: GameData) {
    this.raw = state;
    this.data = data;
    this.log = new EffectLog(data);
    this.guard = new Guard(state, data);
    this.state = this.guard.root.proxy as Fields;
    this.derives = new CheckedDerives(game, this.guard);
    this.derived = this.guard.lend(this.derives.values, 'derived');
    this.invariants = Object.entries(game.invariants ?? {}).map(([name, holds], i) => ({
      name,
      holds,
      bit: 1 << (i % 30),
    }));
  }

  begin(): EffectLog {
    this.guard.refusal = undefined;
    this.guard.forgetLent();
    // Only a trace has a use for the effects of earlier dispatches, and it holds on to their logs itself.
    if (!this.log.held || this.log.end > LOG_CELLS) this.log = this.log.next();
    return this.log;
  }

  lend(input: Tagged, label: string): Tagged {
    return this.guard.lend(input, label);
  }

  apply(wiring: EffectWiring, effect: Tagged): void {
    const index = this.journal.length;
    const { type } = wiring;
    this.types[index] = type;
    const result = this.guard.write(wiring.apply, effect, this.journal);
    if (result !== undefined) {
      const who = `The apply handler of ${type}`;
      refusePromise(result, who);
      if (this.journal[index]!.length === 0 && this.isNewState(result)) {
        throw new VeraError('BAD_VALUE', `${who} returned a new state, which is never used. Write to state in place.`);
      }
    }
    this.derives.changed(wiring.derives);
    this.derives.written(this.journal[index]!, type, index);
  }

  edit(write: (state: Fields) => void): void {
    this.derives.uncached(() => this.guard.write(write, undefined, this.journal));
  }

  private isNewState(result: unknown): boolean {
    if (kindOf(result) !== 'object' || nodeBehind(result)) return false;
    return Object.keys(this.raw).every((key) => key in (result as Fields));
  }

  commit(accepted: boolean): void {
    this.guard.buffers.verify();
    if (this.guard.refusal) throw this.guard.refusal;
    this.derives.verifyAll();
    for (const touches of this.journal)
      for (const touch of touches) if (touch.written) this.untested |= touch.node.readers;
    if (accepted && this.untested !== 0) {
      for (const invariant of this.invariants) if (this.untested & invariant.bit) this.assertHolds(invariant);
      this.untested = 0;
    }
    this.journal = [];
  }

  rollback(): number | undefined {
    const blamed = this.blamed ?? this.derives.blamed;
    this.blamed = this.derives.blamed = undefined;
    this.guard.buffers.copies.clear();
    if (this.journal.length === 0) return undefined;
    while (this.journal.length > 0) this.undoLast();
    this.guard.recount();
    this.derives.reset();
    this.untested = ALL_BITS;
    return blamed;
  }

  private undoLast(): void {
    this.guard.buffers.copies.clear();
    for (const touch of this.journal.pop()!) touch.undo(touch.node.target);
  }

  /** On failure it undoes effects until the invariant holds again, which finds the one that broke it. */
  private assertHolds(invariant: Invariant): void {
    const { name } = invariant;
    const link = [{ kind: 'invariant' as const, name }];
    let verdict: unknown;
    try {
      verdict = this.test(invariant);
      refusePromise(verdict, `The invariant ${name}`);
    } catch (thrown) {
      throw within(link, thrown);
    }
    if (verdict) return;
    if (verdict === undefined) {
      throw within(link, new VeraError('INVARIANT', `The invariant ${name} returned nothing. Return true or false.`));
    }

    const effects = this.journal.length;
    let culprit: number | undefined;
    while (culprit === undefined && this.journal.length > 0) {
      this.undoLast();
      if (this.holdsMidway(invariant)) culprit = this.journal.length;
    }
    // With every effect undone already, `rollback` would find nothing to do.
    if (effects > 0) this.journal.push([]);
    this.blamed = culprit;
    const cause = culprit === undefined ? 'before this command, by setup or an edit' : `by ${this.types[culprit]}`;
    throw within(link, new VeraError('INVARIANT', `The invariant ${name} was broken ${cause}.`));
  }

  private holdsMidway(invariant: Invariant): boolean {
    try {
      return Boolean(this.test(invariant));
    } catch {
      return false;
    }
  }

  private test({ holds, bit }: Invariant): unknown {
    const { guard } = this;
    const { onRead } = guard;
    guard.reader = bit;
    guard.onRead = undefined;
    try {
      return holds(this.state);
    } finally {
      guard.reader = 0;
      guard.onRead = onRead;
    }
  }
}
