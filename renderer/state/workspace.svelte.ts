// The window's state. A `WorkspaceState` lasts as long as the page, and holds a `SessionState` for what is open. Neither holds a
// history: the backend pushes a small `Status` after every change, and each pane asks for just the rows that it shows
// (`SessionState.ask`). What the user does goes through `attempt`, which shows a failure above the panes.
import type { ConsoleLine, LiveInfo, Progress, SavedSession, Status } from '../../src/server/api.ts';
import { equal } from '../../src/values/equal.ts';
import { problemOf, type Problem } from '../../src/values/user-error.ts';
import { ACTIONS, PAGE_ACTIONS } from './action-table.ts';
import { Actions } from './actions.svelte.ts';
import type { Api, Backend, BackendListener } from './backend.ts';
import type { Dialog } from './dialog.ts';
import { PreferenceStore } from './preferences.ts';
import { SessionState } from './session.svelte.ts';

const MOST_LINES = 1000;

/** What outlives one opened game or trace: the backend, the actions, the dialog and the messages. */
export class WorkspaceState {
  readonly backend: Backend;
  readonly api: Api;
  readonly actions: Actions;
  /** This is an exported page, which can have no game. */
  readonly standalone: boolean;
  /** False until the backend has said what is open. */
  ready = $state(false);
  /** The backend cannot be reached. What is on screen stays meanwhile. */
  disconnected = $state(false);
  /** Counts the times that the backend has connected. */
  connections = $state(0);
  session = $state.raw<SessionState>();
  progress = $state.raw<Progress>();
  live = $state.raw<LiveInfo>();
  /** Why the last thing that the user asked for did not happen. */
  problem = $state.raw<Problem>();
  /** A line about what just happened, such as where a file was written. */
  note = $state('');
  printed = $state.raw<ConsoleLine[]>([]);
  dialog = $state.raw<Dialog>();
  recoverable = $state.raw<SavedSession[]>([]);
  replaced = $state.raw<Status['replaced']>();
  check = $state.raw<Status['check']>();
  scenarioVersion = $state<string>();
  readonly preferences: PreferenceStore;
  /** The problem in the last status, which stays dismissed until another comes. */
  #pushedProblem: Problem | undefined;
  #sessionsShown = 0;

  constructor(connect: (listener: BackendListener) => Backend) {
    this.backend = connect({
      status: (status) => void (this.ready && this.#update(status)),
      printed: (lines) => void (this.printed = [...this.printed, ...lines].slice(-MOST_LINES)),
      preferences: (stored) => this.preferences.update(stored),
      connected: () => void this.#greet().catch(this.report),
      disconnected: () => void (this.disconnected = true),
    });
    this.api = this.backend.api;
    this.standalone = this.backend.standalone ?? false;
    this.actions = new Actions(this.standalone ? PAGE_ACTIONS : ACTIONS);
    this.preferences = new PreferenceStore(this.api);
  }

  /** Does something for the user, and shows its problem where it has one. */
  async attempt<T>(work: () => Promise<T> | T): Promise<T | undefined> {
    this.note = '';
    try {
      const value = await work();
      this.problem = undefined;
      return value;
    } catch (error) {
      this.problem = undefined;
      this.report(error);
    }
  }

  /** Shows a failure above the panes. The user knows of a cancellation, and a lost connection has its own notice. */
  readonly report = (error: unknown): void => {
    const problem = problemOf(error);
    if (problem.code !== 'CANCELLED' && problem.code !== 'DISCONNECTED') this.problem = problem;
  };

  async #greet(): Promise<void> {
    this.disconnected = false;
    this.connections++;
    // Answers come in order, so the status is as new as any that was pushed before it.
    const [preferences, status] = await Promise.all([this.api.preferences(), this.api.status()]);
    this.preferences.update(preferences);
    this.preferences.resend();
    this.ready = true;
    this.#update(status);
  }

  #update({ session: info, progress, problem, live, recoverable, replaced, check, scenarioVersion }: Status): void {
    this.recoverable = recoverable;
    this.replaced = replaced;
    this.check = check;
    this.scenarioVersion = scenarioVersion;
    this.progress = progress;
    this.live = live;
    // What went wrong with the game's code is no longer so once another save has been tried.
    const [before, now] = [this.session?.info.game, info?.game];
    if (before && (before.version !== now?.version || !equal(before.problem, now.problem))) this.problem = problem;
    if (!equal(problem, this.#pushedProblem)) this.problem = problem;
    this.#pushedProblem = problem;
    if (info && info.id === this.session?.info.id) return this.session.update(info);
    this.session?.dispose();
    this.session = info && new SessionState(this, info, this.#sessionsShown++ === 0);
    if (info) this.api.printed().then((lines) => (this.printed = lines), this.report);
  }
}
