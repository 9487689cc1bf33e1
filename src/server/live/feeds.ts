import { fail } from '../../values/user-error.ts';
import type { Header, Step } from '../../trace/step.ts';
import type { FeedInfo } from '../api.ts';
import { attachOrComplain } from '../attaching.ts';
import type { Branch, Run } from '../branch.ts';
import { Session } from '../session.ts';
import type { Workspace } from '../workspace.ts';

const MOST_RUNS = 500;
const PUBLISH_MS = 30;

/** Hears of what arrives, for a terminal. */
export interface FeedListener {
  began(feed: Feed): void;
  step(feed: Feed, step: Step): void;
  /** The steps so far are on disk. */
  settled(feed: Feed): void;
  connection(feed: Feed): void;
}

export interface FeedOptions {
  /** The game to attach to a session that a feed starts. */
  game?: string | undefined;
  listener?: FeedListener | undefined;
}

/** A branch that something outside the debugger adds steps to. */
export class Feed {
  readonly number: number;
  readonly session: Session;
  readonly branch: Branch;
  private readonly feeds: Feeds;

  constructor(feeds: Feeds, number: number, session: Session, branch: Branch) {
    this.feeds = feeds;
    this.number = number;
    this.session = session;
    this.branch = branch;
  }

  /** The user has removed the branch, or opened something else. */
  get closed(): boolean {
    return this.session.ended.signal.aborted || !this.session.branches.includes(this.branch);
  }

  append(given: Step | string): void {
    const step = this.branch.history.append(given);
    this.feeds.listener?.step(this, step);
  }

  /** Puts what was appended on disk, and has it shown. */
  settle(): void {
    this.feeds.publishSoon();
    this.branch.run.lines.flush();
    this.session.describe();
    this.feeds.listener?.settled(this);
  }

  setConnected(connected: boolean): void {
    if (this.closed || this.branch.feed!.connected === connected) return;
    this.branch.feed = { ...this.branch.feed!, connected };
    this.feeds.listener?.connection(this);
    this.feeds.publishSoon();
  }
}

/** Gives each run that arrives a branch beside whatever is open, so that nothing is replaced. */
export class Feeds {
  readonly workspace: Workspace;
  readonly listener: FeedListener | undefined;
  private readonly game: string | undefined;
  private count = 0;
  private publishing: NodeJS.Timeout | undefined;

  constructor(workspace: Workspace, { game, listener }: FeedOptions) {
    this.workspace = workspace;
    this.game = game;
    this.listener = listener;
  }

  /** `start` is a header, or a run that has been read already. */
  async begin(start: Header | Run, source: FeedInfo['source']): Promise<Feed> {
    const { workspace } = this;
    await workspace.opening?.settled;
    const open = workspace.session;
    const session =
      open ?? new Session(workspace.home, 'trace', (source === 'file' && workspace.live?.following) || 'live');
    if (session.branches.length >= MOST_RUNS)
      fail('BAD_INPUT', `The debugger holds ${MOST_RUNS} runs, which is its limit. Close them, or start it again.`);
    const run = 'history' in start ? start : session.newRun(start);
    const feed = new Feed(
      this,
      ++this.count,
      session,
      session.add(`${source === 'file' ? 'file' : 'live'} ${this.count}`, run),
    );
    // It is a record of what happened elsewhere, which a reload must not recompute.
    feed.branch.version = undefined;
    feed.branch.feed = { source, connected: true };
    // A window decides for itself, as only it knows whether its user is in the middle of something.
    if (workspace.windows.count === 0 && session.current.feed) session.current = feed.branch;
    // Reloading a page that was never played leaves nothing to keep.
    const spent = session.branches.filter(({ feed, history }) => feed?.connected === false && history.stepCount === 0);
    for (const branch of spent) if (branch !== session.current) session.remove(branch);
    this.listener?.began(feed);
    if (!open) await workspace.replace(session);
    workspace.publish();
    if (!open && this.game) void attachOrComplain(workspace, this.game);
    return feed;
  }

  publishSoon(): void {
    this.publishing ??= setTimeout(() => {
      this.publishing = undefined;
      this.workspace.publish();
    }, PUBLISH_MS).unref();
  }
}
