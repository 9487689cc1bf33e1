import type { Cursor } from '../queries/answers.ts';
import { divergenceOfLine } from '../history/compare.ts';
import type { History } from '../history/history.ts';
import { inputOf } from '../sandbox/replay.ts';
import type { Tagged } from '../values/tagged.ts';
import { fail, problemOf, type Problem } from '../values/user-error.ts';
import type { GameClient } from './game-client.ts';
import { assertPlayable } from './input-source.ts';
import { isFatal, type EngineQuestions, type GameCalls, type Move, type ReadsPage, type Scene } from './protocol.ts';
import { RUNS } from './rerun-check.ts';

const MOST_MOVES = 500;

/** Asks a running game what a history cannot say. Its faults are thrown as `UserError`s. */
export class GameQueries {
  private readonly client: GameClient;
  /** A function of the game's that hung or crashed is not run again, as every later question would wait behind it. */
  private readonly hung = new Map<string, Problem>();
  // Both hold for a whole step, so going through its effects need not take an engine to either end of it each time.
  private readonly lastMoves = new LastAnswer<Pick<Scene, 'moves' | 'moveCount'>>();
  private readonly lastReads = new LastAnswer<ReadsPage[]>();
  private prepared: { history: History; step: number; scene: Promise<Scene> } | undefined;

  constructor(client: GameClient) {
    this.client = client;
  }

  ask<Name extends keyof EngineQuestions>(
    history: History,
    at: Cursor,
    name: Name,
    ...args: Parameters<EngineQuestions[Name]>
  ): Promise<ReturnType<EngineQuestions[Name]>> {
    assertPlayable(history);
    // This refuses a cursor that is outside the history.
    history.positionOf(at);
    // After a step's last effect is after the step, which is where the `play` engine usually stands.
    const isEnd = at.effect === history.firstEffect(at.step + 1) - 1 && !history.failed(at.step);
    const answer = this.client.atCursor(history, isEnd ? { step: at.step } : at, (call, slot) =>
      call.ask(slot, name, args),
    );
    return answer as Promise<ReturnType<EngineQuestions[Name]>>;
  }

  /** The first `most` moves after a step, with their labels. A `label` that fails hides no move. */
  async moves(history: History, step: number, most = Infinity): Promise<Pick<Scene, 'moves' | 'moveCount'>> {
    const { moves, moveCount } = await this.ask(history, { step }, 'moves', most);
    const labels = this.client.outline.hasLabel && moves.length > 0 ? await this.labels(history, step, moves) : [];
    return { moves: moves.map((command, index) => ({ command, ...labels[index] })), moveCount };
  }

  private async labels(history: History, step: number, commands: Tagged[]): Promise<Omit<Move, 'command'>[]> {
    try {
      if (!this.hung.has('label')) return await this.ask(history, { step }, 'label', commands);
    } catch (error) {
      if (!isFatal(problemOf(error))) throw error;
      this.hung.set('label', problemOf(error));
    }
    return commands.map(() => ({ labelProblem: this.hung.get('label')! }));
  }

  /** Starts on the scene after a step, for a window that will ask for it once it has heard of the step. */
  prepareScene(history: History, step: number): void {
    this.prepared = { history, step, scene: this.scene(history, { step }) };
  }

  async scene(history: History, at: Cursor, withView = true, withMoves = true): Promise<Scene> {
    const { prepared } = this;
    this.prepared = undefined;
    if (prepared?.history === history && prepared.step === at.step && at.effect === undefined && withView && withMoves)
      return prepared.scene;
    const { hasView, hasMoves, hasOutcome } = this.client.outline;
    const scene: Scene = { moves: [], moveCount: 0 };
    const part = async (name: 'view' | 'moves' | 'outcome', ask: () => Promise<object>): Promise<void> => {
      const problem =
        this.hung.get(name) ?? (await ask().then((answer) => void Object.assign(scene, answer), problemOf));
      if (problem) scene[`${name}Problem`] = problem;
      if (isFatal(problem)) this.hung.set(name, problem!);
    };
    const moves = () => this.moves(history, at.step, MOST_MOVES);
    if (hasMoves && withMoves) await part('moves', () => this.lastMoves.of([history, at.step], moves));
    if (hasView && withView) await part('view', async () => ({ view: await this.ask(history, at, 'view') }));
    if (hasOutcome) await part('outcome', async () => ({ outcome: await this.ask(history, at, 'outcome') }));
    return scene;
  }

  /** A page of reads for each call of a step, found by running the step again. */
  async reads(history: History, number: number, start: number, count: number): Promise<ReadsPage[]> {
    const step = history.step(number);
    if (!step.command) return [];
    if (isFatal(step.error)) fail('BAD_INPUT', 'This step hung or crashed the game, so it is not run again.');
    const before = { step: number - 1 };
    const runAgain = async (call: GameCalls): Promise<ReadsPage[]> => {
      const { bulk, pages } = await call.reads(inputOf(step), start, count);
      const divergence = divergenceOfLine(history, number, bulk, RUNS);
      if (divergence)
        fail('BAD_INPUT', `Today's code runs this step differently, so its reads are unknown. ${divergence.summary}`);
      return pages;
    };
    return this.lastReads.of([history, number, start, count], () =>
      this.client.atCursor(history, before, runAgain, true),
    );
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
