import type { CallLines, LineNote, ShownValue, ValuePlace } from '../../../src/server/api.ts';
import { formatPath } from '../../../src/values/path.ts';
import type { ShownLine } from '../../state/code/shown-runs.ts';
import { figure } from '../../state/words.ts';

/** A few words beside a line. */
export interface Chip {
  label: string;
  text?: string;
  /** Where the value stands in the state, if the label does not say. */
  path?: string;
  /** Makes it a link to the value's Why. */
  place?: ValuePlace | undefined;
  tone?: 'good' | 'bad' | 'warn';
}

/** The values of one run of a line: the arguments of a function that starts there, and then what the line did. */
export function valueChips({ stops }: CallLines, line: ShownLine): Chip[] {
  const args = line.frames.flatMap((frame) => frame.args).filter(({ name }) => !name.startsWith('_'));
  const notes = line.stops.flatMap((stop) => stops[stop]!.notes);
  const more = line.stops.reduce((sum, stop) => sum + (stops[stop]!.moreNotes ?? 0), 0);
  const named = [...args, ...notes.flatMap((note) => (note.kind === 'set' ? note.value : []))];
  // A variable that was set straight from the state shows the path itself.
  const covered = new Set(named.map(({ place }) => place && pathText(place)));
  return [
    ...args.filter(isWorthShowing).map((arg) => namedChip(arg.name, arg)),
    ...notes.filter((note) => note.kind !== 'read' || !covered.has(pathText(note.value.place!))).map(noteChip),
    ...(more > 0 ? [{ label: `and ${figure(more)} more` }] : []),
  ];
}

export function pathText({ from, path }: ValuePlace): string {
  return from === 'derived' ? formatPath(['derived', ...path]) : formatPath(path) || 'state';
}

/** The whole state and the generator are passed everywhere, and would crowd out the rest. */
function isWorthShowing({ place, name }: ShownValue & { name: string }): boolean {
  return place?.path.length !== 0 && name !== 'rng' && name !== 'ctx';
}

function namedChip(label: string, { text, size, place }: ShownValue, before?: string): Chip {
  if (!place) return { label, text: before === undefined ? text : `${before} → ${text}` };
  const path = pathText(place);
  // An object of the state is known better by its path than by its first few fields.
  return { label, ...(size === 0 && { text }), ...(path !== label && { path }), place };
}

function noteChip(note: LineNote): Chip {
  switch (note.kind) {
    case 'set':
      return namedChip(note.name, note.value, note.before);
    case 'changed':
      return namedChip(note.name, note.value);
    case 'read':
      return { label: pathText(note.value.place!), text: note.value.text, place: note.value.place };
    case 'wrote':
      return { label: pathText(note.place), text: note.text, place: note.place, tone: 'good' };
    case 'rolled':
      return { label: 'rolled', text: note.text };
    case 'returned':
      return namedChip('returned', note.value);
    case 'threw':
      return { label: 'threw', text: note.text, tone: 'bad' };
  }
}
