// Checks on JSON text for what `JSON.parse` would get wrong or choke on.

/** Every integer with fewer digits is exact. */
const LONG = 16;
// Spelt out, since V8 runs it twice as fast as `\d{16}`, and every line of a trace is tested.
const LONG_DIGITS = new RegExp(String.raw`\d`.repeat(LONG));
const QUOTE = 0x22;
// The codes of the braces, which are 32 above those of the square brackets.
const OPEN = 0x7b;
const CLOSE = 0x7d;
const TOKEN_START = /["\d]/g;
const NUMBER = /[\d.eE+-]+/y;

/** The first integer in valid JSON text that a `number` cannot hold, as a complaint with its remedy. */
export function findRounded(text: string): { at: number; complaint: string } | undefined {
  if (!LONG_DIGITS.test(text)) return undefined;
  TOKEN_START.lastIndex = 0;
  while (TOKEN_START.test(text)) {
    const at = (NUMBER.lastIndex = TOKEN_START.lastIndex - 1);
    TOKEN_START.lastIndex = NUMBER.test(text) ? NUMBER.lastIndex : stringEnd(text, at);
    if (TOKEN_START.lastIndex - at < LONG) continue;
    const digits = text.slice(at, TOKEN_START.lastIndex);
    if (!/^\d+$/.test(digits) || isExact(digits)) continue;
    const shown = `${text[at - 1] === '-' ? '-' : ''}${digits.length > 40 ? `${digits.slice(0, 39)}…` : digits}`;
    return { at, complaint: `${shown} is too large to be an exact number: write {"$":"bigint","v":"${shown}"}` };
  }
  return undefined;
}

/** JavaScript writes a large number with the fewest digits that tell it apart, and then zeros. */
function isExact(digits: string): boolean {
  const number = Number(digits);
  return String(number) === digits || (Number.isFinite(number) && BigInt(number) === BigInt(digits));
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

export function nestsDeeperThan(text: string, most: number): boolean {
  for (let at = 0, depth = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = stringEnd(text, at) - 1;
    else if ((code | 32) === CLOSE) depth--;
    else if ((code | 32) === OPEN && ++depth > most) return true;
  }
  return false;
}

export function stringEnd(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text[before] === '\\') before--;
    if ((at - before) % 2 === 1) return at + 1;
  }
  return text.length;
}
