import type { Cursor, Problem } from '../../src/server/api.ts';
import { formatValue, printable } from '../../src/values/format.ts';
import { plural } from '../../src/values/plural.ts';
import type { Roll, Tagged } from '../../src/values/tagged.ts';

const NUMBER = new Intl.NumberFormat('en');
const SHORT = new Intl.NumberFormat('en', { notation: 'compact' });

export function figure(value: number): string {
  return NUMBER.format(value);
}

export function shortFigure(value: number): string {
  return SHORT.format(value);
}

export function count(value: number, noun: string): string {
  return `${figure(value)} ${plural(value, noun)}`;
}

export function cursorText({ step, effect }: Cursor): string {
  if (effect !== undefined) return `effect #${effect}`;
  return step === 0 ? 'the start' : `step ${figure(step)}`;
}

/** The last key of a path, as the label of a row in a tree. */
export function keyText(key: unknown): string {
  return typeof key === 'string' ? printable(key) || '""' : formatValue(key, 40);
}

export function rollText({ method, args }: Roll): string {
  return `${method}(${args.join(', ')})`;
}

/** A command's values alone, for a button: `5, 5`. */
export function briefPayload({ type: _type, ...fields }: Tagged): string {
  const values = Object.values(fields);
  const shown = values
    .slice(0, 4)
    .map((value) => (typeof value === 'string' ? printable(shortened(value, 24)) : formatValue(value, 24)));
  return [...shown, ...(values.length > shown.length ? ['…'] : [])].join(', ');
}

/** A move's label, on one line. */
export function labelText(label: string): string {
  return printable(shortened(label, 200));
}

export function labelFailure({ message, file, line }: Problem): string {
  return `“label” failed${file === undefined ? '' : ` at ${file}:${line}`}: ${shortened(message, 200)}`;
}

/** The start of a text, with a sign where there is more. */
export function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}
