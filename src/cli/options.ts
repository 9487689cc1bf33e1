import { InvalidArgumentError } from 'commander';

/** Parses an option's value as 0, 1, 2 and so on. */
export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('Give a whole number, such as 0 or 12.');
  return Number(text);
}
