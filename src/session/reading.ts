import type { IndexedTrace } from '../reading/indexing.ts';
import type { ReadOptions } from '../reading/reader.ts';
import { problemOf } from '../values/user-error.ts';
import type { Operation } from './activity.ts';
import type { Branch, BranchId, BranchOrigin } from './branch.ts';
import type { Session } from './session.ts';

/** A trace that is read within this time opens whole, or not at all. A longer one is shown as it comes. */
const FIRST_SCREEN_MS = 150;
/** A file whose first chunk is less than this share of it is too long to wait for. */
const LEAST_SHARE = 0.02;

/** A trace or a save that can be read into a session's store. */
export interface TraceSource {
  fileName: string;
  origin: BranchOrigin;
  read(options: ReadOptions): Promise<IndexedTrace>;
  /** Awaited between chunks, where other work should come first. */
  giveWay?(): Promise<unknown> | undefined;
}

/** Adds a trace or a save as a branch, and goes on reading it. */
export async function readBranch(session: Session, name: string, source: TraceSource): Promise<Branch> {
  let branch: Branch | undefined;
  let begun!: () => void;
  const first = new Promise<void>((resolve) => (begun = resolve));
  const read = async ({ signal, report }: Operation): Promise<void> => {
    const aborted = new Promise((resolve) => signal.addEventListener('abort', resolve));
    let stopWaiting!: () => void;
    const waited = new Promise<void>((resolve) => (stopWaiting = resolve));
    const onProgress = async (share: number): Promise<void> => {
      report(share);
      if (share > 0 && share < LEAST_SHARE) stopWaiting();
      await Promise.race([source.giveWay?.(), aborted]);
    };
    let save: string | undefined;
    const options = { signal, onProgress, orSave: true, onSave: (text: string) => (save = text) };
    const { history, notices, loaded, views } = await source.read(options);
    if (save !== undefined) session.saves.set(history.header, save);
    if (views) session.views.set(history, views);
    const timer = setTimeout(stopWaiting, FIRST_SCREEN_MS);
    try {
      await Promise.race([loaded, waited]);
    } catch (error) {
      session.store.discard(history);
      throw error;
    } finally {
      clearTimeout(timer);
    }
    branch = session.add(name, history, { version: undefined, origin: source.origin });
    branch.loading = reading.catch(() => {});
    begun();
    await loaded
      .finally(() => session.store.flush(history))
      .catch((error: unknown) => notices.push(problemOf(error).message));
    if (signal.aborted) notices.push(`Reading was cancelled, so only the first ${history.stepCount} steps are here.`);
    // The session tells of a misfit for as long as the branch has it, which a replay ends.
    branch.notes.push(...notices.filter((text) => !history.misfit || !text.endsWith(history.misfit.notice)));
    branch.loading = undefined;
  };
  const reading: Promise<void> = session.activity.run(`Reading ${source.fileName}`, read, session.closed);
  await Promise.race([first, reading]);
  return branch!;
}

/** Reads another trace as a branch, to compare with. The current branch stays. */
export function addComparison(session: Session, source: TraceSource): Promise<BranchId> {
  return session.act('Opening', async () => {
    const branch = await readBranch(session, source.fileName, source);
    branch.fixed = true;
    await branch.loading;
    return branch.id;
  });
}
