// Imports what a Rust game printed: the trace of the `vera-effects` crate, as `Display`, `Debug` or JSON, usually in
// the middle of other output. `clean.ts` strips what terminals and logs add to each line. `dumps.ts` looks for entries
// and groups them into dumps, a dump being one printing of the trace; `entry.ts`, `effect.ts` and `value.ts` parse an
// entry. `steps.ts` groups the last dump's entries into steps, and works out which effect each reaction answered. Text
// with no entries may still be a list of bare effects, which `flat-log.ts` reads.
import { ValueError } from '../../values/kind.ts';
import { counted } from '../../values/plural.ts';
import type { Header } from '../step.ts';
import { clean, lineAt } from './clean.ts';
import { findDumps, type Dump, type Dumps } from './dumps.ts';
import { readFlatLog } from './flat-log.ts';
import type { Reading } from './scanner.ts';
import type { StepBuilder } from './steps.ts';

/** A Rust trace as steps. Each note is a sentence for the user about what was found or guessed. */
export interface RustImport {
  header: Header;
  /** The lines of the steps, in chunks of UTF-8. */
  chunks: Uint8Array[];
  notes: string[];
}

const NO_STATE = 'A Rust trace holds effects only, so it has no state to diff.';
const COUNT_ONLY = /\bTrace \{\s*(?:enabled: \w+,\s*)?entries: \d/;
const EMPTY = /\bTrace \{\s*(?:enabled: \w+,\s*)?entries: \[\]|\{\s*"entries":\s*\[\],\s*"enabled"/;

/**
 * Reads what a Rust game printed, with any other output around it. Gives `undefined` for text that holds no Rust
 * trace, and throws a `ValueError`, with the line and the remedy, for one that cannot be used.
 */
export function* importRust(printed: string): Reading<RustImport | undefined> {
  const text = clean(printed);
  const dumps = yield* findDumps(text);
  const found = dumps ? fromDumps(text, dumps) : yield* fromOtherText(text);
  if (!found) return undefined;
  const header: Header = { game: 'Rust trace', seed: '0', generator: 'chacha8', rng: 0, state: {}, imported: 'rust' };
  if (found.notes.length > 0) header.notes = found.notes;
  return { header, chunks: found.chunks, notes: [NO_STATE, ...found.notes] };
}

type ImportedSteps = Omit<RustImport, 'header'>;

function skippedNote(text: string, count: number, first: number): string {
  return `Skipped ${counted(count, 'line')} of other output, starting with line ${lineAt(text, first)}.`;
}

function fromDumps(text: string, { count, last, previous }: Dumps): ImportedSteps {
  const isCut = ({ damage }: Dump): boolean => damage !== undefined && damage.last && !damage.fault.pastLimit;
  // A dump that was cut within its first entry has nothing to show, and the one before it may.
  const dump = previous && last.count === 0 && isCut(last) ? previous : last;
  const { steps, damage } = dump;
  if (damage && (!isCut(dump) || dump.count === 0)) {
    const place = `line ${lineAt(text, damage.start)}: this Rust trace entry cannot be read`;
    throw new ValueError(`${place}: ${damage.fault.reason}. Print the trace again, or mend or delete that entry.`);
  }

  const notes: string[] = [];
  if (count > 1) {
    const which = dump === last ? 'the last' : 'the last that has a whole entry';
    notes.push(`The text holds ${count} dumps of a trace. Opened ${which}, from line ${lineAt(text, dump.start)}.`);
  }
  const cutAt = damage?.start ?? dump.cutAt;
  if (cutAt !== undefined) {
    const kept = counted(dump.count, 'entry', 'entries');
    const why = damage ? ` (${damage.fault.reason})` : '';
    notes.push(`The trace is cut off at line ${lineAt(text, cutAt)}${why}. Opened the ${kept} before the cut.`);
  }
  if (dump.skipped > 0) notes.push(skippedNote(text, dump.skipped, dump.firstSkipped));
  if (dump.last) steps.add(dump.last);
  return { chunks: steps.finish(), notes: [...notes, ...chainNotes(steps.uncertain)] };
}

function chainNotes({ guessed, orphaned, moved }: StepBuilder['uncertain']): string[] {
  const notes: [number, string][] = [
    [guessed, 'The parent is guessed for %, since several equal effects could have been the trigger.'],
    [orphaned, 'The parent is unknown for %, since the trigger is not among the earlier effects of that turn.'],
    [moved, 'The turn of the trigger is shown for % that a reaction recorded under another turn.'],
  ];
  return notes.filter(([count]) => count > 0).map(([count, note]) => note.replace('%', counted(count, 'effect')));
}

function* fromOtherText(text: string): Reading<ImportedSteps | undefined> {
  const refuse = (pattern: RegExp, complaint: string): void => {
    const at = text.search(pattern);
    if (at >= 0) throw new ValueError(`line ${lineAt(text, at)}: this Rust trace holds no entries${complaint}`);
  };
  refuse(COUNT_ONLY, ', only their count. Print the trace with `{}`, or print `trace.entries` with `{:?}`.');
  refuse(EMPTY, '. Set `trace.enabled = true` before the game runs, and print it again.');

  const log = yield* readFlatLog(text);
  if (!log) return undefined;
  const notes = ['These effects were printed with no turn or source, so each is a step of its own in turn 0.'];
  if (log.skipped.length > 0) notes.push(skippedNote(text, log.skipped.length, log.skipped[0]!));
  return { chunks: log.lines.flush(), notes };
}
