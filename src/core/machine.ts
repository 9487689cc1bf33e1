import type { Change } from '../values/change.ts';
import { clone, isFlat } from '../values/clone.ts';
import { formatValue } from '../values/format.ts';
import type { Fields } from '../values/kind.ts';
import { isTagged, type Tagged } from '../values/tagged.ts';
import { knownOptions } from './boundary.ts';
import { CheckedStore } from './checked/checked-store.ts';
import { compileGame } from './compile.ts';
import type { CacheEntry } from './derives.ts';
import { DispatchState } from './dispatch-state.ts';
import { refusePromise, VeraError, within } from './errors.ts';
import { GameData, isPlainRecord } from './game-data.ts';
import type { AnyTypes, Game } from './game.ts';
import type { Failure } from './observer.ts';
import { Pipeline, type DispatchResult } from './pipeline.ts';
import { RngController } from './rng.ts';
import { isPosition, writeSave, type Position } from './save.ts';
import { callGame, loadSave, ownState, savedBy } from './start.ts';
import { nodeBehind } from './store/keys.ts';
import { Store } from './store/store.ts';
import type { Version } from './store/versions.ts';
import { changeStep, commandStep, sourceOf, Subscribers } from './subscribers.ts';
import { engineTrace, type Trace } from './trace.ts';

export interface MachineOptions {
  seed?: number | bigint | undefined;
  options?: unknown;
  trace?: boolean | undefined;
  checked?: boolean | undefined;
  /** A save, or a position whose state the machine copies. */
  from?: string | Position | undefined;
}

declare const MARK: unique symbol;

/** A moment that an engine can go back or forward to. Dropping it frees what it held. */
export interface Mark {
  readonly [MARK]: true;
}

interface MarkParts {
  lineage: object;
  version: Version;
  derived: CacheEntry[];
  rng: number;
  dispatches: number;
  /** The number of the step that came next, by which a recording knows the mark. */
  id: number;
}

/** What stands behind an `Engine`: it makes each dispatch and edit all or nothing. Tools reach its parts. */
export class Machine {
  readonly game: Game<AnyTypes>;
  readonly checked: boolean;
  readonly trace: Trace;
  readonly data: GameData;
  readonly random: RngController;
  readonly store: Store;
  readonly pipeline: Pipeline;
  readonly subscribers = new Subscribers();
  /** What `setup` was given, if it ran. */
  readonly options: unknown;
  /** What it started from, if not from `setup`. */
  readonly from: 'save' | 'play' | undefined;
  dispatches: number;
  /** Dispatches, edits and restores since this machine was made, however they ended. */
  steps = 0;
  /** The id of the latest mark. */
  marked = 0;
  busy = false;
  /** The dispatch that is running. */
  running: DispatchState | undefined;

  constructor(game: Game<AnyTypes>, given: MachineOptions) {
    knownOptions(given, ['seed', 'options', 'trace', 'checked', 'from']);
    const { seed = 0, options, trace = false, checked = trace, from } = given;
    const compiled = compileGame(game);
    const data = (this.data = new GameData(game.classes));
    const saved = from != null && !isPosition(from);
    const position = saved ? loadSave(from, game, data) : from;
    const random = (this.random = new RngController(position?.seed ?? seed));
    random.position = position?.rng ?? 0;
    this.game = game;
    this.checked = checked;
    this.trace = engineTrace(trace);
    this.dispatches = position?.dispatches ?? 0;
    this.from = saved ? 'save' : position ? 'play' : undefined;
    this.options = position ? undefined : data.copy(options, 'options');
    this.store = callGame(game, 'setup', () => {
      const state = position ? position.state : game.setup(random.rng, data.copy(options, 'options'));
      return new (checked ? CheckedStore : Store)(
        game,
        saved ? (state as Fields) : ownState(state, data, 'setup'),
        data,
      );
    });
    this.pipeline = new Pipeline(game, compiled, this.store, random);
  }

  dispatch(input: unknown, forced?: readonly unknown[]): DispatchResult {
    this.assertIdle('dispatch');
    if (!isTagged(input)) {
      throw new VeraError('INVALID_COMMAND', `A command is an object with a string "type", not ${formatValue(input)}.`);
    }
    const { random, pipeline, store, trace } = this;
    const watched = pipeline.observer !== undefined || this.subscribers.all.length > 0;
    // Only what keeps the command, or an object inside it, could tell it from a copy.
    const command = !watched && isPlainRecord(input) ? input : this.data.copy(input, 'command');
    const { position } = random;
    let turn: number | undefined;
    let result: DispatchResult;
    random.forced = forced && [...forced];
    const now = (this.running = new DispatchState(command));
    const audience = this.#begin();
    const traced = trace.enabled;
    try {
      turn = this.#turn();
      pipeline.observer?.beginDispatch(command, turn, forced);
      result = pipeline.run(now, traced || watched);
      if (forced) random.assertDrawn();
      store.commit(result.rejected === undefined);
    } catch (thrown) {
      if (turn === undefined) pipeline.observer?.beginDispatch(command, this.dispatches, forced);
      random.position = position;
      throw this.#fail((blamed) => now.failure(thrown, blamed));
    }
    const accepted = result.rejected === undefined;
    if (accepted) this.dispatches++;
    if (traced) addEntries(trace, now, turn);
    this.#finish();
    if (accepted && audience.length > 0) {
      const step = commandStep(command, result.presentation, now.effects);
      // The trace holds the same effects, and a listener may do what it likes with its own.
      this.subscribers.tell(traced ? clone(step) : step, audience);
    }
    return result;
  }

  edit(given: string, write: (state: Fields) => unknown): void {
    this.assertIdle('edit');
    const label = String(given);
    const { observer } = this.pipeline;
    observer?.beginEdit(label, this.turnIfAny());
    const audience = this.#begin();
    let changes: Change[] | undefined;
    try {
      changes = this.store.edit((state) => refusePromise(write(state), 'The edit'));
      observer?.written(changes);
      this.store.commit(false);
    } catch (thrown) {
      throw this.#fail(() => ({ error: within([{ kind: 'edit', name: label }], thrown) }));
    }
    this.#finish();
    if (audience.length > 0) this.subscribers.tell(changeStep(changes!, label), audience);
  }

  checkpoint(): Mark {
    this.assertIdle('checkpoint');
    const { store, dispatches } = this;
    const mark: MarkParts = {
      lineage: store.lineage,
      version: store.checkpoint(),
      derived: store.derives.checkpoint(),
      rng: this.random.position,
      dispatches,
      id: (this.marked = this.steps + 1),
    };
    return mark as unknown as Mark;
  }

  restore(given: Mark): void {
    this.assertIdle('restore');
    const { store } = this;
    const mark = given as unknown as MarkParts | undefined;
    if (mark?.lineage !== store.lineage) {
      throw new VeraError(
        'INVALID_MARK',
        'engine.restore needs a mark that this engine made. A fork or a resumed game has marks of its own.',
      );
    }
    this.pipeline.observer?.prepare();
    const audience = this.#begin();
    let changes: Change[] | undefined;
    try {
      store.derives.reset(mark.derived);
      this.random.position = mark.rng;
      this.dispatches = mark.dispatches;
      changes = store.restore(mark.version);
      this.pipeline.observer?.beginEdit('restore', this.turnIfAny(), mark.id);
      this.pipeline.observer?.written(changes);
    } finally {
      this.#finish();
    }
    if (audience.length > 0) this.subscribers.tell(changeStep(changes!), audience);
  }

  /** Its state is the live one. */
  position(): Position {
    return { state: this.store.raw, seed: this.random.seed, rng: this.random.position, dispatches: this.dispatches };
  }

  save(): string {
    this.assertIdle('save');
    return writeSave(savedBy(this.game), { ...this.position(), state: this.data.copyState(this.store.raw) });
  }

  /**
   * A new list, of all the moves or of those that `choose` keeps. A move may hold a piece of the state, and then is copied
   * so that it stays as it is.
   */
  moves(choose = (all: Tagged[]) => all): Tagged[] {
    return callGame(this.game, 'moves', () => {
      const moves = this.game.moves?.(this.pipeline.ctx as never) ?? [];
      refusePromise(moves, 'moves');
      if (Array.isArray(moves) && moves.every(isTagged)) {
        const canShare = (move: Tagged): boolean =>
          !(this.checked ? nodeBehind(move) : this.store.owns(move)) && isFlat(move);
        return choose(moves).map((move) => (canShare(move) ? move : this.data.copy(move, 'move')));
      }
      throw new VeraError('BAD_VALUE', `"moves" must return an array of commands, not ${formatValue(moves)}.`);
    });
  }

  outcome(): unknown {
    return callGame(this.game, 'outcome', () => {
      const outcome = this.game.outcome?.(this.store.state);
      refusePromise(outcome, 'outcome');
      return this.data.copy(outcome, 'outcome');
    });
  }

  #turn(): number {
    const { game } = this;
    if (!game.turn) return this.dispatches;
    try {
      const turn = game.turn(this.store.state);
      if (Number.isFinite(turn)) return turn;
      throw new VeraError('BAD_VALUE', `"turn" must return a number, not ${formatValue(turn)}.`);
    } catch (thrown) {
      throw within([{ kind: 'turn', name: savedBy(game).game }], thrown);
    }
  }

  /** An edit may be what mends a state that `turn` cannot read. */
  turnIfAny(): number {
    try {
      return this.#turn();
    } catch {
      return this.dispatches;
    }
  }

  /** Gives the subscribers that the step is for. */
  #begin(): Subscribers['all'] {
    const { all } = this.subscribers;
    this.busy = true;
    this.store.refusal = undefined;
    this.store.measuring = this.pipeline.observer ? 'ordered' : all.length > 0 ? 'unordered' : undefined;
    return all;
  }

  #fail(describe: (blamed: number | undefined) => Failure): VeraError {
    this.busy = false;
    const failure = describe(this.store.rollback());
    this.#finish(failure);
    return failure.error;
  }

  #finish(failure?: Failure): void {
    this.busy = false;
    this.steps++;
    this.running = this.random.forced = undefined;
    this.pipeline.observer?.end(failure);
  }

  assertIdle(method: string): void {
    if (!this.busy) return;
    const remedy = method === 'dispatch' ? 'Return follow-ups in the "commands" of a rule.' : 'Call it afterwards.';
    throw new VeraError('IMPURE', `engine.${method} was called from inside a dispatch or an edit. ${remedy}`);
  }
}

function addEntries({ entries }: Trace, { effects }: DispatchState, turn: number): void {
  const first = entries.length;
  for (const applied of effects) {
    const { index, effect, trigger } = applied;
    entries.push({
      id: first + index,
      turn,
      effect,
      parent: trigger ? first + trigger.index : null,
      source: sourceOf(applied),
    });
  }
}
