import type { Cursor, Page, ValueRow } from '../history/answers.ts';
import { compareStepsFrom } from '../history/compare.ts';
import type { History } from '../history/history.ts';
import { inputOf } from '../runner/replay.ts';
import { decodeStep } from '../tracefile/read.ts';
import type { Path } from '../values/path.ts';
import type { GameCalls, SeatName } from './child/main.ts';
import { assertPlayable } from './extend.ts';
import type { ReadsPage, Scene } from './game-answers.ts';
import { againIfCrashed, isFatal } from './perform.ts';
import { fail, problemOf, type Problem } from './problem.ts';
import type { Stage } from './stage.ts';
import type { Worker } from './worker.ts';

type Question<T> = (call: Worker<GameCalls>['call'], seat: SeatName) => Promise<T>;

/** Asks a running game what a history cannot say. Its faults are thrown as `ProblemError`s. */
export class GameOracle {
  private readonly stage: Stage;
  /** A `view` or `moves` that hung or crashed is not run again, as every later question would wait behind it. */
  private readonly hung = new Map<string, Problem>();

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
    if (hasView) await part('view', async () => ({ view: await this.view(history, at) }));
    if (hasMoves) await part('moves', () => this.moves(history, at.step));
    return scene;
  }

  view(history: History, at: Cursor): Promise<NonNullable<Scene['view']>> {
    return this.ask(history, at, (call, seat) => call.view(seat));
  }

  moves(history: History, step: number, most = 500): Promise<Pick<Scene, 'moves' | 'moveCount'>> {
    return this.ask(history, { step }, (call, seat) => call.moves(seat, most));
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
    const question: Question<{ bulk: string; pages: ReadsPage[] }> = (call) => call.reads(inputOf(step), start, count);
    const { bulk, pages } = await this.ask(history, { step: number - 1 }, question, 'mirror');
    const divergence = compareStepsFrom(() => history.stateAt({ step: number - 1 }), step, decodeStep(bulk));
    if (divergence)
      fail('BAD_INPUT', `Today's code runs this step differently, so its reads are unknown. ${divergence.summary}`);
    return pages;
  }

  private ask<T>(history: History, at: Cursor, question: Question<T>, only?: SeatName): Promise<T> {
    const { stage } = this;
    assertPlayable(history);
    history.tickOf(at);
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
