import { getOrAdd } from '../values/get-or-add.ts';
import type { FileRun, SourceRange } from './answers.ts';
import type { CodeMap } from './code-map.ts';

/** What ran and what did not, in each file that has a function which ran. `counts` has a number for each site. */
export function fileRunsOf({ files, functions, sites }: CodeMap, counts: Float64Array): FileRun[] {
  const byFile = new Map<number, { ran: Map<number, number>; notRun: SourceRange[] }>();
  for (const [id, { file, entry, end }] of functions.entries()) {
    if (counts[entry] === 0) continue;
    const { ran, notRun } = getOrAdd(byFile, file, () => ({ ran: new Map(), notRun: [] }));
    for (let index = entry + 1; index < end; index++) {
      const { kind, fn, line, column, endLine, endColumn } = sites[index]!;
      if (kind === 'again' || kind === 'pass') continue;
      if (counts[index]! > 0) {
        if (kind !== 'part' && !ran.has(line)) ran.set(line, counts[index]!);
      } else if (fn === id || (kind === 'statement' && counts[functions[fn]!.entry] === 0)) {
        notRun.push({ line, column, endLine, endColumn });
      }
    }
  }
  return [...byFile].map(([file, { ran, notRun }]) => ({
    file: files[file]!.file,
    ran: [...ran].sort(([a], [b]) => a - b).map(([line, count]) => ({ line, count })),
    notRun: outermost(notRun),
  }));
}

function outermost(ranges: SourceRange[]): SourceRange[] {
  const kept: SourceRange[] = [];
  for (const range of ranges.sort((a, b) => a.line - b.line || a.column - b.column)) {
    const last = kept.at(-1);
    if (!last || (range.line - last.endLine || range.column - last.endColumn) >= 0) kept.push(range);
  }
  return kept;
}
