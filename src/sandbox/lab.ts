import type { Engine } from '../core/engine.ts';
import type { AnyTypes, Game } from '../core/game.ts';
import type { Header, Step, StepError } from '../trace/step.ts';
import type { Tagged } from '../values/tagged.ts';
import { Replayer, type Start, type StepInput } from './replay.ts';
import type { Outside } from './outside.ts';

/** Work that runs game code. It yields between dispatches, so that each has the whole time limit to itself. */
export type Work<T> = Generator<void, T>;

/** Game code that runs outside any dispatch. */
export type Question = 'moves' | 'view';

/** One run of the top level of a game's module, with module-level state of its own. */
export interface Instance {
  readonly game: Game<AnyTypes>;
  /** The top-level variables of the game's own files, as they are now. */
  variables(): Record<string, unknown>;
  /** What game code threw, with its file and line. `chain` is for an error that carries none. */
  explain(thrown: unknown, chain: StepError['chain']): StepError;
}

/** What the host lends for experiments on one game. */
export interface Lab {
  readonly outside: Outside;
  /** These two throw where the answer has the wrong shape. */
  moves(game: Game<AnyTypes>, engine: Engine): readonly Tagged[];
  view(game: Game<AnyTypes>, engine: Engine): unknown;
  fresh(world?: number): Promise<Instance>;
  /** Does the work, with `outside` active. If game code runs too long it is cut short, and this throws. */
  run<T>(work: Work<T>, limitMs?: number): T;
}

/** A game to play. */
export interface Script {
  start: Start;
  inputs: readonly StepInput[];
}

/** A game that was played in world 0. */
export interface Recording extends Script {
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

export function* record(lab: Lab, game: Game<AnyTypes>, script: Script, saveEach = false): Work<Recording> {
  lab.outside.seek(0, 0);
  const replayer = new Replayer(game, script.start);
  const steps: Step[] = [];
  const saves = new Map<number, string>();
  for (const input of script.inputs) {
    yield;
    if (saveEach) saves.set(steps.length, replayer.engine.save());
    lab.outside.seek(0, steps.length + 1);
    steps.push(replayer.play(input));
  }
  saves.set(steps.length, replayer.engine.save());
  return { ...script, header: replayer.watch.header, steps, saves };
}
