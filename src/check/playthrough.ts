import { validated } from '../core/boundary.ts';
import { machineOf, type Engine } from '../core/engine.ts';
import type { AnyTypes, Game } from '../core/game.ts';
import { holds, invariantError } from '../core/invariants.ts';
import type { Mark } from '../core/machine.ts';
import { findNotANumber, findNotANumberAtStart } from '../sandbox/not-a-number.ts';
import { ask } from '../sandbox/questions.ts';
import { Replayer, unrecorded } from '../sandbox/replay.ts';
import { playStep, type Instance, type Question, type Sandbox } from '../sandbox/sandbox.ts';
import type { Step, StepError } from '../trace/step.ts';
import { equal } from '../values/equal.ts';
import type { Tagged } from '../values/tagged.ts';
import type { GameStart } from './fault.ts';
import type { Play } from './play.ts';

/** What game code can be called for. */
export type Call = 'setup' | Question | Tagged;

/** A call as one name, which all commands of a type share. */
export function taskOf(call: Call): string {
  return typeof call === 'string' ? call : `command ${call.type}`;
}

/** What came of a command. After an `error`, the game is as it was before. */
export interface Sent {
  step: Step;
  error: StepError | undefined;
}

interface PlaythroughOptions {
  /** Without it the engine has no guards, and only the invariants are tested. */
  checked: boolean;
  /** Makes each call of game code. */
  around<T>(call: Call, run: () => T): T;
  /** Hears of each derive that the game reads. */
  computed?(derive: string): void;
}

/** One engine, in world 0, and the plays that it has marks for. Call it from within `sandbox.run`. */
export class Playthrough {
  /** Where the engine is. */
  at: Play;
  /** What is running, or ran last. */
  call: Call = 'setup';
  replayer!: Replayer;
  readonly checked: boolean;
  readonly game: Game<AnyTypes>;
  private readonly sandbox: Sandbox;
  private readonly instance: Instance;
  private readonly around: PlaythroughOptions['around'];
  private readonly invariants: [string, (state: Engine['state']) => unknown][];
  private readonly marks = new WeakMap<Play, Mark>();
  private priming = false;

  /** `at` has no commands. */
  constructor(sandbox: Sandbox, instance: Instance, at: Play, { checked, around, computed }: PlaythroughOptions) {
    [this.sandbox, this.at, this.checked, this.around] = [sandbox, at, checked, around];
    const game = withoutIgnored(instance, at.start).game;
    this.game = countingDerives(game, (name) => this.priming || computed?.(name));
    this.instance = { ...instance, game: this.game };
    this.invariants = Object.entries(game.invariants ?? {});
  }

  get engine(): Engine {
    return this.replayer.engine;
  }

  /** The state with no guard round it. */
  get state(): unknown {
    return machineOf(this.engine).store.raw;
  }

  begin(): StepError | undefined {
    const { seed, origin } = this.at.start;
    return this.attempt('setup', () => {
      this.replayer = new Replayer(this.game, { seed, ...origin }, this.checked);
      this.mark();
    });
  }

  /** Call it straight after `begin`. The game can be played all the same. */
  notANumberAtStart(): StepError | undefined {
    const { seed, origin } = this.at.start;
    return findNotANumberAtStart(this.instance, { seed, ...origin }, this.state);
  }

  /** `known` is the play that the command leads to, if it has been sent from here before. */
  send(command: Tagged, known?: Play): Sent {
    const { at, engine } = this;
    const { environment } = this.sandbox;
    const { asked } = environment;
    const { position } = machineOf(engine).random;
    const before = engine.checkpoint();
    const sent = this.run(command, (): Sent => {
      const step = playStep(this.instance, this.replayer, { command });
      // The marks are ours, and no part of the game that is played.
      if (step.mark !== undefined) delete step.mark;
      return { step, error: step.error ?? findNotANumber(this.instance, step) ?? this.brokenInvariant(step) };
    });
    if (sent.error) {
      // An engine that undoes a step forgets its derived values, and then the next step could not leave one stale.
      this.restore(before);
      return sent;
    }
    const [rejected, askedOutside] = [sent.step.rejected !== undefined, environment.asked > asked];
    const changes = sent.step.effects.reduce((sum, effect) => sum + effect.changes.length, at.changes);
    const rolled = sent.step.rng !== position;
    const { start, length } = at;
    this.at = known ?? {
      start,
      before: at,
      command,
      length: length + 1,
      changes,
      rejected,
      rolled,
      askedOutside,
      step: undefined,
    };
    if (this.checked) this.at.step = sent.step;
    if (this.checked || known) this.mark();
    return sent;
  }

  /** Asks a question that the game may not have. `hear` is given the answer. */
  ask(question: Question, hear?: (answer: unknown) => void): StepError | undefined {
    return this.attempt(question, () => {
      const answer = ask(question, this.instance, this.engine);
      hear?.(answer);
    });
  }

  /** Whether a player could send this now: `moves` offers it, or it fits a schema and so need not be offered. */
  allows(command: Tagged): boolean {
    let offers: unknown = [];
    const schema = this.game.schemas?.[command.type];
    // A validator that throws is at fault itself, which sending the command will show.
    if (schema && this.attempt(command, () => validated(command, schema))?.code !== 'INVALID_COMMAND') return true;
    this.ask('moves', (moves) => (offers = moves));
    return (offers as Tagged[]).some((offer) => equal(offer, command));
  }

  /** Computes a derive, so that `next` can leave it stale. This is not a read of the game's. */
  prime(derive: string, next: Tagged): void {
    this.priming = true;
    this.attempt(next, () => this.engine.derived[derive]);
    this.priming = false;
  }

  /** Makes the present play quick to come back to. */
  mark(): void {
    this.marks.set(this.at, this.engine.checkpoint());
  }

  /** Goes to the longest beginning of `play` that has a mark, and gives the plays from there on. */
  restoreTowards(play: Play): Play[] {
    const rest: Play[] = [];
    for (; !this.marks.has(play); play = play.before!) rest.push(play);
    if (play !== this.at) this.restore(this.marks.get(play)!);
    this.at = play;
    return rest.reverse();
  }

  /**
   * What was running when the time was up, with the step if one was under way. It is placed at the head of its
   * function, as the line at which a loop was stopped is not the same twice.
   */
  cutShort(message: string): { error: StepError; step?: Step } {
    const step = typeof this.call === 'string' ? undefined : this.replayer.watch.interrupted('TIMEOUT', message);
    const error = { ...step?.error, ...this.instance.explain(undefined, this.chain()), code: 'TIMEOUT', message };
    return step ? { error, step: { ...step, error } } : { error };
  }

  /** The game's functions that are running, outermost first. */
  chain(): StepError['chain'] {
    const { call } = this;
    if (typeof call === 'string') return [{ kind: call, name: String(this.game.name ?? 'game') }];
    return machineOf(this.engine).running?.chain() ?? [{ kind: 'command', name: call.type }];
  }

  private restore(mark: Mark): void {
    unrecorded(this.engine, () => this.engine.restore(mark));
  }

  /** A checked engine tests the invariants itself. */
  private brokenInvariant({ rejected }: Step): StepError | undefined {
    if (this.checked || rejected !== undefined) return undefined;
    try {
      for (const [name, test] of this.invariants)
        if (!holds(name, test, this.engine.state)) throw invariantError(name, 'was broken.');
    } catch (thrown) {
      return this.instance.explain(thrown, []);
    }
  }

  private run<T>(call: Call, job: () => T): T {
    this.call = call;
    this.sandbox.environment.seek(0, call === 'setup' ? 0 : this.at.length + 1);
    return this.around(call, job);
  }

  private attempt(call: Call, job: () => unknown): StepError | undefined {
    return this.run(call, () => {
      try {
        return void job();
      } catch (thrown) {
        return this.instance.explain(thrown, this.chain());
      }
    });
  }
}

/** The same game, which tells `computed` whenever it computes a derive. */
export function countingDerives(game: Game<AnyTypes>, computed: (derive: string) => unknown): Game<AnyTypes> {
  const derives = Object.entries(game.derives ?? {}).map(([name, derive]) => {
    const run: typeof derive.run = (state) => (computed(name), derive.run(state));
    return [name, { ...derive, run }] as const;
  });
  return { ...game, derives: Object.fromEntries(derives) };
}

/** The same sandbox, for a game without the invariants that `start` ignores. */
export function sandboxFor(sandbox: Sandbox, start: GameStart): Sandbox {
  return { ...sandbox, fresh: async (world) => withoutIgnored(await sandbox.fresh(world), start) };
}

function withoutIgnored(instance: Instance, { ignoring }: GameStart): Instance {
  if (ignoring.length === 0) return instance;
  const kept = Object.entries(instance.game.invariants ?? {}).filter(([name]) => !ignoring.includes(name));
  return { ...instance, game: { ...instance.game, invariants: Object.fromEntries(kept) } };
}
