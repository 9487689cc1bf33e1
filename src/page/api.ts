// An exported page has no server. Its worker answers the window's calls with the same session code, over traces that
// it holds in memory. This file is the counterpart of src/server/api.ts, less all that needs a file or a game.
import { History } from '../history/history.ts';
import { indexTrace } from '../reading/indexing.ts';
import { assertFitsPage, MOST_IN_PAGE, tooLargeForPage } from '../reading/page.ts';
import { startReading } from '../reading/start.ts';
import type { Status } from '../server/api.ts';
import { Activity } from '../session/activity.ts';
import { sessionApi } from '../session/api.ts';
import type { BranchId } from '../session/branch.ts';
import { memoryStore } from '../session/memory-store.ts';
import { addComparison, readBranch, type TraceSource } from '../session/reading.ts';
import { Session } from '../session/session.ts';
import { fail, problemOf, type Problem } from '../values/user-error.ts';
import { BROWSER, bytesOfBlob } from './browser-bytes.ts';

export type PageApi = ReturnType<typeof pageApi>;

/** Starts by opening the page's own trace. `publish` is given the status after every change. */
export function pageApi(ownName: string, ownContent: Blob, publish: (status: Status) => void) {
  const activity = new Activity();
  let session: Session | undefined;
  let lastOpened: Session | undefined;
  const opened = (): Session => session ?? fail('BAD_INPUT', 'Nothing is open.');
  let failure: Problem | undefined;
  const status = (): Status => ({
    ...{ session: session?.info(), problem: session ? undefined : failure, progress: activity.progress },
    ...{ live: undefined, recoverable: [], replaced: undefined, check: undefined, scenarioVersion: undefined },
  });
  activity.onChange = () => publish(status());

  /** If it fails, what was open stays open. */
  async function openFile(name: string, content: Blob): Promise<void> {
    const next = (lastOpened = new Session({ kind: 'trace', path: name }, memoryStore(), activity));
    await readBranch(next, 'main', sourceOf(name, content));
    if (next !== lastOpened) return next.close();
    void session?.close();
    session = next;
    publish(status());
  }

  openFile(ownName, ownContent).catch((error: unknown) => {
    failure = problemOf(error);
    publish(status());
  });

  return {
    ...sessionApi(opened),
    status,
    printed: () => [],
    cancel: () => activity.cancel(),
    openFile,
    compareFile: (name: string, content: Blob) => addComparison(opened(), sourceOf(name, content)),
    async traceFile(id: BranchId): Promise<Blob> {
      const branch = opened().branch(id);
      await branch.loading;
      return new Blob([...branch.history.lines()].flatMap((line) => [line, '\n']));
    },
  };
}

function sourceOf(name: string, content: Blob): TraceSource {
  return {
    fileName: name,
    origin: { kind: 'text' },
    async read(options) {
      if (content.size > MOST_IN_PAGE) throw tooLargeForPage(name);
      const reader = await startReading(await bytesOfBlob(content, name), name, BROWSER, options);
      const history = new History(reader.header);
      // The size of a packed file shows only as it is read.
      const onProgress = (share: number) => (assertFitsPage(name, history), options.onProgress?.(share));
      return indexTrace(reader, history, { ...options, onProgress });
    },
  };
}
