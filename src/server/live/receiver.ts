import { sharedPaths } from '../../core/store/sharing.ts';
import type { Socket } from 'node:net';
import { HEARTBEAT_MS, OUT_OF_STEP, UNUSABLE } from '../../live/protocol.ts';
import { Queue } from '../../game-client/queue.ts';
import { decodeHeader, NewerVersionError } from '../../trace/read.ts';
import type { Step } from '../../trace/step.ts';
import { diff } from '../../values/diff.ts';
import { ValueError } from '../../values/kind.ts';
import { isClosed, type Feed, type Feeds } from './feeds.ts';

const SILENCE_MS = 5 * HEARTBEAT_MS;
const HEADER = /^\{\s*"format"/;

/** An answer other than "taken", with its HTTP status. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** One request. `live/protocol.ts` says what its parts mean. */
interface Delivery {
  run: string;
  from: number;
  lines: string[];
  last: boolean;
  socket: Socket;
}

interface LiveRun {
  feed: Feed;
  /** How many of the game's steps are accounted for, by a step or by a gap. */
  next: number;
  /** Stops waiting for signs that the game has gone. */
  release?: () => void;
}

/** Puts what games send in order: each step once, and a gap wherever some are missing. */
export class Receiver {
  private readonly feeds: Feeds;
  private readonly runs = new Map<string, LiveRun>();
  private readonly queue = new Queue();

  constructor(feeds: Feeds) {
    this.feeds = feeds;
  }

  take(delivery: Delivery): Promise<void> {
    return this.queue.run(() =>
      this.append(delivery).catch((error: unknown) => {
        if (!(error instanceof ValueError)) throw error;
        const lead = error instanceof NewerVersionError ? 'The run' : 'A line cannot be used:';
        throw new Refusal(UNUSABLE, `${lead} ${error.message}`);
      }),
    );
  }

  private async append({ run: id, from, lines, last, socket }: Delivery): Promise<void> {
    let run = this.runs.get(id);
    if (run && isClosed(run.feed)) {
      // A run that the user has closed comes back only when it has something new.
      if (lines.length === 0) return;
      this.runs.delete(id);
      run = undefined;
    }
    if (!run) {
      if (lines.length === 0 && last) return;
      if (!HEADER.test(lines[0] ?? '') || from > 0) throw new Refusal(OUT_OF_STEP, 'Start the run with its header.');
      const header = decodeHeader(lines.shift()!);
      for (const [other, { feed }] of this.runs) if (isClosed(feed)) this.runs.delete(other);
      this.runs.set(id, (run = { feed: await this.feeds.begin(header, 'game'), next: 0 }));
    }
    this.heardFrom(run, socket);
    try {
      let at = from;
      for (const line of lines) {
        if (HEADER.test(line)) {
          if (at >= run.next) this.advance(run, catchUp(run, line, at), at);
        } else if (at > run.next) throw new Refusal(OUT_OF_STEP, 'Steps are missing. Send the state.');
        else if (at++ === run.next) this.advance(run, line, at);
      }
    } finally {
      if (lines.length > 0) this.feeds.settle(run.feed);
      if (last) this.feeds.setConnected(run.feed, false);
    }
  }

  /** A process that ends closes its socket. A page's socket is the browser's, so only silence tells. */
  private heardFrom(run: LiveRun, socket: Socket): void {
    run.release?.();
    const gone = (): void => this.feeds.setConnected(run.feed, false);
    const timer = setTimeout(gone, SILENCE_MS).unref();
    socket.setMaxListeners(0).once('close', gone);
    run.release = () => (clearTimeout(timer), void socket.off('close', gone));
    this.feeds.setConnected(run.feed, true);
  }

  /** On a full disk `append` throws and yet keeps the step, which must not be added again when it is sent again. */
  private advance(run: LiveRun, step: Step | string | undefined, next: number): void {
    const { history } = run.feed.branch;
    const before = history.stepCount;
    try {
      if (step) this.feeds.append(run.feed, step);
    } finally {
      if (history.stepCount > before) run.next = next;
    }
  }
}

/** The edit that takes the history to the state that the game has after `at` steps, if it needs one. */
function catchUp(run: LiveRun, line: string, at: number): Step | undefined {
  const { state, rng, dispatches } = decodeHeader(line);
  const { history } = run.feed.branch;
  const gap = at - run.next;
  const changes = diff(history.stateAt({ step: history.stepCount }), state);
  if (gap === 0 && changes.length === 0) return;
  const edit: Step['edit'] =
    gap > 0
      ? { label: `${gap.toLocaleString('en')} ${gap === 1 ? 'step' : 'steps'} not received`, gap, dispatches, changes }
      : { label: 'written outside any step', changes };
  const { turn } = JSON.parse(line) as { turn?: number };
  const step: Step = {
    turn: Number.isFinite(turn) ? turn! : history.stepIndex.turns.last,
    rng,
    edit,
    calls: [],
    effects: [],
  };
  if (history.stepCount === 0 || history.step(history.stepCount).shared) {
    const shared = sharedPaths(state as object);
    if (shared.length > 0) step.shared = shared;
  }
  return step;
}
