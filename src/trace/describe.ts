// The parts of a step, each as one printable line.
import type { Change } from '../values/change.ts';
import { formatValue, printable, describeTagged } from '../values/format.ts';
import { formatPath } from '../values/path.ts';
import type { Roll } from '../values/tagged.ts';
import type { Call } from './step.ts';

type Paints = Partial<Record<'dim' | 'green' | 'yellow', (text: string) => string>>;

export function describeCall(call: Call): string {
  return `${call.kind} ${call.kind === 'rule' && call.command ? describeTagged(call.command) : printable(call.name)}`;
}

export function describeRoll({ method, args, result, forced }: Roll): string {
  return `${printable(method)}(${formatValue(args).slice(1, -1)}) = ${formatValue(result)}${forced ? ' (forced)' : ''}`;
}

/** `room` is for a value that was inserted or removed, which has the line to itself. */
export function describeChange({ op, path, before, after }: Change, paints: Paints = {}, room?: number): string {
  const { dim = String, green = String, yellow = String } = paints;
  const place = formatPath(path) || 'the state';
  if (op === 'insert') return `${place} ${green(`+ ${formatValue(after, room)}`)}`;
  if (op === 'remove') return `${place} ${yellow(`− ${formatValue(before, room)}`)}`;
  return `${place} ${dim(formatValue(before))} → ${green(formatValue(after))}`;
}
