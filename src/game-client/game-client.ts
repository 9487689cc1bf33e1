import { joinPaths, sharedPaths } from '../core/store/sharing.ts';
import type { History } from '../history/history.ts';
import { GAP, RESTORE } from '../history/step-index.ts';
import type { Cursor } from '../queries/answers.ts';
import { changesBetween } from '../queries/changes.ts';
import { roomAfter } from '../queries/steps.ts';
import type { Start } from '../sandbox/replay.ts';
import { decodeHeader } from '../trace/read.ts';
import type { Header } from '../trace/step.ts';
import { clone } from '../values/clone.ts';
import type { Path } from '../values/path.ts';
import { fail, problemOf, throwIfCancelled } from '../values/user-error.ts';
import { GameQueries } from './game-queries.ts';
import type { InputSource } from './input-source.ts';
import { playBatches } from './play-batches.ts';
import { isFatal, type Bundle, type GameCalls, type GameOutline, type GameProcess, type SlotName } from './protocol.ts';
import { Queue } from './queue.ts';
import type { Stepper } from './stepper.ts';
import { Supervisor } from './supervisor.ts';

/** To send and apply a change costs about as much as this many values of a whole state. */
const VALUES_A_CHANGE = 4;
const FEW_CHANGES = 1000;

/** Where the engine in one slot stands. */
interface EnginePlace {
  process: GameProcess;
  history: History;
  cursor: Cursor;
  /** Accepted dispatches up to and including the cursor's step. */
  dispatches: number;
}

/**
 * One version of a game, running in a process. Histories stay on this side. Before each job an engine is brought to the
 * moment that the job needs, so a new process can take over from a dead one at any time. Jobs run one at a time.
 */
export class GameClient {
  readonly bundle: Bundle;
  readonly outline: GameOutline;
  readonly queries: GameQueries = new GameQueries(this);
  /** Whoever opens a game sets this, if its lines may be asked for. */
  startStepper: (() => Promise<Stepper>) | undefined;
  /** Set with it: the text of each of the game's files as it was loaded, by absolute path. */
  sources: ReadonlyMap<string, string> = new Map();
  /** Set with it: starts a process whose output is dropped, for work that the user did not ask for. */
  startSilent: (() => GameProcess) | undefined;
  private readonly silent = new Set<GameProcess>();
  private stepping: Promise<Stepper> | undefined;
  private readonly supervisor: Supervisor;
  private readonly queue = new Queue();
  private readonly places = new Map<SlotName, EnginePlace>();

  private constructor(supervisor: Supervisor, bundle: Bundle, outline: GameOutline) {
    this.supervisor = supervisor;
    this.bundle = bundle;
    this.outline = outline;
  }

  /** Loads a game, unless `signal` stops that. Throws a `UserError`, and then leaves no process. */
  static async open(
    start: () => GameProcess,
    bundling: Bundle | Promise<Bundle>,
    signal?: AbortSignal,
  ): Promise<GameClient> {
    const supervisor = new Supervisor(start);
    const close = (): void => void supervisor.close();
    signal?.addEventListener('abort', close);
    try {
      if (signal?.aborted) close();
      const outline = await supervisor.run(bundling, ({ call }) => call.outline());
      return new GameClient(supervisor, await bundling, outline);
    } catch (error) {
      close();
      throw error;
    } finally {
      signal?.removeEventListener('abort', close);
    }
  }

  /** Starts a game, and gives the history that `make` builds on its header. */
  begin(start: Start, make: (header: Header) => History): Promise<History> {
    return this.withProcess(async (process) => {
      this.places.delete('play');
      await process.call.start('play', start);
      const history = make(decodeHeader((await process.call.header()).bulk));
      this.reached(process, 'play', history, 0);
      return history;
    });
  }

  /** Plays inputs at the end of a history, and appends their steps. Gives how many were played. */
  appendSteps(history: History, { count, inputAt, stop, signal }: InputSource): Promise<number> {
    let player: GameProcess;
    const withEngine = <T>(job: (process: GameProcess) => Promise<T>): Promise<T> =>
      this.supervisor.run(this.bundle, async (process) => {
        throwIfCancelled(signal);
        await this.bring(process, 'play', history, { step: history.stepCount });
        return job((player = process));
      });

    return this.queue.run(async () => {
      const before = history.stepCount;
      const inputFor =
        inputAt && ((index: number, caughtUp: boolean) => inputAt(index, caughtUp ? history : undefined));
      signal?.addEventListener('abort', this.interrupt);
      try {
        for await (const { bulk, error } of playBatches({
          withEngine,
          count,
          inputAt: inputFor,
          before,
          untilOutcome: true,
        })) {
          for (const line of bulk.split('\n')) history.append(line);
          if (isFatal(error)) this.places.delete('play');
          else this.reached(player, 'play', history, history.stepCount);
          if (!stop?.(history.stepCount - before, error)) continue;
          // The engine is playing the next batch already, unless this one ended in a failure.
          if (!error) this.places.delete('play');
          break;
        }
        return history.stepCount - before;
      } catch (error) {
        this.places.delete('play');
        throw error;
      } finally {
        signal?.removeEventListener('abort', this.interrupt);
      }
    });
  }

  /** Brings the `play` engine to the end of a history, which fails if the game cannot hold that state. */
  attach(history: History): Promise<void> {
    return this.withProcess((process) => this.bring(process, 'play', history, { step: history.stepCount }));
  }

  /** Takes the `play` engine from a history over to its fork, which spares sending it the state. */
  follow(history: History, fork: History): Promise<void> {
    return this.withProcess(async (process) => {
      if (!this.placeIn('play', history)) return;
      await this.bring(process, 'play', history, { step: fork.stepCount });
      this.places.get('play')!.history = fork;
    });
  }

  /** Puts a question to an engine that stands at `cursor`. One that `playsStep` leaves it after the next step. */
  atCursor<T>(
    history: History,
    cursor: Cursor,
    question: (call: GameCalls, slot: SlotName) => Promise<T>,
    playsStep = false,
  ): Promise<T> {
    return this.withProcess(async (process) => {
      const slot = !playsStep && this.isAt('play', history, cursor) ? 'play' : 'mirror';
      try {
        await this.bring(process, slot, history, cursor);
        const answer = await question(process.call, slot);
        if (playsStep) this.reached(process, slot, history, cursor.step + 1);
        return answer;
      } catch (error) {
        if (playsStep || isFatal(problemOf(error))) this.places.delete(slot);
        throw error;
      }
    });
  }

  /**
   * Runs a job that plays on from a moment, with `afresh` on a new engine. The job gives the end of the step that it
   * reached, `from` if it stayed, or nothing if it left the history.
   */
  playIn(
    slot: SlotName,
    history: History,
    from: Cursor,
    job: (call: GameCalls) => Promise<Cursor | undefined>,
    afresh = false,
  ): Promise<void> {
    return this.withProcess(async (process) => {
      if (afresh) this.places.delete(slot);
      await this.bring(process, slot, history, from);
      let end: Cursor | undefined;
      try {
        end = await job(process.call);
      } finally {
        if (end === undefined) this.places.delete(slot);
        else if (end !== from) this.reached(process, slot, history, end.step);
      }
    });
  }

  /** The same code with hooks for lines and hits, which is started when it is first asked for. */
  stepper(): Promise<Stepper> {
    const start = this.startStepper ?? fail('CANCELLED', 'The game has been closed or reloaded.');
    return (this.stepping ??= start().catch((error: unknown) => {
      this.stepping = undefined;
      throw error;
    }));
  }

  /** Runs a job that needs no engine, after the jobs before it. */
  withProcess<T>(job: (process: GameProcess) => Promise<T>): Promise<T> {
    return this.queue.run(() => this.supervisor.run(this.bundle, job));
  }

  /** Runs a long job in a process of its own, so that questions are answered meanwhile. Closing ends it. */
  async inBackground(job: (process: GameProcess) => Promise<void>): Promise<void> {
    const process = (this.startSilent ?? fail('CANCELLED', 'The game has been closed or reloaded.'))();
    this.silent.add(process);
    try {
      await process.call.load(this.bundle);
      await job(process);
    } finally {
      this.silent.delete(process);
      await process.stop();
    }
  }

  /** Cancels the running job. */
  readonly interrupt = (): void => this.supervisor.interrupt();

  async close(): Promise<void> {
    this.startStepper = this.startSilent = undefined;
    const stepperClosed = this.stepping?.then(
      ({ client }) => client.close(),
      () => {},
    );
    await Promise.all([this.supervisor.close(), stepperClosed, ...[...this.silent].map((each) => each.stop())]);
  }

  /** Brings an engine to a moment: by changes where it is in that history already, or else by sending the state. */
  private async bring(process: GameProcess, slot: SlotName, history: History, cursor: Cursor): Promise<void> {
    if (this.isAt(slot, history, cursor)) return;
    const { call } = process;
    const from = this.placeIn(slot, history);
    const dispatches = dispatchesAt(history, cursor.step, from);
    const { rng } = cursor.step > 0 ? history.step(cursor.step) : history.header;
    const shared = sharedAt(history, cursor.step);
    const start = (): Promise<void> => {
      const state = shared ? clone(history.stateAt(cursor)) : history.stateAt(cursor);
      if (shared) joinPaths(state as object, shared);
      return call.start(slot, { seed: history.header.seed, state, rng, dispatches });
    };
    this.places.delete(slot);
    // Changes cannot say which paths hold one object.
    const changes = !shared && from && changesBetween(history, from.cursor, cursor);
    const isCheaper = ({ length }: unknown[]): boolean =>
      length < FEW_CHANGES || roomAfter(history.stateAt(cursor), length * VALUES_A_CHANGE) < 0;
    // Changes can be refused, where they lead into an object that the engine holds at many paths.
    await (changes && isCheaper(changes) ? call.shift(slot, changes, rng, dispatches).catch(start) : start());
    this.places.set(slot, { process, history, cursor, dispatches });
  }

  /** Notes that an engine has played up to a step. */
  private reached(process: GameProcess, slot: SlotName, history: History, step: number): void {
    const dispatches = dispatchesAt(history, step, this.placeIn(slot, history));
    this.places.set(slot, { process, history, cursor: { step }, dispatches });
  }

  private isAt(slot: SlotName, history: History, { step, effect }: Cursor): boolean {
    const cursor = this.placeIn(slot, history)?.cursor;
    return cursor?.step === step && cursor.effect === effect;
  }

  private placeIn(slot: SlotName, history: History): EnginePlace | undefined {
    const place = this.places.get(slot);
    return place?.history === history && !place.process.death ? place : undefined;
  }
}

/** The paths that hold one object after a step, where they are on record. */
function sharedAt(history: History, step: number): Path[][] | undefined {
  // A failed step changes nothing, and one that took its process down has no record of them.
  for (let i = step; i > 0; i--) {
    const { shared, error } = history.step(i);
    if (shared || !error) return shared;
  }
  const shared = sharedPaths(history.header.state as object);
  return shared.length > 0 ? shared : undefined;
}

/** Counts on from a known place, so that the cost follows the distance and not the history. */
function dispatchesAt(history: History, step: number, known: EnginePlace | undefined): number {
  const { header, stepIndex } = history;
  const from = known?.cursor.step ?? 0;
  let accepted = 0;
  for (let i = Math.max(from, step); i > Math.min(from, step); i--) {
    const status = stepIndex.statuses.at(i);
    if (status === 0) accepted++;
    const recorded = status & (GAP | RESTORE) ? history.step(i).edit!.dispatches : undefined;
    if (recorded !== undefined) return step < from ? dispatchesAt(history, step, undefined) : recorded + accepted;
  }
  return (known?.dispatches ?? header.dispatches ?? 0) + (step < from ? -accepted : accepted);
}
