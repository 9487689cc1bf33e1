import { History } from '../../history/history.ts';
import { indexTrace, type IndexedTrace } from '../../reading/indexing.ts';
import type { ReadOptions, TraceReader } from '../../reading/reader.ts';
import type { Header } from '../../trace/step.ts';
import { FileLines } from './file-lines.ts';
import { readTrace, type TraceInput } from './reader.ts';

export interface OpenTrace extends IndexedTrace {
  name: string;
  /** Close it when the history is no longer needed. To add steps of your own, fork it and `history`. */
  lines: FileLines;
  /** It knows what kind of file this was, and once `loaded` has settled, whether that was whole. */
  reader: TraceReader;
}

/**
 * Resolves once the header and the first chunk of steps are in. A plain file is never written to. It is read in
 * place, unless `copyTo` gives a new file for its lines.
 */
export async function openTrace(
  input: TraceInput,
  options: ReadOptions = {},
  copyTo?: (header: Header) => FileLines,
): Promise<OpenTrace> {
  const reader = await readTrace(input, options);
  const { name, header } = reader;
  const inPlace = reader.bytes.seekable && !copyTo;
  const lines = inPlace ? FileLines.over(name) : (copyTo?.(header) ?? FileLines.temporary(header));
  const keep = inPlace ? (): void => lines.found(reader.lines.end) : undefined;
  keep?.();
  return { ...indexTrace(reader, new History(header, lines), options, keep), name, lines, reader };
}
