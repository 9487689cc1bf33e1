import type { ConsoleLine, LiveInfo, Outcome, Problem, Progress, Recoverable, Status } from '../../src/server/api.ts';
import { Actions } from './actions.svelte.ts';
import { Connection, type Server } from './connection.svelte.ts';
import type { Dialog } from './dialog.ts';
import { problemOf, settle, valueOf } from './outcome.ts';
import { Session } from './session.svelte.ts';
import { serverShelf, type Shelf } from './shelf.ts';

const KEPT_LINES = 1000;

/** What outlives one opened game or trace: the server, the actions, the dialog and the messages. */
export class Workspace {
  readonly connection: Connection;
  readonly server: Server;
  readonly actions = new Actions();
  /** False until the server has said what is open. */
  ready = $state(false);
  session = $state.raw<Session>();
  progress = $state.raw<Progress>();
  live = $state.raw<LiveInfo>();
  /** Why the last thing that the user asked for did not happen. */
  problem = $state.raw<Problem>();
  /** A line about what just happened, such as where a file was written. */
  note = $state('');
  printed = $state.raw<ConsoleLine[]>([]);
  dialog = $state.raw<Dialog>();
  recoverable = $state.raw<Recoverable[]>([]);
  shelf: Shelf = sessionStorage;
  #greeted = false;
  #lastProblem: string | undefined;

  constructor() {
    this.connection = new Connection(
      {
        status: (status) => this.#update(status),
        printed: (lines) => void (this.printed = [...this.printed, ...lines].slice(-KEPT_LINES)),
      },
      () => void this.#greet().catch(() => {}),
    );
    this.server = this.connection.server;
  }

  /** Does something for the user, and shows its problem where it has one. */
  async attempt<T>(work: () => Promise<Outcome<T>>): Promise<T | undefined> {
    this.note = '';
    const outcome = await settle(work);
    const problem = problemOf(outcome);
    this.problem = problem?.code === 'CANCELLED' ? undefined : problem;
    return valueOf(outcome);
  }

  async #greet(): Promise<void> {
    // Answers come in order, so the status is as new as any that was pushed before it.
    const [preferences, status] = await Promise.all([this.server.preferences(), this.server.status()]);
    this.shelf = serverShelf(this.server, preferences);
    this.#greeted = true;
    this.#update(status);
  }

  #update({ session: info, progress, problem, live, recoverable }: Status): void {
    if (!this.#greeted) return;
    this.recoverable = recoverable;
    this.ready = true;
    this.progress = progress;
    this.live = live;
    if (problem?.message !== this.#lastProblem) this.problem = problem;
    this.#lastProblem = problem?.message;
    if (info && info.id === this.session?.info.id) return this.session.update(info);
    this.session?.dispose();
    this.session = info && new Session(this, info);
    if (info) void this.server.printed().then((lines) => (this.printed = lines));
  }
}
