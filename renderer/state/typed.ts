// Reading values that the user typed. Text that cannot be taken exactly as it stands is refused with a `UserError`.
import { encode, parse } from '../../src/values/encode.ts';
import { formatValue } from '../../src/values/format.ts';
import { findRounded } from '../../src/values/json-text.ts';
import { UserError } from '../../src/values/user-error.ts';

const NUMBER = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;

export function jsonText(value: unknown): string {
  return JSON.stringify(encode(value), null, 2);
}

export function parseNumber(text: string): number {
  if (!NUMBER.test(text) || !Number.isFinite(Number(text)))
    throw new UserError(`${formatValue(text)} is not a number. Write it like 3, -1 or 0.5.`);
  refuseRounded(text.trim().replace(/^[+-]?\./, '0.'));
  // Adding 0 turns -0 into 0.
  return Number(text) + 0;
}

/** Reads JSON, or a number as people write it, such as `.5`. */
export function parseTyped(text: string): unknown {
  if (NUMBER.test(text)) return parseNumber(text);
  try {
    const value = parse(text);
    refuseRounded(text);
    return value;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    if (!text.trim()) throw new UserError('Give a value as JSON, such as 3, "text" or null.');
    if (/^\s*[[{"]/.test(text)) throw new UserError(error.message);
    throw new UserError(
      `This is not JSON. Text goes in double quotes, as in ${formatValue(text.trim())}, and a list in [ ].`,
    );
  }
}

function refuseRounded(json: string): void {
  const rounded = findRounded(json);
  if (rounded) throw new UserError(`${rounded.complaint}.`);
}
