import type { Declared } from '../check/declared.ts';
import type { Cursor, Page, ValueRow } from '../queries/answers.ts';
import { compareStepsFrom } from '../history/compare.ts';
import type { History } from '../history/history.ts';
import { inputOf } from '../sandbox/replay.ts';
import { decodeStep } from '../trace/read.ts';
import type { Path } from '../values/path.ts';
import { fail, problemOf, type Problem } from '../values/user-error.ts';
import type { GameClient } from './game-client.ts';
import { assertPlayable } from './input-source.ts';
import { isFatal, type GameCalls, type GameLocations, type ReadsPage, type Scene, type SlotName } from './protocol.ts';

type SlotCall<T> = (call: GameCalls, slot: SlotName) => Promise<T>;

/** Asks a running game what a history cannot say. Its faults are thrown as `UserError`s. */
export class GameQueries {
  private readonly client: GameClient;
  /** A `view`, `moves` or `outcome` that hung or crashed is not run again, as every later question would wait behind it. */
  private readonly hung = new Map<string, Problem>();
  // Both hold for a whole step, so going through its effects need not take an engine to either end of it each time.
  private readonly lastMoves = new LastAnswer<Pick<Scene, 'moves' | 'moveCount'>>();
  private readonly lastReads = new LastAnswer<ReadsPage[]>();

  constructor(client: GameClient) {
    this.client = client;
  }

  locations(): Promise<GameLocations> {
    return this.client.withProcess(({ call }) => call.locations());
  }

  declared(): Promise<Declared> {
    return this.client.withProcess(({ call }) => call.declared());
  }

  async scene(history: History, at: Cursor): Promise<Scene> {
    const { hasView, hasMoves, hasOutcome } = this.client.outline;
    const scene: Scene = { moves: [], moveCount: 0 };
    const part = async (name: 'view' | 'moves' | 'outcome', ask: () => Promise<object>): Promise<void> => {
      const problem =
        this.hung.get(name) ?? (await ask().then((answer) => void Object.assign(scene, answer), problemOf));
      if (problem) scene[`${name}Problem`] = problem;
      if (isFatal(problem)) this.hung.set(name, problem!);
    };
    if (hasMoves) await part('moves', () => this.moves(history, at.step));
    if (hasView) await part('view', async () => ({ view: await this.view(history, at) }));
    if (hasOutcome) await part('outcome', async () => ({ outcome: await this.outcome(history, at) }));
    return scene;
  }

  view(history: History, at: Cursor): Promise<NonNullable<Scene['view']>> {
    return this.ask(history, at, (call, slot) => call.view(slot));
  }

  moves(history: History, step: number, most = 500): Promise<Pick<Scene, 'moves' | 'moveCount'>> {
    return this.lastMoves.of([history, step, most], () =>
      this.ask(history, { step }, (call, slot) => call.moves(slot, most)),
    );
  }

  outcome(history: History, at: Cursor): Promise<unknown> {
    return this.ask(history, at, (call, slot) => call.outcome(slot));
  }

  /** What `engine.save()` gives after a step. */
  save(history: History, step: number): Promise<string> {
    return this.ask(history, { step }, (call, slot) => call.save(slot));
  }

  derivedChildren(history: History, at: Cursor, path: Path, start: number, count: number): Promise<Page<ValueRow>> {
    return this.ask(history, at, (call, slot) => call.derivedChildren(slot, path, start, count));
  }

  derivedValue(history: History, at: Cursor, path: Path): Promise<unknown> {
    return this.ask(history, at, (call, slot) => call.derivedValue(slot, path));
  }

  /** A page of reads for each call of a step, found by running the step again. */
  async reads(history: History, number: number, start: number, count: number): Promise<ReadsPage[]> {
    const step = history.step(number);
    if (!step.command) return [];
    if (isFatal(step.error)) fail('BAD_INPUT', 'This step hung or crashed the game, so it is not run again.');
    const before = { step: number - 1 };
    const runAgain: SlotCall<ReadsPage[]> = async (call) => {
      const { bulk, pages } = await call.reads(inputOf(step), start, count);
      const divergence =
        bulk !== history.store.line(number) && compareStepsFrom(() => history.stateAt(before), step, decodeStep(bulk));
      if (divergence)
        fail('BAD_INPUT', `Today's code runs this step differently, so its reads are unknown. ${divergence.summary}`);
      return pages;
    };
    return this.lastReads.of([history, number, start, count], () => this.client.ask(history, before, runAgain, true));
  }

  private ask<T>(history: History, at: Cursor, question: SlotCall<T>): Promise<T> {
    assertPlayable(history);
    // This refuses a cursor that is outside the history.
    history.positionOf(at);
    // After a step's last effect is after the step, which is where the `play` engine usually stands.
    const isEnd = at.effect === history.firstEffect(at.step + 1) - 1 && !history.failed(at.step);
    return this.client.ask(history, isEnd ? { step: at.step } : at, question);
  }
}

/** Gives the last answer again for as long as the question stays the same. A failure is not kept. */
class LastAnswer<T> {
  private last: { question: unknown[]; answer: T } | undefined;

  async of(question: unknown[], ask: () => Promise<T>): Promise<T> {
    if (!this.last?.question.every((part, index) => part === question[index]))
      this.last = { question, answer: await ask() };
    return this.last.answer;
  }
}
