// An exported page holds its trace as text that no browser runs or shows. It is a `part`: a marked script element, then
// a line for each block of the trace, packed with Brotli and written in base 64, then a line that says `end`. So nothing
// that a game wrote is ever read as HTML, and base 64 of Brotli is still smaller than gzip. Each line starts with a
// checksum of itself and all before it. The game's views, where the page has them, are a part of their own before that.
import type { History } from '../history/history.ts';
import { UserError } from '../values/user-error.ts';
import { bytesOf, MB, type Bytes, type Chunks, type Platform } from './bytes.ts';
import type { LineReader } from './line-reader.ts';

export type PartName = 'trace' | 'views';

const VERSION = 1;
export const PAGE_START = `<!doctype html><html lang="en" data-format="vera-page" data-version="${VERSION}">`;
/** The bytes of a trace in one block. */
export const BLOCK = 4 * MB;
/** A page keeps all the text of a trace in a browser's memory. This is several million effects. */
export const MOST_IN_PAGE = 500 * MB;
const END = 'end';

export function isPageStart(text: string): boolean {
  return /^<!doctype html><html [^>]*data-format="vera-page"/i.test(text);
}

export function tooLargeForPage(what: string): UserError {
  const limit = `the limit of ${MOST_IN_PAGE / MB} MB of trace text that a page holds`;
  return new UserError(`${what} is over ${limit}. Look at it with vera open, or export a shorter run.`);
}

/** Histories that are still being read are judged by their steps so far. */
export function assertFitsPage(what: string, ...histories: History[]): void {
  const size = histories.reduce((sum, { stepIndex }) => sum + stepIndex.textEnds.last, 0);
  if (size > MOST_IN_PAGE) throw tooLargeForPage(what);
}

function partStart(name: PartName): string {
  return `<script type="text/plain" id="${name}">`;
}

/** The lines of a part, from its blocks in base 64. */
export function partLines(name: PartName, blocks: string[]): string[] {
  let sum = 0;
  return [partStart(name), ...[...blocks, END].map((text) => `${(sum = checksum(text, sum))} ${text}`), '</script>'];
}

/** Reads on from a page's first line to its trace. Each call of `views` gives that part from its start. */
export async function unpackPage(
  first: string,
  lines: LineReader,
  file: Bytes,
  name: string,
  platform: Platform,
): Promise<{ trace: Bytes; views: (() => Bytes) | undefined }> {
  if (Number(/data-version="(\d+)"/.exec(first)?.[1]) > VERSION)
    throw new UserError(`${name} was exported by a newer vera-kit. Upgrade, or open it in a browser.`);
  if (first.includes('\r')) throw new UserError(`${name} ends its lines with CR alone. Save it with LF or CRLF.`);
  const cutEarly = new UserError(`${name} is cut short before its trace, so nothing in it can be read.`);
  const damaged = (): UserError =>
    new UserError(`${name} is damaged: its packed text has been changed. Use an untouched copy, or export it again.`);

  /** Gives whether the part was whole. */
  async function* blocksOfPart(): AsyncGenerator<string, boolean> {
    for (let sum = 0, line; (line = await lines.next()) !== undefined;) {
      const text = line.slice(line.indexOf(' ') + 1);
      if (!line.startsWith(`${(sum = checksum(text, sum))} `)) {
        if ((await lines.next()) === undefined) break;
        throw damaged();
      }
      if (text === END) return true;
      yield text;
    }
    return false;
  }

  async function* unpacked(blocks: AsyncIterable<string> | Iterable<string>): Chunks {
    let total = 0;
    for await (const block of blocks) {
      let bytes: Uint8Array;
      try {
        bytes = await platform.unpackBlock(block, BLOCK);
      } catch {
        throw damaged();
      }
      if ((total += bytes.length) > MOST_IN_PAGE) throw tooLargeForPage(name);
      yield bytes;
    }
    if (total === 0) throw cutEarly;
  }

  const views: string[] = [];
  for (let line; (line = await lines.next()) !== partStart('trace');) {
    if (line === undefined) throw cutEarly;
    if (line === partStart('views')) for await (const block of blocksOfPart()) views.push(block);
  }
  async function* traceBlocks(): AsyncGenerator<string, void> {
    trace.cut = !(yield* blocksOfPart());
  }
  const trace: Bytes = { ...bytesOf(unpacked(traceBlocks()), platform), fraction: file.fraction, close: file.close };
  return { trace, views: views.length > 0 ? () => bytesOf(unpacked(views), platform) : undefined };
}

/** FNV-1a, going on from an earlier sum. Brotli has no check of its own. */
function checksum(text: string, before: number): number {
  let sum = before ^ 0x811c9dc5;
  for (let i = 0; i < text.length; i++) sum = Math.imul(sum ^ text.charCodeAt(i), 0x01000193);
  return sum >>> 0;
}
