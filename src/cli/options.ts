// Parsers for the values of options. Commander puts the option's name before what they throw.
import { InvalidArgumentError } from 'commander';
import { decode } from '../values/encode.ts';
import { findRounded, isJson } from '../values/json-text.ts';
import { SEED_RANGE, toSeed } from '../values/seed.ts';
import { UserError } from '../values/user-error.ts';

function refuse(message: string): never {
  throw new InvalidArgumentError(message);
}

/** Parses an option's value as 0, 1, 2 and so on. */
export function wholeNumber(text: string): number {
  return /^\d{1,15}$/.test(text) ? Number(text) : refuse('Give a whole number, such as 0 or 12.');
}

export function numberFrom(least: number, most: number): (text: string) => number {
  return (text) => (+text >= least && +text <= most ? +text : refuse(`Give a number from ${least} to ${most}.`));
}

export function portOption(text: string): number {
  const port = /^(?:(?:127\.0\.0\.1|localhost):)?(\d{1,5})$/.exec(text)?.[1];
  return port && +port < 2 ** 16 ? +port : refuse('Give a port, such as 9230. Only this computer can reach it.');
}

/** Gives a bare `--inspect` Node's usual port, so that it does not take the next operand for one. */
export function withInspectPort(args: readonly string[]): string[] {
  return args.map((arg, i) =>
    /^--inspect(-brk)?$/.test(arg) && !/^\d+$/.test(args[i + 1] ?? '') ? `${arg}=9229` : arg,
  );
}

export function seedOption(text: string): string {
  return toSeed(text) ?? refuse(`A seed is ${SEED_RANGE}.`);
}

/** Checks game data in JSON. It stays text, since commander turns a parsed `null` into an empty string. */
export function jsonOption(text: string): string {
  if (!isJson(text)) refuse(`Give JSON, in quotes that your shell keeps: '{"level":2}'.`);
  const rounded = findRounded(text);
  if (rounded) refuse(`${rounded.complaint}.`);
  try {
    decode(JSON.parse(text));
    return text;
  } catch (error) {
    if (error instanceof UserError) refuse(`It cannot be read: ${error.message}.`);
    throw error;
  }
}

/** Parses `2/4`: the second of four shares. */
export function shardOption(text: string): { index: number; count: number } {
  const [, index = 0, count = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.map(Number) ?? [];
  return index >= 1 && index <= count ? { index, count } : refuse('Give i/n, with i from 1 to n, such as 2/4.');
}

/** Gathers an option that may be given more than once. */
export function listOption(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** Parses the name of something to write. Elsewhere `-` is standard input, so it must not quietly make a file. */
export function outOption(text: string): string {
  return text === '' || text === '-' ? refuse('Give a path. Standard output has the report.') : text;
}
