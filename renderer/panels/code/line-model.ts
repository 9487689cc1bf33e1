import type { CallLines, SourceRange } from '../../../src/server/api.ts';
import { lineKey, type Pass, type ShownRuns } from '../../state/code/shown-runs.ts';
import type { Piece, SourceFile } from '../../state/code/source-file.ts';
import { valueChips, type Chip } from './chips.ts';

/** All that the listing draws for one line, but for its count and its breakpoint. */
export interface LineModel {
  /** `skipped`: it did not run in this call. `elsewhere`: it ran only in another pass or call than the one on show. */
  status: 'ran' | 'skipped' | 'elsewhere' | undefined;
  /** Those that are `skipped` did not run, such as one arm of `?:`. */
  pieces: (Piece & { skipped?: boolean })[];
  passes: Pass[];
  /** To mark a line in another way, add a chip. */
  chips: Chip[];
}

/** Gives the function that describes each line of a file, as one call ran it. */
export function describeLines(
  source: SourceFile,
  call: CallLines | undefined,
  runs: ShownRuns | undefined,
): (line: number) => LineModel {
  const { file } = source;
  const run = call?.files.find((each) => each.file === file);
  const ran = new Set(run?.ran.map(({ line }) => line));
  const stopped = new Set(call?.stops.filter((stop) => stop.file === file).map(({ line }) => line));
  const hung = call?.failure?.kind === 'hung' ? call.failure : undefined;
  const madeOn = new Map<number, string[]>();
  for (const { effect, ...at } of call?.made ?? []) {
    // What other passes made goes with their values.
    const isShown = at.stop === undefined || runs?.lines.get(lineKey(call!.stops[at.stop]!))?.stops.includes(at.stop);
    if (at.file === file && isShown && !madeOn.get(at.line)?.push(`#${effect}`)) madeOn.set(at.line, [`#${effect}`]);
  }

  return (line) => {
    const shown = runs?.lines.get(lineKey({ file, line }));
    const gaps = run?.notRun.filter((range) => range.line <= line && range.endLine >= line) ?? [];
    const pieces = withGaps(source.piecesOn(line), line, gaps);
    // A call that hung is stopped by an error of ours, which the game never threw.
    const chips = shown ? valueChips(call!, shown).filter(({ tone }) => !hung || tone !== 'bad') : [];
    const made = madeOn.get(line) ?? [];
    if (made.length > 0)
      chips.push({ label: 'made', text: made.slice(0, 4).join(' ') + (made.length > 4 ? ' …' : '') });
    if (hung?.file === file && hung.line === line) chips.push({ label: 'it hung, and was stopped here', tone: 'bad' });

    let status: LineModel['status'];
    if (shown?.stops.length) status = 'ran';
    else if (stopped.has(line)) status = 'elsewhere';
    else if (ran.has(line)) status = 'ran';
    else if (gaps.length > 0) status = 'skipped';
    return { status, pieces, passes: shown?.passes ?? [], chips };
  };
}

/** Splits a line's pieces where a stretch that did not run starts or ends. */
function withGaps(pieces: Piece[], line: number, gaps: SourceRange[]): LineModel['pieces'] {
  if (gaps.length === 0) return pieces;
  const spans = gaps.map((gap) => ({
    from: gap.line < line ? 0 : gap.column,
    to: gap.endLine > line ? Infinity : gap.endColumn,
  }));
  const edges = spans.flatMap(({ from, to }) => [from, to]).sort((a, b) => a - b);
  let end = 0;
  return pieces.flatMap(({ text, kind }) => {
    const start = end;
    end += text.length;
    const cuts = [start, ...edges.filter((edge) => edge > start && edge < end)];
    return cuts.map((cut, index) => ({
      text: text.slice(cut - start, (cuts[index + 1] ?? end) - start),
      kind,
      skipped: spans.some(({ from, to }) => cut >= from && cut < to),
    }));
  });
}
