import { machineOf } from '../core/engine.ts';
import { createRng, type Rng } from '../core/rng.ts';
import type { Step, StepError } from '../trace/step.ts';
import type { Tagged } from '../values/tagged.ts';
import { TimedOut, type Instance, type Sandbox, type Script, type Work } from '../sandbox/sandbox.ts';
import {
  causeOf,
  HURRIED_MS,
  isBrokenBySetup,
  keep,
  scriptOf,
  stallCause,
  type Fault,
  type CheckStart,
} from './fault.ts';
import { Inventor } from './inventor.ts';
import { ignoring, without } from './ignoring.ts';
import { Screen } from './screen.ts';
import { Sitting } from './sitting.ts';
import { Steering, type Choice } from './steering.ts';
import { Tally, type Wiring } from './wiring.ts';

/** Games that are played one after another and learn from each other. No lane depends on any other. */
export interface LaneJob {
  seed: string;
  origin?: CheckStart | undefined;
  index: number;
  /** How many runs the lanes before it have. */
  first: number;
  runs: number;
  steps: number;
  /** Make up for games that end early by playing more, until there have been `runs` times `steps` commands. */
  fill: boolean;
  /** Give game code the whole time limit. */
  patient?: boolean;
  /** The calls of game code, counted from 1, that have been seen to take the process down. */
  fatal?: number[];
}

export interface Explored {
  runs: number;
  wiring: Wiring;
  /** The shortest case of each cause. */
  faults: Fault[];
  /** The games that the wiring's examples are from. */
  games: Map<number, Script>;
  /** How often each site of the code ran. */
  counts?: number[];
}

interface LaneEvents {
  /** Game code is about to be called, for this time in the lane. */
  calling?: ((count: number) => void) | undefined;
  played(games: number): void;
}

// Rejections in a row after which a game that offers no moves is taken to be over.
const PATIENCE = { withMoves: 5, withoutMoves: 200 };
const LOOK_EVERY = 25;
const PRIME_EVERY = 3;
/** The most games that stand in for one run. */
const MOST_FILLING = 32;
const MOST_STALLS = 2;
const STALLED = Symbol('stalled');
// The cause of a timeout that came between calls. No trial confirms it, so the lane is played again with patience,
// where under the name of the last call it could pass for a real stall of that call.
const BUSY_MACHINE = 'stall of the machine';

export async function explore(sandbox: Sandbox, job: LaneJob, events: LaneEvents): Promise<Explored> {
  const rng = createRng(BigInt.asUintN(64, BigInt(job.seed) + BigInt(job.index + 1) * 0x9e3779b97f4a7c15n));
  const { asked } = sandbox.environment;
  return new Lane(sandbox, job, events, rng, new Screen(sandbox, await sandbox.fresh(), rng, asked)).explore();
}

class Lane {
  private readonly sandbox: Sandbox;
  private readonly job: LaneJob;
  private readonly events: LaneEvents;
  private readonly rng: Rng;
  private readonly inventor: Inventor;
  private readonly steering: Steering;
  private readonly screen: Screen;
  private readonly tally = new Tally();
  private readonly faults = new Map<string, Fault>();
  /** By what was running. */
  private readonly stalls = new Map<string, number>();
  private calls = 0;
  private runs = 0;
  private spent = 0;
  /** Invariants are off only for the game after one that they stopped at once. */
  private toIgnore: string[] = [];
  // The game in hand.
  private number = 0;
  private seed = '';
  private sent: Tagged[] = [];
  private ignored: string[] = [];
  private sitting: Sitting;

  constructor(sandbox: Sandbox, job: LaneJob, events: LaneEvents, rng: Rng, screen: Screen) {
    this.sandbox = sandbox;
    this.job = job;
    this.events = events;
    this.rng = rng;
    this.inventor = new Inventor(screen.instance.game, this.rng);
    this.steering = new Steering(this.rng, this.inventor.types);
    this.screen = screen;
    this.sitting = new Sitting(sandbox, screen.instance, this.tally);
  }

  async explore(): Promise<Explored> {
    const { sandbox, job, screen } = this;
    const games = new Map<number, Script>();
    while (this.share() < job.runs && !this.barred('setup') && !this.barred('moves')) {
      const before = this.share();
      let whole = false;
      try {
        whole = sandbox.run(this.playToNextOfNote(), { limitMs: job.patient ? undefined : HURRIED_MS });
      } catch (thrown) {
        if (thrown !== STALLED && !(thrown instanceof TimedOut)) throw thrown;
        const between = thrown !== STALLED && !this.sitting.running;
        this.stall(this.sitting.cutShort(thrown === STALLED ? '' : thrown.message), between ? BUSY_MACHINE : undefined);
        // The lane's own work was stopped at some line or other, so nothing of it can be relied on.
        if (between && !job.patient) break;
      }
      const { sitting, number, seed, ignored } = this;
      if (sitting.steps.length + Number(whole) > 0 && this.survives()) {
        const found = await screen.examine(ignoring(sandbox, ignored), sitting, {
          seed,
          origin: job.origin,
          number,
          whole,
        });
        for (const fault of found) keep(this.faults, { ...fault, ignoring: ignored });
      }
      await screen.renew();
      if (this.tally.hasExampleIn(number))
        games.set(number, scriptOf({ seed, origin: job.origin, commands: this.sent }));
      this.events.played(this.share() - before);
    }
    return { runs: this.runs, wiring: this.tally.wiring(), faults: [...this.faults.values()], games };
  }

  /** Starting the time limit costs as much as a short game, so those that need no second look share one. */
  private *playToNextOfNote(): Work<boolean> {
    const { job, screen } = this;
    for (;;) {
      this.ignored = this.toIgnore;
      this.toIgnore = [];
      const instance = without(screen.instance, this.ignored);
      this.spent = this.share();
      this.number = job.first * MOST_FILLING + this.runs++;
      this.seed = String(this.rng.int(0, 999_999));
      this.sent = [];
      this.sitting = new Sitting(this.sandbox, instance, this.tally);
      screen.newGame(job.steps);
      if (!(yield* this.play(instance))) return false;
      yield;
      if (this.share() >= job.runs || this.tally.hasExampleIn(this.number) || screen.wants()) return true;
    }
  }

  /** False if it was cut short. */
  private *play({ game, variables }: Instance): Work<boolean> {
    const { sitting, steering, screen } = this;
    this.enter('setup');
    if (this.failed(sitting.begin({ seed: this.seed, ...this.job.origin }))) return false;
    const roots = [machineOf(sitting.engine).store.raw, variables()];
    const invent = (type: string): Tagged | undefined => this.inventor.invent(type, game.schemas![type]!, roots);
    let choice: Choice | undefined;
    let idle = 0;
    const choose = (offers: readonly Tagged[]): void => {
      if (offers.length > 0) idle = 0;
      choice = steering.choose(offers, invent);
    };
    // Only a derive that has been computed can go stale, and play seldom reads one just before the step that would do it.
    const derives = this.number % PRIME_EVERY === 0 ? Object.entries(game.derives ?? {}) : [];
    const primed = derives.flatMap(([name, { on }]) => (on ? [name] : []));
    steering.newGame();

    while (this.sent.length < this.job.steps && idle < PATIENCE[game.moves ? 'withMoves' : 'withoutMoves']) {
      if ((this.sent.length + this.number) % LOOK_EVERY === 0) yield* this.look(game);
      yield;
      choice = undefined;
      this.enter('moves');
      if (this.failed(sitting.ask('moves', choose))) choose([]);
      const { command } = (choice as Choice | undefined) ?? {};
      if (!command) break;
      yield;
      for (const name of primed) if (this.tally.wasRead(name)) sitting.prime(name);
      screen.beforeStep(sitting);
      this.sent.push(command);
      this.enter(command);
      const step = sitting.play({ command });
      const { error } = step;
      if (error?.code === 'WORK_LIMIT') return (this.stall({ error, step }), false);
      screen.afterStep(command);
      this.tally.add(step, this.number, this.sent.length);
      steering.learn(choice!, step);
      idle = error || step.rejected !== undefined ? idle + 1 : 0;
      if (this.failed(error, step) && isBrokenBySetup(error!)) {
        this.toIgnore = [...this.ignored, error!.chain.at(-1)!.name];
        return false;
      }
    }
    yield* this.look(game);
    return true;
  }

  /** How many runs the games so far are worth. */
  private share(): number {
    if (!this.job.fill || this.runs === 0) return this.runs;
    return this.spent + Math.max(1 / MOST_FILLING, this.sent.length / this.job.steps);
  }

  private *look(game: Instance['game']): Work<void> {
    for (const question of ['view', 'outcome'] as const) {
      if (!game[question] || this.barred(question)) continue;
      yield;
      this.enter(question);
      this.failed(this.sitting.ask(question));
    }
  }

  /** Counts a call of game code. False if it is one that is known to be fatal. */
  private survives(): boolean {
    this.calls++;
    this.events.calling?.(this.calls);
    return !this.job.fatal?.includes(this.calls);
  }

  private enter(doing: Sitting['doing']): void {
    this.sitting.doing = doing;
    if (!this.survives()) throw STALLED;
  }

  private failed(error: StepError | undefined, step?: Step): boolean {
    if (error) keep(this.faults, this.faultOf(causeOf(error, step), error));
    return error !== undefined;
  }

  /** Each costs a good part of a second, so what has stalled twice is left alone. */
  private stall({ error, step }: { error: StepError; step?: Step }, cause?: string): void {
    const { doing } = this.sitting;
    const name = this.sitting.task();
    keep(this.faults, { ...this.faultOf(cause ?? stallCause(name, step), error), stall: true });
    this.stalls.set(name, (this.stalls.get(name) ?? 0) + 1);
    if (typeof doing === 'string') return;
    if (this.barred(name)) this.steering.ban(doing.type);
    // How far a runaway got is up to the clock, but how it began is not.
    const [calls, effects] = [step?.calls.slice(0, 100) ?? [], step?.effects.slice(0, 100) ?? []];
    const begun = { turn: 0, rng: 0, command: doing, calls, effects: effects.filter(({ call }) => call! < 100), error };
    this.tally.add(begun, this.number, this.sent.length);
  }

  private barred(name: string): boolean {
    return (this.stalls.get(name) ?? 0) >= MOST_STALLS;
  }

  private faultOf(cause: string, error: StepError): Fault {
    const { steps, doing } = this.sitting;
    const commands = steps.map(({ command }) => command!);
    if (typeof doing !== 'string') commands.push(doing);
    const question = typeof doing === 'string' && doing !== 'setup' ? doing : undefined;
    return { cause, error, seed: this.seed, origin: this.job.origin, commands, question, ignoring: this.ignored };
  }
}
