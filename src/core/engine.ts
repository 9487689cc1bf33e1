import type { AnyTypes, DeepReadonly, Game, GameTypes, PresentationOf, QueryContext } from './game.ts';
import { Machine, type MachineOptions } from './machine.ts';
import type { DispatchResult } from './pipeline.ts';
import type { Trace } from './trace.ts';

/** How an engine starts. */
export interface EngineOptions {
  /** Default 0. */
  seed?: number | bigint;
  /** Keep every applied effect in `engine.trace`. Default false. */
  trace?: boolean;
  /** Refuse writes outside apply, and test invariants, derives and values. Default: the same as `trace`. */
  checked?: boolean;
  /** Carry on from what `engine.save()` returned, in place of `seed` and `setup`. */
  from?: string;
}

/** For tests and tools. */
export interface DispatchOptions {
  /** Results for this dispatch's rolls, in order. `pick` takes an index, and `null` leaves a roll alone. */
  rolls?: readonly unknown[] | undefined;
}

/** A running game. */
export interface Engine<G extends GameTypes = AnyTypes> extends QueryContext<G> {
  readonly trace: Trace<G['effect']>;
  /** Runs a command with all that it causes. A rejection or a thrown `VeraError` leaves everything as it was. */
  dispatch(command: DeepReadonly<G['command']>, options?: DispatchOptions): DispatchResult<PresentationOf<G>>;
  /** Lets code that is not yet on VERA write to state. It is recorded as a step, and undone if it throws. */
  edit(label: string, write: (state: G['state']) => void): void;
  /** The state and the exact random position, for `createEngine(game, { from })`. */
  save(): string;
}

// Registered by name, so that a recorder finds the machine of an engine from another bundle of this package.
const MACHINE = Symbol.for('vera-kit.machine');

/** Starts a game, or resumes a saved one. */
export function createEngine<G extends GameTypes>(game: Game<G>, options: EngineOptions = {}): Engine<G> {
  return startEngine(game as unknown as Game<AnyTypes>, options) as unknown as Engine<G>;
}

/** `createEngine` for tools, which know no game's types and can resume from a position. */
export function startEngine(game: Game<AnyTypes>, options: MachineOptions): Engine {
  const machine = new Machine(game, options);
  const engine: Engine = {
    state: machine.store.state,
    derived: machine.store.derived,
    trace: machine.trace,
    dispatch: (command, dispatchOptions) => machine.dispatch(command, dispatchOptions?.rolls),
    edit: (label, write) => machine.edit(label, write),
    save: () => machine.save(),
  };
  return Object.defineProperty(engine, MACHINE, { value: machine });
}

export function machineOf(engine: object): Machine {
  const machine = (engine as { [MACHINE]?: Machine } | undefined)?.[MACHINE];
  if (!machine) throw new TypeError('Expected an engine made by createEngine.');
  return machine;
}
