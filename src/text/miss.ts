import { printable } from '../values/format.ts';
import type { Miss } from '../match/match-effects.ts';
import { PLAIN } from './step.ts';

/** A failed check: what went wrong, then what was expected, what was there, and what came nearest. */
export function missLines({ message, expected, actual, nearest }: Miss, { green, red, yellow } = PLAIN): string[] {
  const lines = (text: string): string[] => text.split('\n').map(printable);
  const row = (label: string, text: string | undefined, paint: (text: string) => string): string[] =>
    text === undefined ? [] : lines(text).map((line, i) => `  ${(i === 0 ? label : '').padEnd(10)}${paint(line)}`);
  return [
    ...lines(message).map((line, i) => (i === 0 ? line : `  ${line}`)),
    ...row('expected:', expected, green),
    ...row('actual:', actual, red),
    ...row('nearest:', nearest, yellow),
  ];
}
