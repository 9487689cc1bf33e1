import { lineAt } from '../trace/rust/clean.ts';
import { importRust, type RustImport } from '../trace/rust/index.ts';
import { encodeHeader } from '../trace/write.ts';
import { ValueError } from '../values/kind.ts';
import { throwIfCancelled, UserError } from '../values/user-error.ts';
import { bytesOf, type Bytes, type Platform } from './bytes.ts';
import type { ReadOptions } from './reader.ts';

/** Of the time that it takes to open such a trace. The rest goes on reading the steps that came of it. */
const IMPORT_SHARE = 0.7;

/** Turns text that does not start as a vera trace into one, or says what it is instead. */
export async function importText(
  text: string,
  name: string,
  platform: Platform,
  options: ReadOptions,
): Promise<{ bytes: Bytes; notes: string[] }> {
  refuseMisplaced(text, name);
  const imported = await importInSlices(text, name, platform, options);
  if (!imported) throw new UserError(`${name} ${otherKind(text.trimStart())}`);
  const { header, chunks, notes } = imported;

  function* content(): Generator<Uint8Array, void> {
    yield new TextEncoder().encode(`${encodeHeader(header)}\n`);
    while (chunks.length > 0) yield chunks.shift()!;
  }
  const { length } = chunks;
  const bytes = bytesOf(content(), platform);
  bytes.fraction = () => 1 - ((1 - IMPORT_SHARE) * chunks.length) / length;
  return { bytes, notes };
}

async function importInSlices(
  text: string,
  name: string,
  platform: Platform,
  options: ReadOptions,
): Promise<RustImport | undefined> {
  try {
    for (const reading = importRust(text); ; await platform.pause()) {
      throwIfCancelled(options.signal);
      const { done, value } = reading.next();
      if (done) return value;
      options.onProgress?.(IMPORT_SHARE * value);
    }
  } catch (error) {
    throw error instanceof ValueError ? new UserError(`${name}: ${error.message}`) : error;
  }
}

/** Throws where text that does not start as a trace holds a trace's header all the same. */
export function refuseMisplaced(text: string, name: string): void {
  const at = text.search(/"format"\s*:\s*"vera-trace"/);
  if (at < 0) return;
  const before = text.slice(0, at);
  // Reformatting puts the key on a line of its own, or the header in a list. A log's line can start with a bracket too.
  throw new UserError(
    /^\s*(?:\[\s*)?\{\s*$|\n[ \t]+$/.test(before.slice(-1000))
      ? `${name} holds a trace that was reformatted. A trace has one JSON object on each line: restore that with jq -c.`
      : `${name} has other text before the trace, whose header is on line ${lineAt(text, at)}. Remove that text.`,
  );
}

function otherKind(text: string): string {
  if (/^\{"turn":.*"calls":/.test(text)) return 'has steps, but lacks the header that is the first line of a trace.';
  if ('{"format":"vera-trace"'.startsWith(text)) return 'is cut short in its header, so nothing in it can be read.';
  if (/^[[{]/.test(text)) return 'is another kind of JSON, not a trace: its first line has no "format": "vera-trace".';
  return 'is not a trace: it is neither a vera trace nor the printed trace of a Rust game.';
}
