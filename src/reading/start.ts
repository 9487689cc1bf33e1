import { isHeaderLine } from '../trace/read.ts';
import { encodeHeader } from '../trace/write.ts';
import { UserError } from '../values/user-error.ts';
import { bytesOf, joined, LONGEST_TEXT, prepend, tooLong, wholeText, type Bytes, type Platform } from './bytes.ts';
import { LineReader } from './line-reader.ts';
import { isPageStart, unpackPage } from './page.ts';
import { readHeader, TraceReader, type ReadOptions } from './reader.ts';

/**
 * Reads as far as the header. Takes a vera trace, an exported page or the text of a Rust trace.
 * The last is imported whole first, which is what `options` are for.
 */
export async function startReading(
  bytes: Bytes,
  name: string,
  platform: Platform,
  options: ReadOptions = {},
): Promise<TraceReader> {
  const again = (inner: Bytes): Promise<TraceReader> => startReading(inner, name, platform, options);
  try {
    // Kept only until the first line shows whether the text must be read again as a whole.
    let seen: Uint8Array[] | undefined = [];
    const source = bytes.chunks;
    const next = async (): Promise<IteratorResult<Uint8Array>> => {
      const result = await source.next();
      if (!result.done) seen?.push(result.value);
      return result;
    };
    const lines = new LineReader({ next }, name);
    let first = lines.take();
    while (first === undefined && (await lines.more())) {
      first = lines.take();
      if (first === undefined && lines.passed > LONGEST_TEXT) throw tooLong(`The white space that starts ${name}`);
    }
    if (first === undefined) throw new UserError(`${name} is empty. Record a trace with: vera run GAME --out FILE`);

    if (isHeaderLine(first)) {
      seen = undefined;
      return readerAfter(first, lines, bytes, name);
    }
    if (isPageStart(first)) {
      seen = undefined;
      const { trace, views } = await unpackPage(first, lines, bytes, name, platform);
      const reader = await readPart(trace, name);
      reader.page = { views: views && (() => readPart(views(), name)) };
      return reader;
    }

    const { importText, refuseMisplaced } = await import('./import-rust.ts');
    // The start is looked at first, since a trace behind other text can be far longer than the limit on text.
    refuseMisplaced(new TextDecoder().decode(joined(seen)), name);
    const text = await wholeText(prepend(seen, source), name);
    if (first.startsWith('{') && /"format"\s*:\s*"vera-save"/.test(text)) {
      if (!options.orSave) throw new UserError(`${name} is a save, which has no steps. Use vera state or vera diff.`);
      options.onSave?.(text);
      const { headerOfSave } = await import('./save.ts');
      return await again(bytesOf([new TextEncoder().encode(encodeHeader(headerOfSave(text, name)))], platform));
    }
    const imported = await importText(text, name, platform, options);
    const reader = await again(imported.bytes);
    reader.notices.splice(0, Infinity, ...imported.notes);
    return reader;
  } catch (error) {
    bytes.close();
    throw error;
  }
}

function readerAfter(first: string, lines: LineReader, bytes: Bytes, name: string): TraceReader {
  const header = readHeader(first, lines, name);
  const notices = header.imported ? ['This trace was imported from Rust: it has effects, but no state to diff.'] : [];
  return new TraceReader(name, bytes, lines, header, [...notices, ...(header.notes ?? [])]);
}

/** A part of a page can be nothing but a trace. */
async function readPart(bytes: Bytes, name: string): Promise<TraceReader> {
  const lines = new LineReader(bytes.chunks, name);
  return readerAfter((await lines.next()) ?? '', lines, bytes, name);
}
