import { equal } from '../../values/equal.ts';
import { ENTRY_START, readEntry, type RustEntry } from './entry.ts';
import { ScanError, limitEntries, READ_AT_ONCE, Scanner, type Reading } from './scanner.ts';
import { StepBuilder } from './steps.ts';

/** One printing of a trace. Positions are in the text that it was found in. */
export interface Dump {
  /** Of the entries before the first damage, if there is any. */
  count: number;
  first?: RustEntry;
  /** Held back from `steps`, since it may turn out to be cut short. */
  last?: RustEntry | undefined;
  steps: StepBuilder;
  /** Of the effects in `steps`. */
  types: Set<string>;
  start: number;
  /** The first entry that could not be read, and whether any came after it. */
  damage?: { start: number; fault: ScanError; last: boolean };
  /** It stops where more was due. */
  cutAt?: number;
  /** How many lines of other output stood between its entries, and where the first did. */
  skipped: number;
  firstSkipped: number;
}

export interface Dumps {
  count: number;
  last: Dump;
  previous: Dump | undefined;
}

const HEADING = /\btrace\b(?: for|.{0,80}:$)|^---- |^test |^running \d|panicked at/im;
/** Tells a damaged entry from other JSON, and from Rust source that a compiler's warning quotes. */
const SOURCE = /"(?:Rule|Reaction)"|(?<!::)\b(?:Rule|Reaction) \{\s*name: "/;
const HALF_A_START = /^(?:T|Tur?|Turn(?: \d+(?::(?: \[\w*)?)?)?|\{(?:"\w*"?)?|TraceEntry)$/;

/** Entries are looked for one by one, so anything may stand around them. Only the last two dumps are kept. */
export function* findDumps(text: string): Reading<Dumps | undefined> {
  const scanner = new Scanner(text);
  const starts = new RegExp(ENTRY_START);
  let dumps: Dumps | undefined;
  let dump: Dump | undefined;
  let listed = false;
  let form = '';
  let end = 0;
  let reread = 0;

  for (let match, count = 1; (match = starts.exec(text)); count++) {
    limitEntries(count);
    const start = match.index;
    if (count % READ_AT_ONCE === 0) yield start / text.length;
    const entry = scanner.attempt(start, readEntry);
    const previous = form;
    const own = text[start] === '{' ? '{' : text.slice(start, start + 2);
    starts.lastIndex = scanner.at;
    if (entry instanceof ScanError) {
      // An entry that lacks a closing bracket swallows the good ones after it, so the search goes back to its next
      // line. It goes back over any text only once, which keeps the time linear.
      const lineEnd = start < reread ? -1 : text.slice(start, entry.at).indexOf('\n');
      starts.lastIndex = lineEnd < 0 ? Math.max(entry.at, start + 1) : start + lineEnd;
      reread = Math.max(reread, entry.at);
      if (own !== 'Tu' && own !== previous && !SOURCE.test(text.slice(start, entry.at + 200))) continue;
    }
    if (!entry) continue;

    const gap = text.slice(end, start);
    form = own;
    const opensList = form !== 'Tu' && gap.trimEnd().endsWith('[');
    if (!dump || form !== previous || opensList || (listed ? closesList(gap, dump) : startsAgain(gap, dump, entry))) {
      dump = { count: 0, steps: new StepBuilder(), types: new Set(), start, skipped: 0, firstSkipped: 0 };
      dumps = { count: (dumps?.count ?? 0) + 1, last: dump, previous: dumps?.last };
      listed = opensList;
    } else
      countSkipped(dump, listed ? gap.replace(',', ' ') : linesOf(gap), end + (listed ? 0 : gap.indexOf('\n') + 1));

    if (dump.damage) dump.damage.last = false;
    else if (entry instanceof ScanError) dump.damage = { start, fault: entry, last: true };
    else add(dump, entry);
    end = starts.lastIndex;
  }
  if (dump && !dump.damage) markCut(dump, text.slice(end), end, listed);
  return dumps;
}

function add(dump: Dump, entry: RustEntry): void {
  if (dump.last) {
    dump.steps.add(dump.last);
    dump.types.add(dump.last.effect.type);
  }
  dump.count++;
  dump.first ??= entry;
  dump.last = entry;
}

const closesList = (gap: string, dump: Dump): boolean => !dump.damage && /^\s*(?:,\s*)?\]/.test(gap);

/** The whole lines of a gap. What stands before an entry on its own line is only a prefix. */
const linesOf = (gap: string): string => gap.slice(gap.indexOf('\n') + 1, gap.lastIndexOf('\n') + 1);

/** Dumps with an entry on each line have no brackets to tell where one ends. */
function startsAgain(gap: string, { first, last }: Dump, entry: RustEntry | ScanError): boolean {
  const between = linesOf(gap).trim();
  if (between && HEADING.test(between)) return true;
  if (entry instanceof ScanError || !last) return false;
  const goesBack = entry.turn < last.turn;
  return between ? goesBack || equal(entry, first) : goesBack && equal(entry, first);
}

function countSkipped(dump: Dump, between: string, at: number): void {
  const first = between.search(/\S/);
  if (first < 0) return;
  if (dump.skipped === 0) dump.firstSkipped = at + first;
  dump.skipped += between.split('\n').filter((line) => line.trim()).length;
}

function markCut(dump: Dump, tail: string, end: number, listed: boolean): void {
  if (listed ? !closesList(tail, dump) : HALF_A_START.test(tail.trim())) dump.cutAt = end + tail.search(/\S|$/);
  if (listed || tail.includes('\n')) return;
  // Cut within its name, `Keeper(Yawn)` would pass for an effect called `Keep`.
  const { effect } = dump.last!;
  const earlier = [...dump.types];
  const bare = Object.keys(effect).length === 1 && !effect.type.includes('.');
  if (bare && !earlier.includes(effect.type) && earlier.some((type) => type.startsWith(effect.type))) {
    dump.last = undefined;
    dump.count--;
    dump.cutAt = end;
  }
}
