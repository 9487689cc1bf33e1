import type { Cursor, Page, ValueRow } from '../queries/answers.ts';
import { compareStepsFrom } from '../history/compare.ts';
import type { History } from '../history/history.ts';
import { inputOf } from '../sandbox/replay.ts';
import { decodeStep } from '../trace/read.ts';
import type { Path } from '../values/path.ts';
import type { GameCalls, SeatName } from './child/main.ts';
import { assertPlayable } from './extend.ts';
import type { ReadsPage, Scene } from './game-answers.ts';
import { againIfCrashed, isFatal } from './perform.ts';
import { fail, problemOf, type Problem } from '../values/user-error.ts';
import type { Stage } from './stage.ts';
import type { Worker } from './worker.ts';

type Question<T> = (call: Worker<GameCalls>['call'], seat: SeatName) => Promise<T>;

/** Asks a running game what a history cannot say. Its faults are thrown as `UserError`s. */
export class GameOracle {
  private readonly stage: Stage;
  /** A `view` or `moves` that hung or crashed is not run again, as every later question would wait behind it. */
  private readonly hung = new Map<string, Problem>();
  // Both hold for a whole step, so going through its effects need not take an engine to either end of it each time.
  private readonly lastMoves = new LastAnswer<Pick<Scene, 'moves' | 'moveCount'>>();
  private readonly lastReads = new LastAnswer<ReadsPage[]>();

  constructor(stage: Stage) {
    this.stage = stage;
  }

  async scene(history: History, at: Cursor): Promise<Scene> {
    const { hasView, hasMoves } = this.stage.game.outline;
    const scene: Scene = { moves: [], moveCount: 0 };
    const part = async (name: 'view' | 'moves', ask: () => Promise<object>): Promise<void> => {
      const problem =
        this.hung.get(name) ?? (await ask().then((answer) => void Object.assign(scene, answer), problemOf));
      if (problem) scene[`${name}Problem`] = problem;
      if (isFatal(problem)) this.hung.set(name, problem!);
    };
    if (hasMoves) await part('moves', () => this.moves(history, at.step));
    if (hasView) await part('view', async () => ({ view: await this.view(history, at) }));
    return scene;
  }

  view(history: History, at: Cursor): Promise<NonNullable<Scene['view']>> {
    return this.ask(history, at, (call, seat) => call.view(seat));
  }

  moves(history: History, step: number, most = 500): Promise<Pick<Scene, 'moves' | 'moveCount'>> {
    return this.lastMoves.of([history, step, most], () =>
      this.ask(history, { step }, (call, seat) => call.moves(seat, most)),
    );
  }

  derivedChildren(history: History, at: Cursor, path: Path, start: number, count: number): Promise<Page<ValueRow>> {
    return this.ask(history, at, (call, seat) => call.derivedChildren(seat, path, start, count));
  }

  derivedValue(history: History, at: Cursor, path: Path): Promise<unknown> {
    return this.ask(history, at, (call, seat) => call.derivedValue(seat, path));
  }

  /** A page of reads for each call of a step, found by running the step again. */
  async reads(history: History, number: number, start: number, count: number): Promise<ReadsPage[]> {
    const step = history.step(number);
    if (!step.command) return [];
    if (isFatal(step.error)) fail('BAD_INPUT', 'This step hung or crashed the game, so it is not run again.');
    const { stage } = this;
    const before = { step: number - 1 };
    const runAgain: Question<ReadsPage[]> = async (call, seat) => {
      try {
        const { bulk, pages } = await call.reads(inputOf(step), start, count);
        const divergence =
          bulk !== history.store.line(number) &&
          compareStepsFrom(() => history.stateAt(before), step, decodeStep(bulk));
        if (divergence)
          fail('BAD_INPUT', `Today's code runs this step differently, so its reads are unknown. ${divergence.summary}`);
        stage.reached(history, seat, number);
        return pages;
      } catch (error) {
        stage.forget(seat);
        throw error;
      }
    };
    return this.lastReads.of([history, number, start, count], () => this.ask(history, before, runAgain, 'mirror'));
  }

  private ask<T>(history: History, at: Cursor, question: Question<T>, only?: SeatName): Promise<T> {
    const { stage } = this;
    assertPlayable(history);
    history.positionOf(at);
    // After a step's last effect is after the step, which is where the `play` engine usually stands.
    const isEnd = at.effect === history.firstEffect(at.step + 1) - 1 && !history.failed(at.step);
    const cursor = isEnd ? { step: at.step } : at;
    const answer = async (): Promise<T> => {
      const seat = only ?? (stage.isAt('play', history, cursor) ? 'play' : 'mirror');
      try {
        return await question((await stage.seat(seat, history, cursor)).call, seat);
      } catch (error) {
        if (isFatal(problemOf(error))) stage.forget(seat);
        throw error;
      }
    };
    return stage.queue.run(() => againIfCrashed(answer));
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
