import { getOrAdd } from '../values/get-or-add.ts';
import { didYouMean } from '../values/suggest.ts';
import { fail, type SourceLocation } from '../values/user-error.ts';
import type { SourceRange } from './answers.ts';

/** What the numbers in a stepping bundle's hooks stand for. Each number is an index into one of these lists. */
export interface CodeMap {
  files: MappedFile[];
  functions: MappedFunction[];
  sites: Site[];
  variables: Variable[];
}

export interface MappedFile {
  file: string;
  /** Its top-level variables, in the order of the getters that its functions pass on entry. */
  variables: number[];
  /** Why it has no hooks, if it could not be parsed. */
  problem?: string;
}

export interface MappedFunction {
  name: string;
  file: number;
  line: number;
  endLine: number;
  /** Its sites are those from `entry` up to `end` whose `fn` is this function. */
  entry: number;
  end: number;
  /** The variables of the functions round it, and `this`, in the order of the getters that it passes on entry. */
  outer: number[];
  /** The outer and top-level variables that it names. */
  uses: number[];
  /** The names of those that it calls. */
  calls: string[];
  /** It is written as a field or a method, and so no call names it alone. */
  isMember?: true;
  /** The variables from outside that it assigns or changes, each with the function that declares it, or -1. */
  changes: { name: string; owner: number }[];
  /** It changes some object, if only one of its own. */
  writesObjects?: true;
}

/** A place in a function at which a hook counts. */
export interface Site extends SourceRange {
  /**
   * `again` is where a loop goes round, and `pass` is the start of its body. An `arm` of `?:`, `&&`, `||` or `??` is the
   * first site on its line; any other is a `part`, which is counted but never stopped at.
   */
  kind: 'entry' | 'statement' | 'again' | 'pass' | 'arm' | 'part';
  fn: number;
  /** The function's own variables that can be read here, in the order of the values that the hook passes. */
  locals: number[];
  /** The names of those that are declared further down, and so hide an outer variable. */
  pending: string[];
  /** On a `pass`: the site of the loop's statement. */
  loop?: number;
  /** It is a `throw` statement. */
  throws?: true;
}

interface Variable {
  name: string;
  /** If it is declared as a copy of a field, as in `const { hp } = foe`: the field's name, or `true` if that is computed. */
  field?: string | true;
}

export function fileNumber({ files }: CodeMap, file: string): number {
  const names = files.map((each) => each.file);
  const found = names.indexOf(file);
  if (found < 0) fail('BAD_INPUT', `${file} is not one of the game's own code files.${didYouMean(file, names)}`);
  const { problem } = files[found]!;
  return problem ? fail('BAD_INPUT', `${file} cannot be stepped through: ${problem}`) : found;
}

/** The sites of a file that can be stopped at, by ascending line. The first of a line is the one that counts for it. */
export function sitesByLine({ sites, functions }: CodeMap, file: number): Map<number, number[]> {
  const lines = new Map<number, number[]>();
  sites.forEach(({ kind, fn, line }, id) => {
    if (kind !== 'part' && functions[fn]!.file === file) getOrAdd(lines, line, () => []).push(id);
  });
  return new Map([...lines].sort(([a], [b]) => a - b));
}

/** The sites that can be stopped at on a line, from a column on. Refuses a line that has none. */
export function sitesOnLine(map: CodeMap, { file, line }: SourceLocation, column = 0): number[] {
  const lines = sitesByLine(map, fileNumber(map, file));
  const sites = lines.get(line)?.filter((site) => map.sites[site]!.column >= column) ?? [];
  if (sites.length === 0) {
    const around = [...lines].findLast(
      ([first, ids]) =>
        first < line && ids.some((id) => map.sites[id]!.kind === 'statement' && map.sites[id]!.endLine >= line),
    );
    const next = [...lines.keys()].find((other) => other > line);
    const hint = around ? ` It is part of the one on line ${around[0]}.` : next ? ` The next is on line ${next}.` : '';
    fail(
      'BAD_INPUT',
      `No statement of a function starts at ${file}:${line}${column ? `:${column + 1}` : ''}.${column ? '' : hint}`,
    );
  }
  return sites;
}

/** Every variable that can be named at a site, by its name. */
export function variablesAt({ sites, functions, files, variables }: CodeMap, site: number): Map<string, number> {
  const { fn, locals, pending } = sites[site]!;
  const { outer, file } = functions[fn]!;
  const found = new Map<string, number>();
  for (const id of [...locals, ...outer, ...files[file]!.variables]) {
    const { name } = variables[id]!;
    if (!found.has(name) && !pending.includes(name)) found.set(name, id);
  }
  return found;
}
