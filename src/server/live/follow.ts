import { setTimeout } from 'node:timers/promises';
import { problemOf } from '../../values/user-error.ts';
import { isGzip, LONGEST_TEXT, tooLong } from '../../node/traces/bytes.ts';
import { GrowingFile, withLinesEnded } from '../../node/traces/growing.ts';
import { openTrace } from '../../node/traces/open.ts';
import { isHeaderLine, readTrace } from '../../node/traces/reader.ts';
import type { Run } from '../branch.ts';
import type { Feed, Feeds } from './feeds.ts';

const RETRY_MS = 500;

type Chunks = AsyncGenerator<Buffer, void>;

/** Shows a file's steps as they are written. They are copied, so a file that starts again is a new run beside the old. */
export class Follower {
  private readonly feeds: Feeds;
  private readonly path: string;
  private readonly signal: AbortSignal;
  private readonly onProblem: ((message: string) => void) | undefined;
  private feed: Feed | undefined;

  constructor(feeds: Feeds, path: string, signal: AbortSignal, onProblem?: (message: string) => void) {
    this.onProblem = onProblem;
    this.feeds = feeds;
    this.path = path;
    this.signal = signal;
  }

  /** Ends on `signal`, or when the user has closed the run. It never rejects. */
  async run(): Promise<void> {
    while (!this.signal.aborted && !this.feed?.closed) {
      const file = new GrowingFile(this.path, this.signal);
      const chunks = withLinesEnded(file.chunks(), file);
      this.feed = undefined;
      try {
        await this.read(file, chunks);
      } catch (error) {
        this.report(problemOf(error).message);
        this.disconnect();
        // Nothing after a damaged line can be used, so only a new file helps.
        await drain(chunks).catch(() => {});
        await setTimeout(RETRY_MS);
      }
      this.disconnect();
    }
    const { live } = this.feeds.workspace;
    if (live) delete live.following;
    this.feeds.publishSoon();
  }

  private async read(file: GrowingFile, chunks: Chunks): Promise<void> {
    const seen: Buffer[] = [];
    let text = '';
    while (!text.includes('\n') && !(seen[0] && isGzip(seen[0]))) {
      const { done, value } = await chunks.next();
      if (done) return;
      seen.push(value);
      if ((text = (text + value.toString()).trimStart()).length > LONGEST_TEXT) throw tooLong(this.path);
    }
    if (!isGzip(seen[0]!) && !isHeaderLine(text.split('\n', 1)[0]!)) return this.readForeign(file, seen, chunks);

    async function* content(): Chunks {
      yield* seen;
      // Not `yield*`, which would end `chunks` when the reader gives up.
      for (let next; !(next = await chunks.next()).done;) yield next.value;
    }
    const reader = await readTrace({ name: this.path, content: content() });
    const feed = await this.begin(reader.header);
    await reader.each(
      () => !feed.closed && feed.append(reader.line),
      () => feed.closed || feed.settle(),
    );
  }

  /** Text that a Rust game prints is understood only as a whole, so it is imported afresh as it grows. */
  private async readForeign(file: GrowingFile, seen: Buffer[], chunks: Chunks): Promise<void> {
    for (;;) {
      const whole = Buffer.concat(seen.splice(0));
      if (whole.length > LONGEST_TEXT) throw tooLong(this.path);
      seen.push(whole);
      const started = performance.now();
      if (file.caughtUp) await this.import(whole.subarray(0, whole.lastIndexOf('\n') + 1));
      // Importing takes half of the time at most, however long the text has become.
      await setTimeout(performance.now() - started);
      const { done, value } = await chunks.next();
      if (done || this.feed?.closed) return;
      seen.push(value);
    }
  }

  private async import(content: Buffer): Promise<void> {
    try {
      const { history, lines, loaded } = await openTrace({ name: this.path, content });
      await loaded.catch(() => {});
      const run: Run = { history, lines, own: false };
      const { feed } = this;
      if (!feed) return void (await this.begin(run));
      if (feed.closed) return lines.close();
      feed.branch.revision++;
      feed.session.drop(feed.branch.swap(run));
      this.report(undefined);
    } catch (error) {
      // What a game prints first may be no part of its trace.
      this.report(problemOf(error).message);
    }
  }

  private async begin(start: Parameters<Feeds['begin']>[0]): Promise<Feed> {
    this.report(undefined);
    return (this.feed = await this.feeds.begin(start, 'file'));
  }

  private disconnect(): void {
    if (this.feed && !this.feed.closed) this.feed.setConnected(false);
  }

  private report(problem: string | undefined): void {
    const live = this.feeds.workspace.live!;
    if (problem !== undefined && problem !== live.fileProblem) this.onProblem?.(problem);
    live.fileProblem = problem;
    this.feeds.publishSoon();
  }
}

async function drain(chunks: Chunks): Promise<void> {
  while (!(await chunks.next()).done);
}
