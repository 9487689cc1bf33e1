// Which lines of a game ran. The counts come from the hooks of the stepping bundle: see src/stepping/code-map.ts.
import type { CodeMap, MappedFunction, Site } from '../stepping/code-map.ts';
import type { Declared } from './declared.ts';

/** Whole lines of a file, both ends included. */
export interface LineRange {
  file: string;
  line: number;
  endLine: number;
}

/** What ran of one file. Both lists are in order of line, and have what never ran too, with a count of 0. */
interface FileCoverage {
  file: string;
  /** Each line on which a statement starts, with the count of the one there that ran least. */
  lines: { line: number; count: number }[];
  functions: { name: string; line: number; count: number }[];
}

/** Files are named from the game module's folder. */
export interface CodeCoverage {
  files: FileCoverage[];
  unreached: LineRange[];
}

/** These serve a player or an old save, and take no part in a command. */
const OUTSIDE_PLAY = ['view', 'label', 'moves', 'migrate'];

/** `counts` has a number for each site of the map. */
export function codeCoverage(map: CodeMap, counts: ArrayLike<number>, { parts }: Declared): CodeCoverage {
  // Where a rule, reaction or handler has such a name, to list too much is better than to hide that it never ran.
  const inPlay = [...parts.command, ...parts.reaction, ...parts.effect];
  const skipped = functionsOutsidePlay(
    map,
    OUTSIDE_PLAY.filter((name) => !inPlay.includes(name)),
  );
  const byFile = map.files.map((): (Site & { count: number })[] => []);
  map.sites.forEach((site, id) => {
    const isCode = site.kind === 'entry' || site.kind === 'statement' || site.kind === 'arm';
    if (isCode && !skipped.has(site.fn)) byFile[map.functions[site.fn]!.file]!.push({ ...site, count: counts[id]! });
  });
  const coverage: CodeCoverage = { files: [], unreached: [] };
  const names = map.files.map(({ file }) => file);
  for (const file of names.toSorted()) {
    const sites = byFile[names.indexOf(file)]!.sort((a, b) => a.line - b.line || a.column - b.column);
    const lines = new Map<number, number>();
    const functions: FileCoverage['functions'] = [];
    const unreached: LineRange[] = [];
    /** The function of the last site, if that never ran. */
    let skipping: number | undefined;
    for (const { kind, fn, line, endLine, count } of sites) {
      if (kind === 'entry') functions.push({ name: map.functions[fn]!.name, line, count });
      else lines.set(line, Math.min(count, lines.get(line) ?? count));
      const last = unreached.at(-1);
      if (count === 0 && last && (line <= last.endLine || fn === skipping))
        last.endLine = Math.max(last.endLine, endLine);
      else if (count === 0) unreached.push({ file, line, endLine });
      skipping = count === 0 ? fn : undefined;
    }
    coverage.unreached.push(...unreached);
    if (sites.length > 0)
      coverage.files.push({ file, lines: [...lines].map(([line, count]) => ({ line, count })), functions });
  }
  return coverage;
}

/**
 * The functions with one of `outsideNames`, the helpers that no other function names, and the functions inside them all.
 * `called` has those of the names that play is known to call, as a rule may call the game's `moves` or a `label` of its own.
 */
function functionsOutsidePlay(map: CodeMap, outsideNames: string[], called: string[] = []): Set<number> {
  const { functions, variables } = map;
  const isOutside = ({ name, isMember }: MappedFunction): boolean =>
    outsideNames.includes(name) && (isMember || !called.includes(name));
  /** The top-level functions, each with its own number and those of the functions inside it. */
  const outermost: { name: string; end: number; ids: number[]; uses: Set<string> }[] = [];
  functions.forEach(({ name, entry, end, uses }, id) => {
    if (entry >= (outermost.at(-1)?.end ?? 0)) outermost.push({ name, end, ids: [], uses: new Set() });
    outermost.at(-1)!.ids.push(id);
    for (const variable of uses) outermost.at(-1)!.uses.add(variables[variable]!.name);
  });
  const names = new Set(outsideNames);
  for (const name of names)
    for (const fn of outermost) if (fn.name === name) for (const used of fn.uses) names.add(used);
  const inPlay = new Set(outermost.filter(({ name }) => !names.has(name)));
  // A function that puts the game together names or holds `view` and the rest, which does not make them part of play.
  const helpers = outermost.filter(({ ids }) => !isOutside(functions[ids[0]!]!));
  for (const { uses } of inPlay) for (const fn of helpers) if (uses.has(fn.name)) inPlay.add(fn);
  const named = functions.filter(isOutside);
  const isInNamed = (id: number): boolean =>
    named.some(({ entry, end }) => entry <= functions[id]!.entry && functions[id]!.entry < end);
  const outside = new Set(outermost.flatMap((fn) => (inPlay.has(fn) ? fn.ids.filter(isInNamed) : fn.ids)));
  const calls = functions.flatMap((fn, id) => (outside.has(id) ? [] : fn.calls));
  const more = outsideNames.filter((name) => calls.includes(name) && !called.includes(name));
  return more.length > 0 ? functionsOutsidePlay(map, outsideNames, [...called, ...more]) : outside;
}
