import type { GameOptions } from '../game-host/game-process.ts';
import type { Limits } from '../game-host/limits.ts';
import { fail, type Problem } from '../values/user-error.ts';
import type { LiveInfo, Outcome, Recoverable, Status } from './api.ts';
import { ConsoleLog } from './console-log.ts';
import { GameLink } from './game-link.ts';
import { listKept } from './kept.ts';
import { attemptAsync } from './outcome.ts';
import type { Session } from './session.ts';
import { Settings } from './settings.ts';
import { Tasks, type Task } from './tasks.ts';
import { Windows } from './windows.ts';

/** All that one running debugger holds. Every connected page shows the same. */
export class Workspace {
  readonly home: string;
  readonly limits: Limits | undefined;
  readonly settings: Settings;
  readonly windows = new Windows();
  readonly tasks = new Tasks(() => this.publish());
  readonly log = new ConsoleLog((lines) => this.windows.each((window) => window.printed(lines)));
  session: Session | undefined;
  /** The last attempt to open something, if it failed. A game is kept for its source, and to hear when it is saved. */
  failure: { problem: Problem; game?: GameLink | undefined } | undefined;
  /** The attempt to open something that is under way. */
  opening: { controller: AbortController; settled: Promise<unknown> } | undefined;
  live: LiveInfo | undefined;
  private crashed: Recoverable[] = [];
  readonly gameOptions: GameOptions;

  constructor(home: string, limits: Limits | undefined) {
    this.home = home;
    this.limits = limits;
    this.settings = new Settings(home);
    const complain = ({ message, file, line }: Problem): void =>
      this.log.add('error', file ? `${message} (${file}${line ? `:${line}` : ''})` : message);
    this.gameOptions = {
      limits,
      printed: ({ level, text, step }) => this.log.add(level, text, step),
      onOutput: (text, stream) => this.log.add(stream === 'stdout' ? 'log' : 'error', text),
      onDeath: complain,
      strayError: complain,
    };
    this.kept();
  }

  status(): Status {
    const { progress } = this.tasks;
    return {
      ...(this.session && { session: this.session.info() }),
      ...(this.failure && { problem: this.failure.problem }),
      ...(progress && { progress }),
      ...(this.live && { live: this.live }),
      recoverable: this.crashed,
    };
  }

  publish(): void {
    this.session?.describe();
    const status = this.status();
    this.windows.each((window) => window.status(status));
  }

  opened(): Session {
    return this.session ?? fail('BAD_INPUT', 'Nothing is open.');
  }

  /** Runs a change to the open session after those before it, with progress, and then tells the pages. */
  act<T>(
    label: string,
    work: (session: Session, task: Task) => Promise<T>,
    controller?: AbortController,
  ): Promise<Outcome<T>> {
    return attemptAsync(async () => {
      const session = this.opened();
      return session.queue.run(() => {
        if (session.ended.signal.aborted) fail('CANCELLED', 'Something else has been opened.');
        this.setFailure(undefined);
        return this.tasks.run(label, (task) => work(session, task), session.ended.signal, controller);
      });
    });
  }

  link(path: string): GameLink {
    return new GameLink(path, this.gameOptions);
  }

  /** Reads the list of kept histories afresh. */
  kept(): Recoverable[] {
    const kept = listKept(this.home);
    this.crashed = kept.filter(({ crashed }) => crashed);
    return kept;
  }

  setFailure(failure: Workspace['failure']): void {
    if (this.failure?.game !== failure?.game) void this.failure?.game?.close();
    this.failure = failure;
  }

  /** Puts another session, or none, in place of the open one. */
  async replace(session: Session | undefined): Promise<void> {
    const old = this.session;
    this.session = session;
    this.setFailure(undefined);
    await old?.close();
  }

  async close(): Promise<void> {
    this.tasks.cancel();
    await this.opening?.settled;
    await this.replace(undefined);
    this.publish();
  }
}
