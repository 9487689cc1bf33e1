import type { Rng } from '../../core/rng.ts';

/** The opening of a group; a class of characters; an escape; a count; or any other character. */
const TOKEN =
  /\((?:\?(?:<?[=!]|<\w+>|:))?|\[(?:\\.|[^\]])*\]|\\(?:[pP]\{.*?\}|u\w{4}|x\w\w|.)|(?:\{\d+,?\d*\}|[*+?])\??|./gsu;
const COUNT = /^(?:\{(\d+)(,?)(\d*)\}|[*+?])/;
const PRINTABLE = Array.from({ length: 95 }, (_, i) => String.fromCharCode(32 + i));
const MOST_EXTRA = 4;

/** A random string for a regular expression. It skips lookarounds and back references, so it may fail to match. */
export function matchingString(pattern: string, rng: Rng): string {
  const tokens: string[] = pattern.match(TOKEN) ?? [];

  /** Reads up to the end of a group, and gives a maker of its strings. */
  function readGroup(): () => string {
    const choices: (() => string)[][] = [[]];
    for (let token = tokens.shift(); token !== undefined && token !== ')'; token = tokens.shift()) {
      const parts = choices.at(-1)!;
      if (token === '|') choices.push([]);
      else if (COUNT.test(token)) parts.push(repeated(parts.pop()!, token));
      else if (/^\(\?<?[=!]/.test(token)) readGroup();
      else if (token.startsWith('(')) parts.push(readGroup());
      else parts.push(() => character(token));
    }
    return () => rng.pick(choices).reduce((text, make) => text + make(), '');
  }

  function repeated(make: () => string, token: string): () => string {
    const [, from, comma, to] = COUNT.exec(token)!;
    const least = Number(from ?? token.startsWith('+'));
    const most = token.startsWith('?') ? 1 : from && !comma ? least : Number(to || Infinity);
    return () => Array.from({ length: rng.int(least, Math.min(most, least + MOST_EXTRA)) }, make).join('');
  }

  function character(token: string): string {
    if (/^(\^|\$|\\[bB1-9])$/.test(token)) return '';
    if (!/^[[\\.]/.test(token)) return token;
    const expression = new RegExp(token, /\\[pP]\{/.test(token) ? 'u' : '');
    // A class may hold only characters beyond ASCII, which it then spells out.
    const spelt = token.replace(/\\[ux]([\da-f]{4}|[\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
    const fitting = [...PRINTABLE, ...spelt].filter((each) => expression.test(each));
    return fitting.length > 0 ? rng.pick(fitting) : '';
  }

  try {
    return readGroup()();
  } catch {
    // It is not a regular expression that JavaScript knows. Strings from the state may still match.
    return '';
  }
}
