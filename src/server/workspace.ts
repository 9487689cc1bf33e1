import type { GameOptions } from '../game-host/process.ts';
import type { Limits } from '../game-host/limits.ts';
import { Activity } from '../session/activity.ts';
import { runPlayedBy } from '../session/printing.ts';
import { Session } from '../session/session.ts';
import { fail, type Problem, type SourceLocation } from '../values/user-error.ts';
import { checkProgress } from './checking.ts';
import { ConsoleLog } from './console-log.ts';
import type { Feeds } from './live/feeds.ts';
import { listSaved, type SavedSession } from './saved-sessions.ts';
import { scenarioVersion } from './scenario-watch.ts';
import { rerunScenario } from './scenarios.ts';
import { folderOf, SessionFolder } from './session-folder.ts';
import { writableExample } from './examples.ts';
import { Settings } from './settings.ts';
import { WatchedGame } from './watched-game.ts';
import { Windows } from './windows.ts';

export type Status = ReturnType<Workspace['status']>;

/** How a running game reaches this debugger. */
export interface LiveInfo {
  /** What `attach` is given. It only receives steps. */
  address: string;
  /** Why the address is not the usual one. */
  notice?: string;
  /** The debugger was started to wait for a game. */
  expected?: boolean;
  /** The file that is followed, and why it cannot be read at present. */
  following?: string;
  fileProblem?: string;
}

/** All that one running debugger holds. Every connected page shows the same. */
export class Workspace {
  readonly home: string;
  readonly settings: Settings;
  readonly gameOptions: GameOptions;
  readonly windows = new Windows();
  readonly activity = new Activity();
  readonly log = new ConsoleLog((lines) => this.windows.each((window) => window.printed(lines)));
  session: Session | undefined;
  /** The attempt to open something that is under way. */
  opening: { controller: AbortController; settled: Promise<unknown> } | undefined;
  live: LiveInfo | undefined;
  feeds: Feeds | undefined;
  /** The saved session that the open one took the place of. */
  private replaced: { id: string; name: string } | undefined;
  /** Leads the user's own debugger to the open game. Scenarios and checks run elsewhere. */
  inspector: GameOptions['inspector'];
  /** For a front end that chooses when to reload. A save then only calls this, and waits for `catchUp`. */
  onFileSaved: (() => void) | undefined;
  private crashed: SavedSession[] = [];
  private readonly stopping = new AbortController();
  /** Aborted when the debugger stops. Whatever listens on a port or follows a file ends with it. */
  readonly stopped = this.stopping.signal;

  constructor(home: string, limits?: Limits) {
    this.home = home;
    this.settings = new Settings(home);
    this.activity.onChange = () => this.publish();
    const complain = ({ message, file, line }: Problem): void =>
      this.log.add({ level: 'error', text: file ? `${message} (${file}${line ? `:${line}` : ''})` : message });
    this.gameOptions = {
      limits,
      printed: (line) => this.log.add(line, runPlayedBy(this.session)),
      onOutput: (text, stream) => this.log.add({ level: stream === 'stdout' ? 'log' : 'error', text }),
      onDeath: complain,
      strayError: complain,
    };
    this.listSaved();
  }

  /** All that the window needs outside its panes. Its size does not follow the state or the history. */
  status() {
    const { session, activity, crashed, replaced } = this;
    const live: LiveInfo | undefined = this.live && { ...this.live, ...this.feeds?.followed?.() };
    const { failure, progress } = activity;
    return {
      session: session?.info(),
      problem: failure?.problem,
      progress,
      live,
      recoverable: crashed,
      replaced,
      check: session && checkProgress(session),
      scenarioVersion: session && scenarioVersion(session),
    };
  }

  publish(): void {
    this.session?.store.record(this.session);
    const status = this.status();
    this.windows.each((window) => window.status(status));
  }

  readonly opened = (): Session => this.session ?? fail('BAD_INPUT', 'Nothing is open.');

  /** It is not shown until it is given to `show`. */
  newSession(kind: 'game' | 'trace', path: string): Session {
    const session = new Session({ kind, path }, new SessionFolder(this.home), this.activity);
    session.runScenario = (file, op) => rerunScenario(this, session, file, op);
    return session;
  }

  watchGame(path: string): WatchedGame {
    return new WatchedGame(
      writableExample(this.home, path),
      { ...this.gameOptions, inspector: this.inspector },
      this.onFileSaved,
    );
  }

  /** Resolves once every save made before now has been loaded, or has failed to load. */
  async catchUp(): Promise<void> {
    await this.idle();
    const { session, activity } = this;
    const host = session ? (session.game ?? session.awaited)?.host : activity.failure?.game;
    (host as WatchedGame | undefined)?.catchUp();
    await this.idle();
  }

  private async idle(): Promise<void> {
    await this.opening?.settled;
    await this.session?.idle();
  }

  /** The game whose code a place is in: one that did not load, if that is where its problem is, or else the open one. */
  gameAt({ file }: SourceLocation): WatchedGame {
    const { failure } = this.activity;
    const broken = failure?.problem.file === file ? (failure.game ?? this.session?.awaited?.host) : undefined;
    const game = broken ?? this.session?.game?.host;
    return (game as WatchedGame) ?? fail('BAD_INPUT', 'Source is shown only once the game is attached.');
  }

  /** Reads the list afresh. Those that a crash left are offered in every status. */
  listSaved(): SavedSession[] {
    const saved = listSaved(this.home);
    this.crashed = saved.filter(({ crashed }) => crashed);
    return saved;
  }

  /** Puts another session, or none, in place of the open one. */
  async show(session: Session | undefined): Promise<void> {
    const old = this.session;
    [this.session, this.replaced] = [session, undefined];
    this.activity.setFailure(undefined);
    this.publish();
    await old?.close();
    if (!old || !folderOf(old).kept || this.session !== session) return;
    this.replaced = { id: folderOf(old).id, name: old.current.history.header.game };
    this.publish();
  }

  async closeSession(): Promise<void> {
    this.activity.cancel();
    await this.opening?.settled;
    await this.show(undefined);
  }

  /** Resolves once every game's process has ended. */
  stop(): Promise<void> {
    this.stopping.abort();
    return this.closeSession();
  }
}
