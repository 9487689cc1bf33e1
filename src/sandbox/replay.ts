import { machineOf, startEngine, type Engine } from '../core/engine.ts';
import type { VeraError } from '../core/errors.ts';
import type { AnyTypes, Game } from '../core/game.ts';
import { watchEngine, type Watch } from '../record/watch.ts';
import type { Edit, Header, Step, StepError } from '../trace/step.ts';
import { applyChanges } from '../values/change.ts';
import { listClasses } from '../values/classes.ts';
import { isFlat } from '../values/clone.ts';
import { parse, stringify } from '../values/encode.ts';
import type { Tagged } from '../values/tagged.ts';

/** What went into a step, as against what came of it. `threw` is the error of an edit whose code is not on record. */
export type StepInput =
  | { command: Tagged; forced?: unknown[] | undefined }
  | { edit: Edit; threw?: StepError; gapEnd?: Pick<Step, 'turn' | 'rng'> };

/** A new game from a seed, or a game in progress. */
export type Start = Pick<Header, 'seed'> | Pick<Header, 'seed' | 'state' | 'rng' | 'dispatches'>;

export function inputOf({ command, forced, edit, error, turn, rng }: Step): StepInput {
  if (command) return forced ? { command, forced } : { command };
  // The steps that a gap stands for drew numbers and counted turns, which its changes do not show.
  if (edit!.gap !== undefined) return { edit: edit!, gapEnd: { turn, rng } };
  return error && edit!.changes.length === 0 ? { edit: edit!, threw: error } : { edit: edit! };
}

/** A replay runs today's `setup`, unless the trace began in mid-game. */
export function startOf(header: Header): Start {
  return header.dispatches ? header : { seed: header.seed };
}

/** A checked engine that is given inputs and gives steps. Class instances in inputs may be stand-ins. */
export class Replayer {
  readonly engine: Engine;
  readonly watch: Watch;
  /** What was thrown for the last step, if it failed. */
  error: VeraError | undefined;
  private readonly game: Game<AnyTypes>;
  private last: Step | undefined;

  constructor(game: Game<AnyTypes>, start: Start) {
    this.game = game;
    const seed = BigInt(start.seed);
    const from =
      'state' in start
        ? { seed, state: this.revive(start.state), rng: start.rng, dispatches: start.dispatches ?? 0 }
        : undefined;
    this.engine = startEngine(game, { checked: true, seed, from });
    this.watch = watchEngine(this.engine, (step, error) => {
      this.last = step;
      this.error = error;
    });
  }

  /** A failure is a step too. It throws only for an input that the engine refuses outright. */
  play(given: StepInput): Step {
    const input = 'command' in given && isFlat(given.command) ? given : this.revive(given);
    this.last = undefined;
    if ('edit' in input && input.gapEnd) {
      const machine = machineOf(this.engine);
      machine.dice.position = input.gapEnd.rng;
      machine.dispatches = input.edit.dispatches ?? machine.dispatches;
    }
    try {
      if ('command' in input) this.engine.dispatch(input.command, { rolls: input.forced });
      else this.engine.edit(input.edit.label, (state) => applyChanges(state, input.edit.changes));
    } catch (thrown) {
      if (!this.last) throw thrown;
    }
    const step = this.last!;
    if ('command' in input) return step;
    // An edit that no longer fits keeps its changes, as later code may fit them again.
    const edit = { ...input.edit, changes: (step.error ? input.edit : step.edit!).changes };
    return input.threw ? { ...step, edit, error: input.threw } : { ...step, ...input.gapEnd, edit };
  }

  /** What the next step would record if it failed at once. */
  standing(): Pick<Step, 'turn' | 'rng'> {
    const { dice, dispatches } = machineOf(this.engine);
    try {
      return { turn: this.game.turn?.(this.engine.state) ?? dispatches, rng: dice.position };
    } catch {
      // The dispatch itself will report it.
      return { turn: dispatches, rng: dice.position };
    }
  }

  /** The same value, with the game's own classes in place of stand-ins. */
  revive<T>(value: T): T {
    return this.game.classes ? (parse(stringify(value), listClasses(this.game.classes)) as T) : value;
  }
}

/** The step of an input that took the game's process down, and so left no record of its own. */
export function lostStep(standing: Pick<Step, 'turn' | 'rng'>, input: StepInput, error: StepError): Step {
  return { ...standing, ...input, calls: [], effects: [], error } as Step;
}
