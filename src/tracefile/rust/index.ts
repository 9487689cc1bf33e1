import { ValueError } from '../../values/kind.ts';
import { counted } from '../../values/plural.ts';
import type { Header, Step } from '../step.ts';
import { clean, lineAt } from './clean.ts';
import { findDumps, type Dump } from './dumps.ts';
import type { Entry } from './entry.ts';
import { readFlatLog } from './flat-log.ts';
import { toSteps } from './steps.ts';

/** A trace of the `vera-effects` crate as steps. Each note is a sentence for the user about what was found or guessed. */
export interface RustImport {
  header: Header;
  steps: Step[];
  notes: string[];
}

const NO_STATE = 'A Rust trace holds effects only, so it has no state to diff.';
const COUNT_ONLY = /\bTrace \{\s*(?:enabled: \w+,\s*)?entries: \d/;
const EMPTY = /\bTrace \{\s*(?:enabled: \w+,\s*)?entries: \[\]|\{\s*"entries":\s*\[\],\s*"enabled"/;

/**
 * Reads what a Rust game printed, with any other output around it. Gives `undefined` for text that holds no Rust
 * trace, and throws a `ValueError`, with the line and the remedy, for one that cannot be used.
 */
export function importRust(printed: string): RustImport | undefined {
  const text = clean(printed);
  const dumps = findDumps(text);
  const found = dumps.length > 0 ? fromDumps(text, dumps) : fromOtherText(text);
  if (!found) return undefined;
  const header: Header = { game: 'Rust trace', seed: '0', generator: 'chacha8', rng: 0, state: {}, imported: 'rust' };
  return { header, steps: found.steps, notes: [NO_STATE, ...found.notes] };
}

type Found = Omit<RustImport, 'header'>;

function skippedNote(text: string, count: number, first: number): string {
  return `Skipped ${counted(count, 'line')} of other output, starting with line ${lineAt(text, first)}.`;
}

function fromDumps(text: string, dumps: Dump[]): Found {
  const isCut = ({ damage }: Dump): boolean => damage !== undefined && damage.last && !damage.fault.pastLimit;
  const last = dumps.at(-1)!;
  // A dump that was cut within its first entry has nothing to show, and the one before it may.
  const dump = dumps.length > 1 && last.entries.length === 0 && isCut(last) ? dumps.at(-2)! : last;
  const { entries, damage } = dump;
  if (damage && (!isCut(dump) || entries.length === 0)) {
    const place = `line ${lineAt(text, damage.start)}: this Rust trace entry cannot be read`;
    throw new ValueError(`${place}: ${damage.fault.reason}. Print the trace again, or mend or delete that entry.`);
  }

  const notes: string[] = [];
  if (dumps.length > 1) {
    const which = dump === last ? 'the last' : 'the last that has a whole entry';
    notes.push(
      `The text holds ${dumps.length} dumps of a trace. Opened ${which}, from line ${lineAt(text, dump.start)}.`,
    );
  }
  const cutAt = damage?.start ?? dump.cutAt;
  if (cutAt !== undefined) {
    const kept = counted(entries.length, 'entry', 'entries');
    const why = damage ? ` (${damage.fault.reason})` : '';
    notes.push(`The trace is cut off at line ${lineAt(text, cutAt)}${why}. Opened the ${kept} before the cut.`);
  }
  if (dump.skipped > 0) notes.push(skippedNote(text, dump.skipped, dump.firstSkipped));
  const steps = toSteps(entries);
  return { steps, notes: [...notes, ...chainNotes(entries, steps)] };
}

function chainNotes(entries: Entry[], steps: Step[]): string[] {
  let [id, guessed, orphaned, moved] = [0, 0, 0, 0];
  for (const { turn, calls, effects } of steps) {
    for (const record of effects) {
      const call = calls[record.call!]!;
      if (entries[id++]!.turn !== turn) moved++;
      if (call.kind === 'reaction' && call.guessed) guessed++;
      if (call.kind === 'reaction' && call.trigger === null) orphaned++;
    }
  }
  const notes: [number, string][] = [
    [guessed, 'The parent is guessed for %, since several equal effects could have been the trigger.'],
    [orphaned, 'The parent is unknown for %, since the trigger is not among the earlier effects of that turn.'],
    [moved, 'The turn of the trigger is shown for % that a reaction recorded under another turn.'],
  ];
  return notes.filter(([count]) => count > 0).map(([count, note]) => note.replace('%', counted(count, 'effect')));
}

function fromOtherText(text: string): Found | undefined {
  const refuse = (pattern: RegExp, complaint: string): void => {
    const at = text.search(pattern);
    if (at >= 0) throw new ValueError(`line ${lineAt(text, at)}: this Rust trace holds no entries${complaint}`);
  };
  refuse(COUNT_ONLY, ', only their count. Print the trace with `{}`, or print `trace.entries` with `{:?}`.');
  refuse(EMPTY, '. Set `trace.enabled = true` before the game runs, and print it again.');

  const log = readFlatLog(text);
  if (!log) return undefined;
  const notes = ['These effects were printed with no turn or source, so each is a step of its own in turn 0.'];
  if (log.skipped.length > 0) notes.push(skippedNote(text, log.skipped.length, log.skipped[0]!));
  const steps = log.effects.map((effect) => ({
    turn: 0,
    rng: 0,
    calls: [],
    effects: [{ effect, call: null, changes: [] }],
  }));
  return { steps, notes };
}
