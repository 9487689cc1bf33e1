// The parts of a step, each as one printable line.
import type { Change } from '../values/change.ts';
import { contrastValues, whereText } from '../values/contrast.ts';
import { formatValue, printable, describeTagged } from '../values/format.ts';
import { formatPath, type Path } from '../values/path.ts';
import { counted } from '../values/plural.ts';
import type { Roll } from '../values/tagged.ts';
import type { Call, Edit, Header } from './step.ts';

type Paints = Partial<Record<'dim' | 'green' | 'yellow', (text: string) => string>>;

export function describeCall(call: Call): string {
  return `${call.kind} ${call.kind === 'rule' && call.command ? describeTagged(call.command) : printable(call.name)}`;
}

/** `restoredTo` is as in `PlacedStep`. */
export function describeEdit({ label, gap, restore }: Omit<Edit, 'changes'>, restoredTo?: number): string {
  if (gap !== undefined) return `gap: ${counted(gap, 'step')} not received`;
  return restore === undefined ? `edit ${formatValue(label)}` : `restore ${describeTarget(restoredTo)}`.trimEnd();
}

/** Where a restore went, or nothing if that is not known. */
export function describeTarget(restoredTo: number | undefined): string {
  return restoredTo === undefined ? '' : restoredTo === 0 ? 'to the start' : `to step ${restoredTo}`;
}

/** A trace with no `from` that has had dispatches was written before there was such a field. */
export function describeOrigin({ from, dispatches }: Header): string {
  return from === 'save' ? 'a save' : from || dispatches ? 'mid-game' : 'setup';
}

/** `cards, seed 7, options { decks: 2 }, from a save`. A game that began at `setup` with no options says neither. */
export function describeHeader(header: Header): string {
  const { game, seed, options } = header;
  const origin = describeOrigin(header);
  const parts = [printable(game), `seed ${seed}`];
  if (options !== undefined) parts.push(`options ${formatValue(options, 160)}`);
  if (origin !== 'setup') parts.push(`from ${origin}`);
  return parts.join(', ');
}

export function describeRoll({ method, args, result, forced }: Roll): string {
  return `${printable(method)}(${formatValue(args).slice(1, -1)}) = ${formatValue(result)}${forced ? ' (forced)' : ''}`;
}

/** Where a value came from. Among twins, `from` is their container. */
export function describeMove(from: Path, amongTwins = false): string {
  return `moved from ${formatPath(from)}${amongTwins ? ', as one of several equal ones: its past is not known' : ''}`;
}

/** `room` is for a value that was inserted or removed, which has the line to itself. */
export function describeChange({ op, path, before, after }: Change, paints: Paints = {}, room?: number): string {
  const { dim = String, green = String, yellow = String } = paints;
  const place = formatPath(path) || 'the state';
  if (op === 'insert') return `${place} ${green(`+ ${formatValue(after, room)}`)}`;
  if (op === 'remove') return `${place} ${yellow(`− ${formatValue(before, room)}`)}`;
  const contrast = contrastValues(before, after);
  return `${place} ${dim(contrast.first)} → ${green(contrast.second)}${whereText(contrast)}`;
}
