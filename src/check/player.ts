import type { Rng } from '../core/rng.ts';
import { TimedOut, type Instance, type Question, type Sandbox, type Script, type Work } from '../sandbox/sandbox.ts';
import type { Step, StepError } from '../trace/step.ts';
import type { Tagged } from '../values/tagged.ts';
import type { BlockCounter } from './block-counter.ts';
import { CommandPicker } from './command-picker.ts';
import { causeOf, keep, scriptOf, type Fault, type GameStart } from './fault.ts';
import { OutcomeTally } from './outcomes.ts';
import { caseOf, changesBetween, type Play } from './play.ts';
import { Playthrough, taskOf, type Sent } from './playthrough.ts';
import type { Stalls } from './stalls.ts';
import { Tally } from './wiring.ts';
import { WORK } from './work.ts';

interface PlayerParts {
  sandbox: Sandbox;
  instance: Instance;
  rng: Rng;
  blocks: BlockCounter;
  stalls: Stalls;
  /** The number of the first game that an example of the wiring is from. */
  firstExample: number;
}

// An engine that is dropped is made again, by playing from its start, when it is next needed.
const MOST_ENGINES = 24;
const EFFECTS_PER_COST = 20_000;

/** Plays the games of one batch, and keeps what they show. Only a checked engine can show a fault. */
export class Player {
  readonly sandbox: Sandbox;
  readonly rng: Rng;
  readonly blocks: BlockCounter;
  readonly stalls: Stalls;
  readonly picker: CommandPicker;
  readonly tally = new Tally();
  readonly outcomes = new OutcomeTally();
  readonly faults = new Map<string, Fault>();
  /** The games that the wiring's examples are from. */
  readonly examples = new Map<number, Script>();
  instance: Instance;
  current!: Playthrough;
  /** The moves on offer that have not been rejected here. */
  offers: readonly Tagged[] = [];
  /** Whether to compute derives before each checked step. Only one that has been computed can go stale. */
  priming = false;
  /** All that has been done so far, in the units of `WORK`. */
  work = 0;
  /** Hears of what went wrong on an engine with no guards, with the step if it was one. */
  onSuspect: ((error: StepError, step?: Step) => void) | undefined;
  /** Called just before a command is sent for the first time. */
  onSending: (() => void) | undefined;
  /** Hears what came of that command, before any other game code runs. */
  onSent: ((sent: Sent, from: Play) => void) | undefined;
  private readonly engines = { checked: new Map<GameStart, Playthrough>(), bare: new Map<GameStart, Playthrough>() };
  private shortestStuck = Infinity;
  private example: number;
  private startWork: number | undefined;

  constructor({ sandbox, instance, rng, blocks, stalls, firstExample }: PlayerParts) {
    [this.sandbox, this.instance, this.rng, this.blocks, this.stalls] = [sandbox, instance, rng, blocks, stalls];
    this.example = firstExample;
    this.picker = new CommandPicker(instance.game, rng, (type) => stalls.isGivenUp({ type }));
  }

  /** Does the work, or gives `undefined` if game code stalled in it. Every engine is then dropped. */
  run<T>(work: Work<T>): T | undefined {
    try {
      return this.sandbox.run(work);
    } catch (thrown) {
      if (!(thrown instanceof TimedOut)) throw thrown;
      this.stalled(thrown);
      return undefined;
    }
  }

  /** Goes on with another instance of the module, or the same, and with new engines. */
  restart(instance = this.instance): void {
    this.instance = instance;
    for (const engines of Object.values(this.engines)) engines.clear();
  }

  /** Brings an engine to the end of a play, from the nearest mark. False if it does not play as it did before. */
  *goTo(play: Play, checked: boolean): Work<boolean> {
    yield;
    if (!this.useEngine(play, checked)) return false;
    this.work += WORK.restoredChange * changesBetween(this.current.at, play);
    for (const next of this.current.restoreTowards(play)) {
      yield;
      const { step, error } = this.send(next.command!, next);
      if (error || next.rejected !== (step.rejected !== undefined)) return false;
    }
    return true;
  }

  /** Sends a command for the first time, and finds what is on offer afterwards. */
  *move(command: Tagged): Work<Sent> {
    const { at } = this.current;
    yield;
    this.onSending?.();
    const sent = this.send(command);
    const { step, error } = sent;
    this.onSent?.(sent, at);
    this.count(step, at);
    this.picker.learn(command, !error && step.rejected === undefined);
    if (!error && step.rejected === undefined) yield* this.findOffers();
    else if (this.offers.includes(command)) {
      this.offers = this.offers.filter((offer) => offer !== command);
      if (this.offers.length === 0) yield* this.ask('playable');
    }
    return sent;
  }

  *findOffers(): Work<void> {
    this.offers = ((yield* this.ask('moves')) ?? []) as Tagged[];
    this.work += WORK.offer * this.offers.length;
    if (this.offers.length === 0) yield* this.ask('playable');
  }

  /** The command to send next, or none if the game seems to be over. */
  choose(): Tagged | undefined {
    const roots = (): unknown[] => [this.current.state, this.instance.variables()];
    return this.picker.choose(this.offers, this.current.at, roots, this.isLeftToSchemas());
  }

  /** Whether nothing is on offer in a game that is not over, so that only a schema can give the next command. */
  isLeftToSchemas(): boolean {
    const { moves, schemas, outcome } = this.instance.game;
    if (this.offers.length > 0) return false;
    if (!moves) return true;
    // With no `outcome`, to offer nothing is how a game says that it is over.
    if (!schemas || !outcome || this.stalls.isGivenUp('outcome')) return false;
    let isOpen = false;
    this.current.ask('outcome', (given) => (isOpen = (given ?? null) === null));
    return isOpen;
  }

  /** Gives nothing if the game fails to answer. */
  *ask(question: Question): Work<unknown> {
    let answer: unknown;
    yield;
    if (this.stalls.isGivenUp(question)) return undefined;
    // A dead end takes hundreds of guesses to confirm, and only the shortest play to one is reported.
    if (question === 'playable' && this.current.at.length >= this.shortestStuck) return undefined;
    const error = this.current.ask(question, (given) => (answer = given));
    if (error?.code === 'STUCK' && this.current.checked) this.shortestStuck = this.current.at.length;
    if (error) this.failed(error);
    return answer;
  }

  send(command: Tagged, known?: Play): Sent {
    const { current } = this;
    if (this.priming && current.checked) {
      for (const [name, { on }] of Object.entries(current.game.derives ?? {}))
        if (on && this.tally.wasRead(name)) current.prime(name, command);
    }
    const { changes } = current.at;
    const sent = current.send(command, known);
    const { step, error } = sent;
    this.work += (WORK.command + WORK.effect * (step.effects.length + step.calls.length)) * (current.checked ? 4 : 1);
    this.work += WORK.change * (current.at.changes - changes);
    if (error) this.failed(error, step);
    return sent;
  }

  private useEngine(play: Play, checked: boolean): boolean {
    const engines = this.engines[checked ? 'checked' : 'bare'];
    const known = engines.get(play.start);
    // The Map's order is that of use.
    engines.delete(play.start);
    if (engines.size >= MOST_ENGINES) engines.delete(engines.keys().next().value!);
    if (known) this.current = known;
    else {
      while (play.before) play = play.before;
      const options = { checked, around: this.stalls.around, computed: (name: string) => this.tally.computed(name) };
      const error = (this.current = new Playthrough(this.sandbox, this.instance, play, options)).begin();
      this.work += this.startWork ?? 0;
      if (error) return (this.failed(error), false);
      const spoilt = this.current.notANumberAtStart();
      if (spoilt) this.failed(spoilt);
      this.startWork ??= WORK.engine + WORK.savedCharacter * this.current.engine.save().length;
    }
    engines.set(play.start, this.current);
    return true;
  }

  private count(step: Step, from: Play): void {
    this.tally.add(step, ++this.example, from.length + 1);
    if (this.tally.hasExampleIn(this.example)) this.examples.set(this.example, scriptOf(caseOf(from, step.command)));
  }

  private failed(error: StepError, step?: Step): void {
    const { checked, at, call } = this.current;
    this.work += WORK.failure;
    if (error.code === 'WORK_LIMIT' && step)
      this.stalls.charge(call, (step.effects.length + step.calls.length) / EFFECTS_PER_COST);
    if (!checked) return this.onSuspect?.(error, step);
    keep(this.faults, this.faultOf(causeOf(error, step), error));
    if (error.code !== 'INVARIANT' || error.effect !== undefined || !step) return;
    // No effect is to blame, so `setup` is. The engines of this start are made again without that invariant.
    at.start.ignoring = [...at.start.ignoring, error.chain.at(-1)!.name];
    for (const engines of Object.values(this.engines)) engines.delete(at.start);
  }

  private stalled(timedOut: TimedOut): void {
    const { call, at } = this.current;
    const { error, step } = this.current.cutShort(timedOut.message);
    const task = taskOf(call);
    if (this.stalls.add(call, timedOut)) keep(this.faults, { ...this.faultOf(`stall ${task}`, error), stalled: task });
    // How far it got is up to the clock, so it counts as a fixed amount of work, and only its beginning is tallied.
    this.blocks.collect();
    this.work += WORK.stall;
    const [calls, effects] = [step?.calls.slice(0, 100) ?? [], step?.effects.filter(({ call }) => call! < 100) ?? []];
    if (typeof call !== 'string') this.count({ turn: 0, rng: 0, command: call, calls, effects, error }, at);
    this.restart();
  }

  private faultOf(cause: string, error: StepError): Fault {
    const { at, call } = this.current;
    if (typeof call !== 'string') return { ...caseOf(at, call), cause, error };
    return { ...caseOf(at), cause, error, question: call === 'setup' ? undefined : call };
  }
}
