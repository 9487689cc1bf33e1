import { knownOptions } from './boundary.ts';
import { WordStream } from './chacha.ts';
import type {
  AnyTypes,
  DeepReadonly,
  Game,
  GameTypes,
  OptionsOf,
  OutcomeOf,
  PresentationOf,
  QueryContext,
} from './game.ts';
import { Machine, type MachineOptions, type Mark } from './machine.ts';
import type { DispatchResult } from './pipeline.ts';
import type { EngineStep } from './subscribers.ts';
import type { Trace } from './trace.ts';

/** How an engine starts. */
export interface EngineOptions<Options = unknown> {
  /** Default 0. */
  seed?: number | bigint;
  /** Game data for `setup`, such as the number of players. */
  options?: Options;
  /** Keep every applied effect in `engine.trace`. Default false. */
  trace?: boolean;
  /** Refuse writes outside apply, and test invariants and derives. Default: the same as `trace`. */
  checked?: boolean;
  /** Carry on from what `engine.save()` returned, in place of `seed`, `options` and `setup`. */
  from?: string;
}

/** How a fork differs from its engine. */
export interface ForkOptions {
  /** Starts a new random stream, so that a search cannot foresee the real rolls. */
  seed?: number | bigint;
  /** Default: the same as the engine. */
  checked?: boolean;
}

/** For tests and tools. */
export interface DispatchOptions {
  /** Results for this dispatch's rolls, in order. `pick` takes an index, and `null` leaves a roll alone. */
  rolls?: readonly unknown[] | undefined;
}

/** A running game. */
export interface Engine<G extends GameTypes = AnyTypes> extends QueryContext<G> {
  /** Asking it is an error unless the engine traces. */
  readonly trace: Trace<G['effect']>;
  /** What the game's `outcome` gives: `undefined` or `null` while play goes on. */
  readonly outcome: OutcomeOf<G> | null | undefined;
  /** The commands that the game's `moves` offers now. */
  moves(): DeepReadonly<G['command']>[];
  /** Runs a command with all that it causes. A rejection or a thrown `VeraError` leaves everything as it was. */
  dispatch(command: DeepReadonly<G['command']>, options?: DispatchOptions): DispatchResult<PresentationOf<G>>;
  /** Lets code that is not yet on VERA write to state. It is recorded as a step, and undone if it throws. */
  edit(label: string, write: (state: G['state']) => void): void;
  /** The state and the exact random position, for `createEngine(game, { from })`. */
  save(): string;
  /** Notes this moment, at a cost that does not grow with the state. */
  checkpoint(): Mark;
  /** Puts the state, the random position and the turn as they were at any mark of this engine, earlier or later. */
  restore(mark: Mark): void;
  /** An independent engine at the same position, with no trace, subscribers or recording. */
  fork(options?: ForkOptions): Engine<G>;
  /** Calls `listener` after each accepted dispatch, edit and restore. Gives a function that stops it. */
  subscribe(listener: (step: EngineStep<G['command'], G['effect'], PresentationOf<G>>) => void): () => void;
}

// Registered by name, so that a recorder finds the machine of an engine from another bundle of this package.
const MACHINE = Symbol.for('vera-kit.machine');

/** Starts a game, or resumes a saved one. */
export function createEngine<G extends GameTypes>(
  game: Game<G>,
  options: EngineOptions<DeepReadonly<OptionsOf<G>>> = {},
): Engine<G> {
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
    moves: () => machine.moves(),
    get outcome() {
      return machine.outcome();
    },
    checkpoint: () => machine.checkpoint(),
    restore: (mark) => machine.restore(mark),
    subscribe: (listener) => machine.subscribers.add(listener),
    fork(forkOptions = {}) {
      machine.assertIdle('fork');
      const { seed, checked = machine.checked } = knownOptions(forkOptions, ['seed', 'checked']);
      const stream = seed === undefined ? {} : { seed: new WordStream(seed).seed, rng: 0 };
      return startEngine(game, { checked, from: { ...machine.position(), ...stream } });
    },
  };
  return Object.defineProperty(engine, MACHINE, { value: machine });
}

export function machineOf(engine: object): Machine {
  const machine = (engine as { [MACHINE]?: Machine } | undefined)?.[MACHINE];
  if (!machine) throw new TypeError('Expected an engine made by createEngine.');
  return machine;
}
