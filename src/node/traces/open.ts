import { History } from '../../history/history.ts';
import type { Header } from '../../trace/step.ts';
import { FileLines } from './file-lines.ts';
import { readTrace, type ReadOptions, type TraceInput } from './reader.ts';

export interface OpenTrace {
  name: string;
  /** It can be asked at once, and grows until `loaded` settles. To add steps of your own, fork it and `lines`. */
  history: History;
  /** Close it when the history is no longer needed. */
  lines: FileLines;
  /** What the user should know about the file. It is complete once `loaded` has settled. */
  notices: string[];
  /** Rejects with a `UserError` at a damaged line; the history then holds the steps before that line. */
  loaded: Promise<void>;
  /** As on `TraceReader`, once `loaded` has settled. */
  assertWhole(remedy: string): void;
}

/**
 * Resolves once the header and the first chunk of steps are in. A plain file is never written to. It is read in
 * place, unless `copyTo` gives a new file for its lines.
 * After that, an abort leaves the history with the steps that were read.
 */
export async function openTrace(
  input: TraceInput,
  options: ReadOptions = {},
  copyTo?: (header: Header) => FileLines,
): Promise<OpenTrace> {
  const { onProgress, signal } = options;
  const reader = await readTrace(input, options);
  const { name, header, notices } = reader;
  const inPlace = reader.bytes.seekable && !copyTo;
  const lines = inPlace ? FileLines.over(name) : (copyTo?.(header) ?? FileLines.temporary(header));
  if (inPlace) lines.found(reader.lines.end);
  const history = new History(header, lines);

  const loaded = reader.each(({ step }) => {
    if (signal?.aborted) return false;
    history.addToIndex(step, reader.line.length);
    reader.noteMisfit(history.misfit);
    return inPlace ? lines.found(reader.lines.end) : lines.add(reader.line);
  }, onProgress);
  // The caller may attach its handler some turns of the event loop later.
  loaded.catch(() => {});
  return { name, history, lines, notices, loaded, assertWhole: (remedy) => reader.assertWhole(remedy) };
}
