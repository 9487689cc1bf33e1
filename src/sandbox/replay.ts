import { machineOf, startEngine, type Engine } from '../core/engine.ts';
import type { VeraError } from '../core/errors.ts';
import type { AnyTypes, Game } from '../core/game.ts';
import type { MachineOptions, Mark } from '../core/machine.ts';
import type { Recorder } from '../record/recorder.ts';
import { watchEngine, type Watch } from '../record/watch.ts';
import type { Edit, Header, Step, StepError } from '../trace/step.ts';
import { applyChanges, invertChange, type Change } from '../values/change.ts';
import { listClasses } from '../values/classes.ts';
import { isFlat } from '../values/clone.ts';
import { Draft } from '../values/draft.ts';
import { decodeState, encodeState } from '../values/encode.ts';
import { identical } from '../values/equal.ts';
import type { Fields } from '../values/kind.ts';
import type { Path } from '../values/path.ts';
import { fits, sameWrites } from '../values/same-writes.ts';
import type { Tagged } from '../values/tagged.ts';
import { isMeantFor, meantFor, type MeantFor } from './forcing.ts';
import { applyRecorded, applyShared } from './recorded-changes.ts';

/**
 * What went into a step, as against what came of it. `threw` is the error of an edit whose code is not on record.
 * `end` is where a gap or a restore left the game, which its changes do not show. With `meantFor`, a forced value that
 * no longer applies is passed over; without it, that is a `BAD_ROLL`.
 */
export type StepInput = Pick<Step, 'mark'> &
  (
    | { command: Tagged; forced?: unknown[] | undefined; meantFor?: MeantFor[] }
    | { edit: Edit; shared?: Path[][]; threw?: StepError; end?: Pick<Step, 'turn' | 'rng'> }
  );

/** A new game from a seed, the text of a save, or a game in progress. */
export type Start =
  | Pick<Header, 'seed' | 'options'>
  | { save: string }
  | Pick<Header, 'seed' | 'options' | 'from' | 'state' | 'rng' | 'dispatches'>;

export function inputOf(step: Step): StepInput {
  const { mark, command, forced, edit, shared, error, turn, rng } = step;
  const input: StepInput = command ? { command } : { edit: edit! };
  if (mark !== undefined) input.mark = mark;
  if ('command' in input) {
    if (!forced) return input;
    // A game that dispatched with a bad roll is replayed as it ran.
    return error?.code === 'BAD_ROLL' ? { ...input, forced } : { ...input, forced, meantFor: meantFor(step) };
  }
  if (edit!.gap !== undefined || edit!.restore !== undefined) input.end = { turn, rng };
  if (shared) input.shared = shared;
  if (error && edit!.changes.length === 0) input.threw = error;
  return input;
}

/** A replay runs today's `setup`, unless the trace began at a save or in mid-game. */
export function startOf(header: Header): Start {
  const { seed, options, from, dispatches } = header;
  return from || dispatches ? header : options === undefined ? { seed } : { seed, options };
}

/** How to make an engine of `game` begin at `start`. */
export function engineOptions(game: Game<AnyTypes>, start: Start): MachineOptions {
  if ('save' in start) return { from: start.save };
  const seed = BigInt(start.seed);
  if (!('state' in start)) return { seed, options: revive(game, start.options) };
  return { from: { seed, state: revive(game, start.state), rng: start.rng, dispatches: start.dispatches ?? 0 } };
}

/** The same value, with the game's own classes in place of stand-ins. */
function revive<T>({ classes }: Game<AnyTypes>, value: T): T {
  return classes ? (decodeState(JSON.parse(JSON.stringify(encodeState(value))), listClasses(classes)) as T) : value;
}

/** An engine, checked by default, that is given inputs and gives steps. Class instances in inputs may be stand-ins. */
export class Replayer {
  readonly engine: Engine;
  readonly watch: Watch;
  /** What was thrown for the last step, if it failed. */
  error: VeraError | undefined;
  private readonly game: Game<AnyTypes>;
  /** By the ids that the inputs gave them. */
  private readonly marks = new Map<number | undefined, Mark>();
  private last: Step | undefined;

  constructor(game: Game<AnyTypes>, start: Start, checked = true) {
    this.game = game;
    this.engine = startEngine(game, { ...engineOptions(game, start), checked });
    this.watch = watchEngine(this.engine, (step, error) => {
      this.last = step;
      this.error = error;
    });
    if (!('state' in start)) return;
    // The steps go on from that header, wherever its own game began.
    const { header } = this.watch;
    if (start.from) header.from = start.from;
    else delete header.from;
    if (start.options !== undefined) header.options = start.options;
  }

  /** A failure is a step too. It throws only for an input that the engine refuses outright. */
  play(given: StepInput): Step {
    const input = 'command' in given && isFlat(given.command) ? given : this.revive(given);
    const { engine } = this;
    if (input.mark !== undefined) this.marks.set(input.mark, engine.checkpoint());
    const step = 'command' in input ? this.playCommand(input) : this.playEdit(input);
    // This engine numbers its marks by its own steps.
    if (input.mark !== undefined) step.mark = input.mark;
    return step;
  }

  private playCommand({ command, forced, meantFor }: Extract<StepInput, { command: Tagged }>): Step {
    const { random, pipeline } = machineOf(this.engine);
    random.takesForced =
      meantFor &&
      ((roll, value) => {
        const index = forced!.length - random.forced!.length - 1;
        return isMeantFor(meantFor[index]!, (pipeline.observer as Recorder).call?.name, roll, value);
      });
    return this.stepOf(() => this.engine.dispatch(command, { rolls: forced }));
  }

  private playEdit({ edit, shared, threw, end }: Extract<StepInput, { edit: Edit }>): Step {
    const mark = this.marks.get(edit.restore);
    if (mark) {
      const step = this.stepOf(() => this.engine.restore(mark));
      const played = step.edit!;
      // On its way it may have undone an edit, whose replay wrote in another order than the game did.
      const start = new Draft(machineOf(this.engine).store.raw);
      const same =
        identical(played.changes, edit.changes) ||
        (fits(start, played.changes.map(invertChange).reverse()) &&
          sameWrites(start.root, played.changes, edit.changes));
      return { ...step, edit: { ...played, restore: edit.restore!, changes: same ? edit.changes : played.changes } };
    }
    if (end) this.setCounters(end.rng, edit.dispatches);
    let exact = false;
    const { sharedObjects } = this.game;
    const write = (state: Fields): void => {
      if (shared) exact = applyShared(state, edit.changes, shared, sharedObjects && !threw);
      // An edit by hand names one path of an object, and is meant for the object.
      else if (sharedObjects && !end) applyChanges(state, edit.changes);
      else exact = applyRecorded(state, edit.changes);
    };
    const step = this.stepOf(() => this.engine.edit(edit.label, write));
    if (!shared && !sharedObjects) delete step.shared;
    const played = exact || step.error ? edit : { ...edit, changes: asFound(edit.changes, step.edit!.changes) };
    return { ...step, ...end, edit: played, ...(threw && { error: threw }) };
  }

  private stepOf(act: () => unknown): Step {
    this.last = undefined;
    try {
      act();
    } catch (thrown) {
      if (!this.last) throw thrown;
    }
    return this.last!;
  }

  /** Goes to another moment by its changes. No game code runs, and it is no step. */
  moveTo(changes: Change[], rng: number, dispatches: number): void {
    // That moment may be on another branch, where the same id stands for another state.
    this.marks.clear();
    if (changes.length > 0)
      unrecorded(this.engine, () => this.engine.edit('move', (state) => applyRecorded(state, this.revive(changes))));
    this.setCounters(rng, dispatches);
  }

  private setCounters(rng: number, dispatches: number | undefined): void {
    const machine = machineOf(this.engine);
    machine.random.position = rng;
    machine.dispatches = dispatches ?? machine.dispatches;
  }

  /** What the next step would record if it failed at once. */
  standing(): Pick<Step, 'turn' | 'rng'> {
    const machine = machineOf(this.engine);
    return { turn: machine.turnIfAny(), rng: machine.random.position };
  }

  revive<T>(value: T): T {
    return revive(this.game, value);
  }
}

/** Does something to an engine that makes no step of its recording. */
export function unrecorded<T>(engine: Engine, act: () => T): T {
  const { pipeline } = machineOf(engine);
  const { observer } = pipeline;
  pipeline.observer = undefined;
  try {
    return act();
  } finally {
    pipeline.observer = observer;
  }
}

/** What an edit measured. If that is nothing, as its values were there already, a later replay still needs to set them. */
function asFound(given: Change[], measured: Change[]): Change[] {
  return measured.length === 0 && given.length === 1 ? [{ ...given[0]!, before: given[0]!.after }] : measured;
}

/** The step of an input that took the game's process down, and so left no record of its own. */
export function lostStep(standing: Pick<Step, 'turn' | 'rng'>, input: StepInput, error: StepError): Step {
  return { ...standing, ...input, calls: [], effects: [], error } as Step;
}
