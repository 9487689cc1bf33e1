// Scenarios and the check run games through the `Sandbox` interface, which the game's process implements. The rest of
// this folder is experiments on one game: it plays the same inputs again in other conditions, and compares the steps.
import type { AnyTypes, Game } from '../core/game.ts';
import type { Header, Step, StepError } from '../trace/step.ts';
import type { SourceLocation, StackFrame } from '../values/user-error.ts';
import { Replayer, type Start, type StepInput } from './replay.ts';
import type { FakeEnvironment } from './fake-environment.ts';
import type { OutsideCall } from './outside-call.ts';

/** Work that runs game code. It yields between dispatches, so that each has the whole time limit to itself. */
export type Work<T> = Generator<void, T>;

/** What can be asked of a game between two steps. `playable` is whether it is either over or has a move that works. */
export type Question = 'moves' | 'label' | 'view' | 'outcome' | 'playable';

/** One run of the top level of a game's module, with module-level state of its own. */
export interface Instance {
  readonly game: Game<AnyTypes>;
  /** The top-level variables of the game's own files, as they are now. */
  variables(): Record<string, unknown>;
  /** Where one of its functions is written, or where that function first has `text`, as the bundler spells it. */
  placeOf(fn: unknown, text?: string): SourceLocation | undefined;
  /** What game code threw, with its file and line. `chain` is for an error that carries none. */
  explain(thrown: unknown, chain: StepError['chain']): StepError;
}

/** Runs one game's code under a time limit, with chance and the clock faked or real. */
export interface Sandbox {
  readonly environment: FakeEnvironment;
  /** Runs the module's top level again, in one of the environment's worlds (0 by default) or in the real one. */
  fresh(world?: number | 'real'): Promise<Instance>;
  /** Does the work. Throws `TimedOut` if game code runs too long. */
  run<T>(work: Work<T>, options?: RunOptions): T;
  /** Where the running code is, as it calls this source of chance or time. */
  outsideCall(name: string): OutsideCall;
}

interface RunOptions {
  /** A shorter limit than the usual one. */
  limitMs?: number | undefined;
  /** Use the real clock and `Math.random`. */
  real?: boolean;
  /** Gives the chain that is running now, to be reported if the process dies. */
  running?: () => StepError['chain'] | undefined;
}

/** Game code ran too long. No `catch` or `finally` of its ran, so whatever engine it was using is of no further use. */
export class TimedOut extends Error {
  /** The loop, as near as samples tell, and then the calls that led to it. */
  readonly frames: StackFrame[];

  constructor(message: string, frames: StackFrame[] = []) {
    super(message);
    this.frames = frames;
  }
}

/** A game to play. */
export interface Script {
  start: Start;
  inputs: readonly StepInput[];
}

/** A game that was played in world 0. */
export interface FirstPlay extends Script {
  header: Header;
  steps: Step[];
  /** Saves, by the number of steps that came before. There is always one of the end. */
  saves: Map<number, string>;
}

/** A step whose error, if it has one, is placed in the game's code. */
export function playStep({ explain }: Pick<Instance, 'explain'>, replayer: Replayer, input: StepInput): Step {
  const step = replayer.play(input);
  if (!step.error || !replayer.error) return step;
  return { ...step, error: { ...step.error, ...explain(replayer.error, step.error.chain) } };
}

export function* record(sandbox: Sandbox, game: Game<AnyTypes>, script: Script, saveEach = false): Work<FirstPlay> {
  sandbox.environment.seek(0, 0);
  const replayer = new Replayer(game, script.start);
  const steps: Step[] = [];
  const saves = new Map<number, string>();
  for (const input of script.inputs) {
    yield;
    if (saveEach) saves.set(steps.length, replayer.engine.save());
    sandbox.environment.seek(0, steps.length + 1);
    steps.push(replayer.play(input));
  }
  saves.set(steps.length, replayer.engine.save());
  return { ...script, header: replayer.watch.header, steps, saves };
}
