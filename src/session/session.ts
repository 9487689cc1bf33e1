// A session is one opened game or trace. It holds branches, each a whole history from the start, and the version of
// the game that runs. Steps are only ever added to a history. To play in the past (play.ts) or to change it (revise.ts)
// forks a new branch; to reload (reload.ts) replays a branch's inputs into a new history, which then takes the place of
// the old. Every such action waits its turn in `act`, so a command sent during a reload lands on the new history.
// Each branch knows the code that made it (fork.ts), and one that is removed can be brought back (removal.ts).
// Nothing here touches a file or a process: see hosts.ts.
import { assertPlayable } from '../game-client/input-source.ts';
import { Queue } from '../game-client/queue.ts';
import type { GameClient } from '../game-client/game-client.ts';
import type { History } from '../history/history.ts';
import type { Header, StepError } from '../trace/step.ts';
import type { Tagged } from '../values/tagged.ts';
import { fail, type Problem } from '../values/user-error.ts';
import type { Activity, Operation } from './activity.ts';
import {
  branchInfo,
  dataOf,
  type Branch,
  type BranchData,
  type BranchId,
  type CodeVersion,
  type RemovedBranch,
} from './branch.ts';
import type { GameHost, TraceStore } from './hosts.ts';
import { newOrigins } from './origins.ts';
import { takeOverRuns } from './printing.ts';
import { scriptPosition } from './script.ts';
import { noticesOf } from './notices.ts';

/** The last version of a game that was good. */
export interface RunningGame {
  host: GameHost;
  client: GameClient;
  version: CodeVersion;
  /** It took the place of an earlier version. Until then, branches of other code stay as they were recorded. */
  isReload: boolean;
  /** Why a newer save is not what runs: it does not load, or hangs or crashes in the replay. */
  problem?: Problem;
}

export type SessionInfo = ReturnType<Session['info']>;

let lastId = 0;

export class Session {
  readonly id = ++lastId;
  readonly store: TraceStore;
  readonly activity: Activity;
  /** The first is `main`. Once a session is shown, there is always one. */
  readonly branches: Branch[] = [];
  /** In the order of their removal. */
  readonly removed: RemovedBranch[] = [];
  /**
   * By step, the error of a hang with the line at which the game was stopped. That line differs from run to run, so
   * the trace itself has only the first line of the function that hung.
   */
  readonly hangs = new WeakMap<History, Map<number, StepError>>();
  /** The text of the save that a history began at. Its header has the state after `migrate`, which a reload may change. */
  readonly saves = new WeakMap<Header, string | undefined>();
  /** The views that came with a history, in an exported page: see views.ts. */
  readonly views = new WeakMap<History, () => Promise<History>>();
  /** What was opened, with the file as the user would write it. */
  opened: { kind: 'game' | 'trace'; path: string };
  /** The branch that is shown and played. */
  current!: Branch;
  game: RunningGame | undefined;
  /** A game that would not attach. If a save can mend it, it is tried again then. */
  awaited: { host: GameHost; problem: Problem } | undefined;
  /** Runs a scenario on the game's files as they are now, and gives its trace. */
  runScenario: ((path: string, op: Operation) => Promise<History>) | undefined;
  /** Cancels the newest reload. */
  reloading: AbortController | undefined;
  /** Each branch knows how far it has got in it: see script.ts. */
  script: { commands: Tagged[] } | undefined;
  private readonly queue = new Queue();
  private readonly closing = new AbortController();
  /** Aborted when the session closes. */
  readonly closed = this.closing.signal;
  private lastBranch = -1;

  constructor(opened: Session['opened'], store: TraceStore, activity: Activity) {
    this.opened = opened;
    this.store = store;
    this.activity = activity;
  }

  /** Runs a change to the branches after those before it, with progress. */
  act<T>(label: string, work: (op: Operation) => Promise<T>, controller?: AbortController): Promise<T> {
    return this.queue.run(() => {
      if (this.closed.aborted) fail('CANCELLED', 'Something else has been opened.');
      this.activity.setFailure(undefined);
      return this.activity.run(label, work, this.closed, controller);
    });
  }

  /** Resolves when the actions that were asked for so far have ended. */
  idle(): Promise<void> {
    return this.queue.run(async () => {});
  }

  branch(id: BranchId): Branch {
    return this.branches.find((branch) => branch.id === id) ?? fail('BAD_INPUT', 'That branch is no longer open.');
  }

  /** The error of a step that hung or crashed in this session, with the line at which the game was stopped. */
  hangAt(history: History, step: number): StepError | undefined {
    return this.hangs.get(history)?.get(step);
  }

  /** The game, if it can play the current branch. */
  playing(): RunningGame {
    assertPlayable(this.current.history);
    if (this.showsOtherGame()) fail('BAD_INPUT', 'This run is of another game than the one that is open.');
    return this.game ?? fail('BAD_INPUT', 'This needs the game. Attach it to the trace first.');
  }

  /** Makes a branch, by default of the running code. */
  add(name: string, history: History, more?: Partial<BranchData>): Branch {
    this.lastBranch = Math.max(this.lastBranch, ...[...this.branches, ...this.removed].map(({ id }) => id)) + 1;
    return this.insert({
      origins: newOrigins(),
      ...{ revision: 0, version: this.game?.version, origin: { kind: 'start' }, fixed: false, notes: [], ...more },
      ...{ id: this.lastBranch, name, history },
    });
  }

  /** Puts a branch on show, in order of id. The first becomes the current one. A name that is taken gets a number. */
  insert(branch: Branch): Branch {
    const taken = new Set([...this.branches, ...this.removed].map(({ name }) => name));
    for (let n = 2, wanted = branch.name; taken.has(branch.name); n++) branch.name = `${wanted} (${n})`;
    this.branches.splice(this.branches.findLastIndex(({ id }) => id < branch.id) + 1, 0, branch);
    this.current ??= branch;
    return branch;
  }

  /** Takes a branch off show, and keeps it among the removed ones. */
  remove(branch: Branch, by: RemovedBranch['by']): void {
    const { history, feed } = branch;
    const file = this.store.setAside(history);
    if (feed) feed.connected = false;
    this.removed.push({ ...dataOf(branch), file, by, steps: history.stepCount, save: this.saves.get(history.header) });
    this.release(branch);
  }

  /** Lets go of a branch, whose history is then the caller's to look after. */
  release(branch: Branch): void {
    this.branches.splice(this.branches.indexOf(branch), 1);
    const parent = this.branches.find(({ id }) => id === branch.forkedFrom?.branch);
    if (this.current === branch) this.current = parent ?? this.branches[0] ?? branch;
    this.store.record(this);
  }

  /** Gives a branch another history, and discards the one that it had. */
  replaceHistory(branch: Branch, history: History): void {
    const old = branch.history;
    branch.history = history;
    // The record is written first, so that a crash never leaves it pointing to a history that is gone.
    this.store.record(this);
    this.store.discard(old);
    takeOverRuns(history, old);
  }

  /** What a window is told of the session. */
  info() {
    const { id, opened, current, game, script } = this;
    return {
      ...{ ...opened, id, notices: noticesOf(this), name: current.history.header.game, branch: current.id },
      branches: this.branches.map((branch) => ({
        ...branchInfo(branch, game?.version),
        reloaded: this.branches.some(({ id }) => id === branch.reloaded?.old) ? branch.reloaded : undefined,
      })),
      removed: this.removed.map(({ id, name, steps, by }) => ({ id, name, steps, by })),
      // Without its game, a recovered game is a trace, for which one can be chosen.
      kind: game ? opened.kind : 'trace',
      game:
        game && !this.showsOtherGame()
          ? { ...game.client.outline, path: game.host.path, version: game.version, problem: game.problem }
          : undefined,
      /** With no game, `scene` gives the view after each step from a page that held them. */
      storedViews: !game && this.views.has(current.history),
      script: script && scriptPosition(script.commands, current),
    };
  }

  /** Without `keep`, it cannot be recovered: that is for a session that was never shown. */
  async close(keep = true): Promise<void> {
    this.closing.abort();
    this.awaited?.host.close();
    this.game?.host.close();
    const stopped = this.game?.client.close();
    await this.queue.run(() => Promise.all(this.branches.map((branch) => branch.loading)));
    this.store.close(this, keep);
    await stopped;
  }

  /** Any running game may send its steps to a window, whichever game is open there. */
  showsOtherGame(): boolean {
    const { feed, history } = this.current;
    return feed !== undefined && this.opened.kind === 'game' && this.game?.client.outline.name !== history.header.game;
  }
}
