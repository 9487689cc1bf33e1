import { isFlat } from '../values/clone.ts';
import { formatValue } from '../values/format.ts';
import { kindOf, type Fields } from '../values/kind.ts';
import { isTagged } from '../values/tagged.ts';
import { knownOptions } from './boundary.ts';
import { CheckedStore } from './checked/checked-store.ts';
import { EngineTrace } from './engine-trace.ts';
import { refusePromise, VeraError, within } from './errors.ts';
import { GameData } from './game-data.ts';
import type { AnyTypes, Game } from './game.ts';
import type { Failure } from './observer.ts';
import { Pipeline, type DispatchResult } from './pipeline.ts';
import { PlainStore } from './plain-store.ts';
import { Progress } from './progress.ts';
import { Dice } from './rng.ts';
import { isPosition, readSave, writeSave, type Position } from './save.ts';
import type { Store } from './store.ts';
import { wire } from './wiring.ts';

export interface MachineOptions {
  seed?: number | bigint | undefined;
  trace?: boolean | undefined;
  checked?: boolean | undefined;
  /** A save, or a position whose state the machine copies. */
  from?: string | Position | undefined;
}

/** What stands behind an `Engine`: it makes each dispatch and edit all or nothing. Tools reach its parts. */
export class Machine {
  readonly game: Game<AnyTypes>;
  readonly trace: EngineTrace;
  readonly data: GameData;
  readonly dice: Dice;
  readonly store: Store;
  readonly pipeline: Pipeline;
  dispatches: number;
  /** Dispatches and edits since this machine was made, however they ended. */
  steps = 0;
  busy = false;
  /** Of the running dispatch, or else the last. */
  progress: Progress | undefined;
  readonly checked: boolean;

  constructor(game: Game<AnyTypes>, options: MachineOptions) {
    const {
      seed = 0,
      trace = false,
      checked = trace,
      from,
    } = knownOptions(options, ['seed', 'trace', 'checked', 'from']);
    const wiring = wire(game);
    this.game = game;
    this.checked = checked;
    this.trace = new EngineTrace({ enabled: trace });
    this.data = new GameData(game.classes);
    const position = from == null || isPosition(from) ? from : readSave(from, this.name, this.data);
    this.dice = new Dice(position?.seed ?? seed);
    this.dice.position = position?.rng ?? 0;
    this.dispatches = position?.dispatches ?? 0;
    const state = this.startingState(position);
    this.store = new (checked ? CheckedStore : PlainStore)(game, state, this.data);
    this.pipeline = new Pipeline(game, wiring, this.store, this.data, this.dice);
  }

  get name(): string {
    return String(this.game.name ?? 'game');
  }

  private startingState(position: Position | undefined): Fields {
    try {
      const state = position ? position.state : this.game.setup(this.dice.rng);
      refusePromise(state, 'setup');
      const kind = kindOf(state);
      if (kind !== 'object' && kind !== 'instance') {
        throw new VeraError('BAD_VALUE', `The state must be an object with fields, not ${formatValue(state)}.`);
      }
      this.data.assert(state, '');
      // Copied, so that a `setup` that returns a constant starts every game the same.
      return this.data.copyState(state as Fields);
    } catch (thrown) {
      throw within([{ kind: 'setup', name: this.name }], thrown);
    }
  }

  dispatch(input: unknown, forced?: readonly unknown[]): DispatchResult {
    this.assertIdle('dispatch');
    if (!isTagged(input)) {
      throw new VeraError('INVALID_COMMAND', `A command is an object with a string "type", not ${formatValue(input)}.`);
    }
    const { dice, pipeline, store } = this;
    // Only a recording keeps the command, and only an object inside it could be told from its copy.
    const command = !pipeline.observer && isFlat(input) ? input : this.data.copyCommand(input);
    const position = dice.position;
    let turn: number | undefined;
    let result: DispatchResult;
    this.busy = true;
    dice.forced = forced && [...forced];
    const log = store.begin();
    const start = log.end;
    const progress = (this.progress = new Progress(command, log));
    try {
      turn = this.turn();
      pipeline.observer?.beginDispatch(command, turn, forced);
      result = pipeline.run(progress);
      if (forced) dice.assertDrawn();
      store.commit(result.rejected === undefined);
    } catch (thrown) {
      if (turn === undefined) pipeline.observer?.beginDispatch(command, this.dispatches, forced);
      dice.position = position;
      throw this.fail(progress.failure(thrown, store.rollback()));
    }
    if (result.rejected === undefined) this.dispatches++;
    if (this.trace.enabled) this.trace.follow(log, start, turn);
    this.finish();
    return result;
  }

  edit(label: string, write: (state: Fields) => unknown): void {
    this.assertIdle('edit');
    const { observer } = this.pipeline;
    observer?.beginEdit(String(label), this.turnIfAny());
    this.busy = true;
    this.store.begin();
    try {
      this.store.edit((state) => refusePromise(write(state), 'The edit'));
      observer?.written();
      this.store.commit(false);
    } catch (thrown) {
      this.store.rollback();
      throw this.fail({ error: within([{ kind: 'edit', name: String(label) }], thrown) });
    }
    this.finish();
  }

  /** Its state is the live one. */
  position(): Position {
    return { state: this.store.raw, seed: this.dice.seed, rng: this.dice.position, dispatches: this.dispatches };
  }

  save(): string {
    this.assertIdle('save');
    return writeSave(this.name, { ...this.position(), state: this.data.copyState(this.store.raw) });
  }

  private turn(): number {
    if (!this.game.turn) return this.dispatches;
    try {
      const turn = this.game.turn(this.store.state);
      if (Number.isFinite(turn)) return turn;
      throw new VeraError('BAD_VALUE', `"turn" must return a number, not ${formatValue(turn)}.`);
    } catch (thrown) {
      throw within([{ kind: 'turn', name: this.name }], thrown);
    }
  }

  /** An edit may be what mends a state that `turn` cannot read. */
  turnIfAny(): number {
    try {
      return this.turn();
    } catch {
      return this.dispatches;
    }
  }

  private fail(failure: Failure): VeraError {
    this.finish(failure);
    return failure.error;
  }

  private finish(failure?: Failure): void {
    this.busy = false;
    this.steps++;
    this.dice.forced = undefined;
    this.pipeline.observer?.end(failure);
  }

  private assertIdle(method: string): void {
    if (!this.busy) return;
    const remedy = method === 'dispatch' ? 'Return follow-ups in the "commands" of a rule.' : 'Call it afterwards.';
    throw new VeraError('IMPURE', `engine.${method} was called from inside a dispatch or an edit. ${remedy}`);
  }
}
