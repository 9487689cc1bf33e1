import type { Cursor } from '../../src/server/api.ts';
import { formatValue, printable } from '../../src/values/format.ts';
import { plural } from '../../src/values/plural.ts';
import type { Roll, Tagged } from '../../src/values/tagged.ts';

const NUMBER = new Intl.NumberFormat('en');

export function figure(value: number): string {
  return NUMBER.format(value);
}

export function count(value: number, noun: string): string {
  return `${figure(value)} ${plural(value, noun)}`;
}

export function cursorText({ step, effect }: Cursor): string {
  if (effect !== undefined) return `effect #${effect}`;
  return step === 0 ? 'the start' : `step ${figure(step)}`;
}

export function rollText({ method, args }: Roll): string {
  return `${method}(${args.join(', ')})`;
}

/** A command's values alone, for a button: `5, 5`. */
export function briefPayload({ type: _type, ...fields }: Tagged): string {
  return Object.values(fields)
    .slice(0, 4)
    .map((value) => (typeof value === 'string' ? printable(value.slice(0, 24)) : formatValue(value, 24)))
    .join(', ');
}
