// Steps can come from outside the debugger: posted by a running game (endpoint.ts takes the request, and receiver.ts
// puts its steps in order), or read from a growing file (follow.ts). Either way, each run is a feed: a branch beside
// whatever is open, which no reload recomputes. Nothing is ever sent back to the game.
import type { History } from '../../history/history.ts';
import { dataOf, type Branch } from '../../session/branch.ts';
import { chooseGame } from '../../session/reload.ts';
import type { Session } from '../../session/session.ts';
import type { Header, Step } from '../../trace/step.ts';
import { fail } from '../../values/user-error.ts';
import { folderOf } from '../session-folder.ts';
import type { LiveInfo, Workspace } from '../workspace.ts';

const MOST_RUNS = 500;
const PUBLISH_MS = 30;

export interface Feed {
  /** Counts from 1 through a launch. */
  number: number;
  session: Session;
  branch: Branch;
}

/** Hears of what arrives, for a terminal. */
export interface FeedListener {
  began(feed: Feed): void;
  step(feed: Feed, step: Step): void;
  /** The steps so far are on disk. */
  settled(feed: Feed): void;
  connection(feed: Feed): void;
}

export interface LiveOptions {
  /** For the receiving endpoint. By default, the one that it had last time. */
  port?: number;
  /** The debugger was started to wait for a game. */
  expected?: boolean;
  /** The game to attach to a session that a feed starts. */
  game?: string;
  /** The absolute path of a file to follow, and what hears why it cannot be read. */
  follow?: string;
  onProblem?: (message: string) => void;
  listener?: FeedListener;
}

/** The user has removed the branch, or opened something else. */
export function isClosed({ session, branch }: Feed): boolean {
  return session.closed.aborted || !session.branches.includes(branch);
}

export class Feeds {
  readonly workspace: Workspace;
  readonly options: LiveOptions;
  /** What is true just now of the file that is followed. */
  followed: (() => Pick<LiveInfo, 'following' | 'fileProblem'>) | undefined;
  private open: Feed[] = [];
  private count = 0;
  private publishing: NodeJS.Timeout | undefined;

  constructor(workspace: Workspace, options: LiveOptions) {
    this.workspace = workspace;
    this.options = options;
  }

  /** `start` is a header, or a history that has been read already, which is copied. */
  async begin(start: Header | History, source: 'game' | 'file'): Promise<Feed> {
    const { workspace, options } = this;
    await workspace.opening?.settled;
    const open = workspace.session;
    const session = open ?? workspace.newSession('trace', (source === 'file' && workspace.live?.following) || 'live');
    if (session.branches.length >= MOST_RUNS)
      fail('BAD_INPUT', `The debugger holds ${MOST_RUNS} runs, which is its limit. Close them, or start it again.`);
    const history =
      'header' in start ? await folderOf(session).fork(start, start.stepCount) : session.store.create(start);
    const name = `${source === 'file' ? 'file' : 'live'} ${++this.count}`;
    const branch = session.add(name, history, {
      version: undefined,
      origin: { kind: 'feed' },
      fixed: true,
      feed: { source, connected: true },
    });
    // A window decides for itself, as only it knows whether its user is in the middle of something.
    if (workspace.windows.count === 0 && session.current.feed) session.current = branch;
    // Reloading a page that was never played leaves nothing to keep.
    const empty = session.branches.filter(({ feed, history }) => feed?.connected === false && history.stepCount === 0);
    for (const other of empty) {
      if (other === session.current) continue;
      session.release(other);
      session.store.discard(other.history);
    }
    const feed = { number: this.count, session, branch };
    this.open = [...this.open.filter((other) => !isClosed(other)), feed];
    options.listener?.began(feed);
    if (open) workspace.publish();
    else await workspace.show(session);
    if (!open && options.game) chooseGame(session, workspace.watchGame(options.game)).catch(() => {});
    return feed;
  }

  /** Moves the runs that are still going on to a session that is about to be shown, so that they are not cut in two. */
  moveTo(session: Session): void {
    for (const feed of this.open) {
      const { branch, session: old } = feed;
      if (isClosed(feed) || !branch.feed!.connected) continue;
      folderOf(session).moveIn(branch.history);
      Object.assign(feed, { session, branch: session.add(branch.name, branch.history, dataOf(branch)) });
      old.release(branch);
    }
  }

  append(feed: Feed, given: Step | string): void {
    const step = feed.branch.history.append(given);
    this.options.listener?.step(feed, step);
  }

  /** Puts what was appended on disk, and has it shown. */
  settle(feed: Feed): void {
    this.publishSoon();
    feed.session.store.flush(feed.branch.history);
    feed.session.store.record(feed.session);
    this.options.listener?.settled(feed);
  }

  setConnected(feed: Feed | undefined, connected: boolean): void {
    if (!feed || isClosed(feed) || feed.branch.feed!.connected === connected) return;
    feed.branch.feed!.connected = connected;
    this.options.listener?.connection(feed);
    this.publishSoon();
  }

  publishSoon(): void {
    this.publishing ??= setTimeout(() => {
      this.publishing = undefined;
      this.workspace.publish();
    }, PUBLISH_MS).unref();
  }
}
