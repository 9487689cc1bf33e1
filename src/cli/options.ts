import { InvalidArgumentError } from 'commander';

/** Parses an option's value as 0, 1, 2 and so on. */
export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('Give a whole number, such as 0 or 12.');
  return Number(text);
}

/** Parses `2/4`: the second of four shares. */
export function shardOption(text: string): { index: number; count: number } {
  const [, index = 0, count = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.map(Number) ?? [];
  if (index < 1 || index > count) throw new InvalidArgumentError('Give i/n, with i from 1 to n, such as 2/4.');
  return { index, count };
}

/** Gathers an option that may be given more than once. */
export function listOption(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** Parses the name of something to write. Elsewhere `-` is standard input, so it must not quietly make a file. */
export function outOption(text: string): string {
  if (text === '' || text === '-') throw new InvalidArgumentError('Give a path. Standard output has the report.');
  return text;
}
