// src/reading says how a trace is read. Here `bytes.ts` opens its file, and `open.ts` indexes its steps as a history,
// whose text stays in the file (`file-lines.ts`). `tail.ts` answers the few questions that need no index.
import { setImmediate } from 'node:timers/promises';
import type { Platform } from '../../reading/bytes.ts';
import type { ReadOptions, TraceReader } from '../../reading/reader.ts';
import { startReading } from '../../reading/start.ts';
import { openBytes, type Content } from './bytes.ts';

/** A file's path, `-` for standard input, or content that was pasted or uploaded. */
export type TraceInput = string | { name: string; content: Content };

const NODE: Platform = {
  pause: () => setImmediate(),
  async unpackBlock(base64, maxOutputLength) {
    const { brotliDecompressSync } = await import('node:zlib');
    return brotliDecompressSync(Buffer.from(base64, 'base64'), { maxOutputLength });
  },
};

/** Reads as far as the header of a trace, a page or the text of a Rust trace, gzipped or not. */
export async function readTrace(input: TraceInput, options: ReadOptions = {}): Promise<TraceReader> {
  const name = typeof input !== 'string' ? input.name : input === '-' ? 'standard input' : input;
  return startReading(await openBytes(input, name), name, NODE, options);
}
