import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { brotliCompress, constants } from 'node:zlib';
import type { History } from '../../history/history.ts';
import type { TaskControl } from '../../history/task.ts';
import { BLOCK, MOST_IN_PAGE, PAGE_START, partLines, tooLargeForPage } from '../../reading/page.ts';
import { throwIfCancelled } from '../../values/user-error.ts';
import { ownFile } from '../own-files.ts';
import { PrivatePaths } from './private-paths.ts';

export interface PageContent {
  history: History;
  /** How many of its steps. */
  steps: number;
  views: History | undefined;
  /** Folders that the trace is likely to name, such as the game's. */
  folders: string[];
  keepPaths?: boolean | undefined;
  /** The trace's file was cut short, which whoever reads the page should be told too. */
  cut?: boolean;
}

// This quality packs as fast as gzip does, to about half the size.
const PACKING = { params: { [constants.BROTLI_PARAM_QUALITY]: 5, [constants.BROTLI_PARAM_LGWIN]: Math.log2(BLOCK) } };

/** The text of an exported page, and what the user should know about it. src/reading/page.ts has the format. */
export async function pageLines(
  content: PageContent,
  work: TaskControl,
): Promise<{ lines: string[]; notes: string[] }> {
  const { history, steps, views, cut } = content;
  const paths = content.keepPaths ? undefined : new PrivatePaths(content.folders);
  let size = 0;
  const counted = (text: string): Buffer => {
    const bytes = Buffer.from(text);
    if ((size += bytes.length) > MOST_IN_PAGE) throw tooLargeForPage(views ? 'The trace with its views' : 'The trace');
    return bytes;
  };

  function* traceBytes(): Generator<Buffer> {
    let step = 0;
    for (const line of history.lines(steps)) {
      work.report(step / (steps + 1));
      yield counted(`${paths?.inStep(line, step) ?? line}\n`);
      step++;
    }
    if (cut) yield counted('{');
  }
  function* viewBytes(): Generator<Buffer> {
    for (const line of views!.lines(steps)) yield counted(`${paths?.inViews(line) ?? line}\n`);
  }

  const trace = partLines('trace', await packed(traceBytes(), work));
  const parts = views ? [...partLines('views', await packed(viewBytes(), work)), ...trace] : trace;
  const head = readFileSync(ownFile('dist', 'page-head.html'), 'utf8').trimEnd();
  const notes = paths?.hidden ? ['Paths in errors and views are shown without their folders.'] : [];
  return { lines: [PAGE_START, head, ...parts, '</html>'], notes };
}

/** Blocks in base 64. Each is packed on another thread while the next is gathered. */
async function packed(pieces: Iterable<Buffer>, { signal }: TaskControl): Promise<string[]> {
  const blocks: Promise<string>[] = [];
  let [block, length] = [Buffer.allocUnsafe(BLOCK), 0];
  async function pack(): Promise<void> {
    await blocks.at(-1);
    throwIfCancelled(signal);
    blocks.push(promisify(brotliCompress)(block.subarray(0, length), PACKING).then((done) => done.toString('base64')));
    [block, length] = [Buffer.allocUnsafe(BLOCK), 0];
  }
  for (const piece of pieces) {
    for (let at = 0; at < piece.length;) {
      if (length === BLOCK) await pack();
      const copied = piece.copy(block, length, at);
      at += copied;
      length += copied;
    }
  }
  await pack();
  return Promise.all(blocks);
}
