import { History } from '../history/history.ts';
import type { ReadOptions, TraceReader } from './reader.ts';

/** A trace whose steps are being read into a history. */
export interface IndexedTrace {
  /** It can be asked at once, and grows until `loaded` settles. */
  history: History;
  /** What the user should know about the file. It is complete once `loaded` has settled. */
  notices: string[];
  /** Rejects with a `UserError` at a damaged line; the history then holds the steps before that line. */
  loaded: Promise<void>;
  /** The game's views, where the trace came in a page that holds them. They are read when first asked for. */
  views: (() => Promise<History>) | undefined;
}

/**
 * Reads a trace's steps into an empty history. `keep` puts each line in the history's store.
 * An abort leaves the history with the steps that were read.
 */
export function indexTrace(
  reader: TraceReader,
  history: History,
  { onProgress, signal }: ReadOptions = {},
  keep = (): void => history.store.add(reader.line),
): IndexedTrace {
  const loaded = reader.each(({ step }) => {
    if (signal?.aborted) return false;
    history.addToIndex(step, reader.line.length);
    reader.noteMisfit(history.misfit);
    return keep();
  }, onProgress);
  // The caller may attach its handler some turns of the event loop later.
  loaded.catch(() => {});
  const startViews = reader.page?.views;
  let views: Promise<History> | undefined;
  return {
    history,
    notices: reader.notices,
    loaded,
    views: startViews && (() => (views ??= startViews().then(whole))),
  };
}

async function whole(reader: TraceReader): Promise<History> {
  const { history, loaded } = indexTrace(reader, new History(reader.header));
  await loaded;
  return history;
}
