import { setTimeout } from 'node:timers/promises';
import { isHeaderLine } from '../../trace/read.ts';
import { problemOf } from '../../values/user-error.ts';
import { isGzip, LONGEST_TEXT, tooLong } from '../../reading/bytes.ts';
import { GrowingFile, withLinesEnded } from '../../node/traces/growing.ts';
import { openTrace } from '../../node/traces/open.ts';
import { readTrace } from '../../node/traces/reader.ts';
import { newOrigins } from '../../session/origins.ts';
import { folderOf } from '../session-folder.ts';
import { isClosed, type Feed, type Feeds } from './feeds.ts';

const RETRY_MS = 500;

type Chunks = AsyncGenerator<Buffer, void>;

/**
 * Shows a file's steps as they are written. They are copied, so a file that starts again is a new run beside the old.
 * It ends when the debugger stops or the user closes the run, and never rejects.
 */
export async function followFile(feeds: Feeds, path: string): Promise<void> {
  const { stopped, live } = feeds.workspace;
  let problem: string | undefined;
  let feed: Feed | undefined;
  const closed = (): boolean => feed !== undefined && isClosed(feed);
  feeds.followed = () => (closed() ? { following: undefined } : { fileProblem: problem });

  while (!stopped.aborted && !closed()) {
    const file = new GrowingFile(path, stopped);
    const chunks = withLinesEnded(file.chunks(), file);
    feed = undefined;
    try {
      await read(file, chunks);
    } catch (error) {
      report(problemOf(error).message);
      feeds.setConnected(feed, false);
      // Nothing after a damaged line can be used, so only a new file helps.
      await drain(chunks).catch(() => {});
      // The file that was read has been replaced. One that could not be read at all may be no better.
      if (file.caughtUp) report(undefined);
      await setTimeout(RETRY_MS);
    }
    feeds.setConnected(feed, false);
  }
  live!.following = feeds.followed = undefined;
  feeds.publishSoon();

  async function read(file: GrowingFile, chunks: Chunks): Promise<void> {
    const seen: Buffer[] = [];
    let text = '';
    while (!text.includes('\n') && !(seen[0] && isGzip(seen[0]))) {
      const { done, value } = await chunks.next();
      if (done) return;
      seen.push(value);
      if ((text = (text + value.toString()).trimStart()).length > LONGEST_TEXT) throw tooLong(path);
    }
    if (!isGzip(seen[0]!) && !isHeaderLine(text.split('\n', 1)[0]!)) return readRust(file, seen, chunks);

    async function* content(): Chunks {
      yield* seen;
      // Not `yield*`, which would end `chunks` when the reader gives up.
      for (let next; !(next = await chunks.next()).done;) yield next.value;
    }
    const reader = await readTrace({ name: path, content: content() });
    report(undefined);
    feed = await feeds.begin(reader.header, 'file');
    await reader.each(
      () => !closed() && feeds.append(feed!, reader.line),
      () => closed() || feeds.settle(feed!),
    );
  }

  /** Text that a Rust game prints is understood only as a whole, so it is imported afresh as it grows. */
  async function readRust(file: GrowingFile, seen: Buffer[], chunks: Chunks): Promise<void> {
    for (;;) {
      const whole = Buffer.concat(seen.splice(0));
      if (whole.length > LONGEST_TEXT) throw tooLong(path);
      seen.push(whole);
      const started = performance.now();
      const lines = whole.subarray(0, whole.lastIndexOf('\n') + 1);
      // What a game prints first may be no part of its trace, so a failure does not end the following.
      if (file.caughtUp) await importRust(lines).catch((error: unknown) => report(problemOf(error).message));
      // Importing takes half of the time at most, however long the text has become.
      await setTimeout(performance.now() - started);
      const { done, value } = await chunks.next();
      if (done || closed()) return;
      seen.push(value);
    }
  }

  async function importRust(content: Buffer): Promise<void> {
    const { history, lines, loaded } = await openTrace({ name: path, content });
    await loaded.catch(() => {});
    try {
      if (closed()) return;
      report(undefined);
      if (!feed) return void (feed = await feeds.begin(history, 'file'));
      const { session } = feed;
      const copy = await folderOf(session).fork(history, history.stepCount);
      if (closed() || feed.session !== session) return session.store.discard(copy);
      feed.branch.revision++;
      feed.branch.origins = newOrigins();
      session.replaceHistory(feed.branch, copy);
      feeds.publishSoon();
    } finally {
      lines.close();
    }
  }

  function report(next: string | undefined): void {
    if (next !== undefined && next !== problem) feeds.options.onProblem?.(next);
    problem = next;
    feeds.publishSoon();
  }
}

async function drain(chunks: Chunks): Promise<void> {
  while (!(await chunks.next()).done);
}
