import type { Cursor } from '../queries/answers.ts';
import { GAP } from '../history/step-index.ts';
import { changesBetween } from '../queries/changes.ts';
import type { History } from '../history/history.ts';
import { roomAfter } from '../queries/steps.ts';
import type { GameCalls, SeatName } from './child/main.ts';
import { startGame, type GameOptions, type GameProcess } from './game-process.ts';
import { fail } from '../values/user-error.ts';
import { Queue } from '../game-client/queue.ts';
import type { Worker } from './worker.ts';

/** To send and apply a change costs about as much as this many values of a whole state. */
const VALUES_A_CHANGE = 4;
const FEW_CHANGES = 1000;

/** Where one of the process's engines stands. */
interface Place {
  history: History;
  cursor: Cursor;
  /** Accepted dispatches up to and including the cursor's step. */
  dispatches: number;
}

/** One version of a game, running. It knows where its engines stand, and starts its process again when that is lost. */
export class Stage {
  /** Seating an engine and then using it is one job: run it through here. */
  readonly queue = new Queue();
  game: GameProcess;
  private readonly options: GameOptions;
  private readonly places = new Map<SeatName, Place>();
  private closed = false;

  constructor(game: GameProcess, options: GameOptions) {
    this.game = game;
    this.options = options;
  }

  async worker(): Promise<Worker<GameCalls>> {
    if (this.game.worker.death && !this.closed) {
      this.places.clear();
      this.game = await startGame(this.game.bundle, this.options);
    }
    if (!this.closed) return this.game.worker;
    this.game.worker.stop();
    return fail('CANCELLED', 'The game has been closed or reloaded.');
  }

  /** Brings an engine to a moment: by changes where it is in that history already, or by sending the state. */
  async seat(name: SeatName, history: History, cursor: Cursor): Promise<Worker<GameCalls>> {
    const worker = await this.worker();
    if (this.isAt(name, history, cursor)) return worker;
    const from = this.placeIn(name, history);
    const dispatches = dispatchesAt(history, cursor.step, from);
    const { rng } = cursor.step > 0 ? history.step(cursor.step) : history.header;
    const start = (): Promise<void> =>
      worker.call.start(name, { seed: history.header.seed, state: history.stateAt(cursor), rng, dispatches });
    this.places.delete(name);
    const changes = from && changesBetween(history, from.cursor, cursor);
    const isCheaper = ({ length }: unknown[]): boolean =>
      length < FEW_CHANGES || roomAfter(history.stateAt(cursor), length * VALUES_A_CHANGE) < 0;
    // Changes can be refused, where they lead into an object that the engine holds at many paths.
    await (changes && isCheaper(changes) ? worker.call.shift(name, changes, rng, dispatches).catch(start) : start());
    this.places.set(name, { history, cursor, dispatches });
    return worker;
  }

  isAt(name: SeatName, history: History, { step, effect }: Cursor): boolean {
    const cursor = this.placeIn(name, history)?.cursor;
    return cursor?.step === step && cursor.effect === effect;
  }

  /** Notes that an engine has played up to a step. */
  reached(history: History, name: SeatName = 'play', step = history.stepCount): void {
    const dispatches = dispatchesAt(history, step, this.placeIn(name, history));
    this.places.set(name, { history, cursor: { step }, dispatches });
  }

  /** Takes the `play` engine over to a fork, which spares sending it the state. */
  async follow(history: History, fork: History): Promise<void> {
    if (!this.placeIn('play', history)) return;
    await this.seat('play', history, { step: fork.stepCount });
    this.places.get('play')!.history = fork;
  }

  /** For an engine that was cut short, or whose steps were not all kept. */
  forget(name: SeatName): void {
    this.places.delete(name);
  }

  /** Ends whatever is running. The next job starts a new process. */
  readonly interrupt = (): void => this.game.worker.stop();

  close(): Promise<void> {
    this.closed = true;
    return this.game.worker.finish();
  }

  private placeIn(name: SeatName, history: History): Place | undefined {
    const place = this.places.get(name);
    return place?.history === history && !this.game.worker.death ? place : undefined;
  }
}

/** Counts on from a known place, so that the cost follows the distance and not the history. */
function dispatchesAt(history: History, step: number, known: Place | undefined): number {
  const { header, stepIndex } = history;
  const from = known?.cursor.step ?? 0;
  let accepted = 0;
  for (let i = Math.max(from, step); i > Math.min(from, step); i--) {
    const status = stepIndex.statuses.at(i);
    if (status === 0) accepted++;
    const afterGap = status & GAP ? history.step(i).edit!.dispatches : undefined;
    if (afterGap !== undefined) return step < from ? dispatchesAt(history, step, undefined) : afterGap + accepted;
  }
  return (known?.dispatches ?? header.dispatches ?? 0) + (step < from ? -accepted : accepted);
}
