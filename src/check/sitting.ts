import { machineOf, type Engine } from '../core/engine.ts';
import type { AnyTypes, Game } from '../core/game.ts';
import type { Step, StepError } from '../trace/step.ts';
import type { Tagged } from '../values/tagged.ts';
import { Replayer, type Start, type StepInput } from '../sandbox/replay.ts';
import { playStep, type Instance, type Question, type Sandbox } from '../sandbox/sandbox.ts';
import { ask } from '../sandbox/questions.ts';
import type { Tally } from './wiring.ts';

/** One game being played in world 0. Call it from within `sandbox.run`. Each error that it gives has its place. */
export class Sitting {
  /** The steps that did not fail. */
  readonly steps: Step[] = [];
  /** What is running, or ran last. */
  doing: 'setup' | Question | Tagged = 'setup';
  replayer!: Replayer;
  private readonly sandbox: Sandbox;
  private readonly instance: Instance;
  private readonly game: Game<AnyTypes>;
  private readonly entering: ((chain: StepError['chain']) => void) | undefined;
  private prying = false;
  private calling = false;
  /** The engine's count of steps when the one in hand began. */
  private began = 0;

  /** `tally` hears of the derives that the game reads, and `entering` of each function that is about to run. */
  constructor(sandbox: Sandbox, instance: Instance, tally: Tally, entering?: (chain: StepError['chain']) => void) {
    this.entering = entering;
    this.sandbox = sandbox;
    this.instance = instance;
    const derives = Object.entries(instance.game.derives ?? {}).map(([name, derive]) => {
      const run: typeof derive.run = (state) => (this.prying || tally.computed(name), derive.run(state));
      return [name, { ...derive, run }] as const;
    });
    this.game = { ...instance.game, derives: Object.fromEntries(derives) };
    if (entering) this.game = announcing(this.game, () => entering(machineOf(this.engine).running?.chain() ?? []));
  }

  get engine(): Engine {
    return this.replayer.engine;
  }

  /** False between calls, when `doing` is over. A step is over once the engine has counted it. */
  get running(): boolean {
    return this.calling && (typeof this.doing === 'string' || machineOf(this.engine).steps === this.began);
  }

  begin(start: Start): StepError | undefined {
    this.sandbox.environment.seek(0, 0);
    return this.attempt(() => (this.replayer = new Replayer(this.game, start)));
  }

  play(input: StepInput): Step {
    if ('command' in input) this.doing = input.command;
    this.sandbox.environment.seek(0, this.steps.length + 1);
    this.began = machineOf(this.engine).steps;
    this.calling = true;
    const step = playStep(this.instance, this.replayer, input);
    this.calling = false;
    if (!step.error) this.steps.push(step);
    return step;
  }

  /** Asks a question that the game may not have. `hear` is given the moves. */
  ask(question: Question, hear?: (moves: readonly Tagged[]) => void): StepError | undefined {
    this.doing = question;
    this.sandbox.environment.seek(0, this.steps.length + 1);
    return this.attempt(() => {
      const answer = ask(question, this.game, this.engine);
      hear?.(answer as Tagged[]);
    });
  }

  /** Computes a derive, so that the next step can leave it stale. This is not a read of the game's. */
  prime(derive: string): StepError | undefined {
    this.began = machineOf(this.engine).steps;
    this.prying = true;
    const error = this.attempt(() => this.engine.derived[derive]);
    this.prying = false;
    return error;
  }

  /**
   * What was running when the time was up, with the step if it was one. It is placed at the head of its function,
   * as the line at which a loop was stopped is not the same twice.
   */
  cutShort(message: string): { error: StepError; step?: Step } {
    const step = typeof this.doing === 'string' ? undefined : this.replayer.watch.interrupted('TIMEOUT', message);
    const placed = this.instance.explain(undefined, step?.error?.chain ?? this.chain());
    const error = { ...step?.error, ...placed, code: 'TIMEOUT', message };
    return step ? { error, step: { ...step, error } } : { error };
  }

  /** What is running, as one name. */
  task(): string {
    return typeof this.doing === 'string' ? this.doing : `command ${this.doing.type}`;
  }

  private chain(): StepError['chain'] {
    const { doing } = this;
    return [
      typeof doing === 'string'
        ? { kind: doing, name: String(this.game.name ?? 'game') }
        : { kind: 'command', name: doing.type },
    ];
  }

  private attempt(job: () => unknown): StepError | undefined {
    this.entering?.(this.chain());
    this.calling = true;
    try {
      job();
      this.calling = false;
      return undefined;
    } catch (thrown) {
      this.calling = false;
      return this.instance.explain(thrown, this.chain());
    }
  }
}

function announcing(game: Game<AnyTypes>, announce: () => void): Game<AnyTypes> {
  const each = <T, U>(table: Record<string, T> = {}, change: (entry: T) => U): Record<string, U> =>
    Object.fromEntries(Object.entries(table).map(([name, entry]) => [name, change(entry)]));
  const wrap = <F extends (...args: never[]) => unknown>(run: F): F => ((...args) => (announce(), run(...args))) as F;
  const reactions = each(game.reactions, (named) => each(named, wrap));
  return { ...game, rules: each(game.rules, wrap), apply: each(game.apply, wrap), reactions };
}
