// Checks on JSON text for what `JSON.parse` would get wrong or choke on.

const LONG = 16;
const QUOTE = 0x22;
// The codes of the braces, which are 32 above those of the square brackets.
const OPEN = 0x7b;
const CLOSE = 0x7d;
const TOKEN_START = /["\d]/g;
const NUMBER = /[\d.eE+-]+/y;

/** The first integer in valid JSON text that a `number` cannot hold, as a complaint with its remedy. */
export function findRounded(text: string): { at: number; complaint: string } | undefined {
  if (!hasLongDigits(text)) return undefined;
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

/** Whether `LONG` digits stand in a row. Such a run covers one of every `LONG` characters, so it tests only those. */
function hasLongDigits(text: string): boolean {
  for (let at = LONG - 1; at < text.length; at += LONG) {
    if (!isDigit(text.charCodeAt(at))) continue;
    let start = at;
    while (start > 0 && isDigit(text.charCodeAt(start - 1))) start--;
    while (at + 1 < text.length && isDigit(text.charCodeAt(at + 1))) at++;
    if (at - start + 1 >= LONG) return true;
  }
  return false;
}

const isDigit = (code: number): boolean => code >= 48 && code <= 57;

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
