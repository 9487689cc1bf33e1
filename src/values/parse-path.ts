import { formatValue } from './format.ts';
import { ValueError } from './kind.ts';
import { ANY_KEY, fieldKey, MISSING, type PathKey } from './path.ts';

const NAME = /\.?([\p{ID_Continue}$]+)/uy;
const BRACKET = /\[\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^\]\s"']+)\s*\]/y;
const WORDS = new Map<string, PathKey>([
  ['*', ANY_KEY],
  ['true', true],
  ['false', false],
  ['null', null],
  ['undefined', undefined],
  ['NaN', NaN],
]);

/** Reads what `formatPath` writes. Throws a `ValueError` that names the column. */
export function parsePath(source: string): PathKey[] {
  const text = source.trim();
  const path: PathKey[] = [];
  for (let at = 0; at < text.length;) {
    const pattern = text[at] === '[' ? BRACKET : NAME;
    pattern.lastIndex = at;
    const token = pattern === BRACKET || at === 0 || text[at] === '.' ? pattern.exec(text)?.[1] : undefined;
    const key = token === undefined ? MISSING : pattern === NAME ? fieldKey(token) : bracketKey(token);
    if (key === MISSING) {
      throw new ValueError(
        `cannot read the path ${formatValue(text)} at column ${at + 1}: ` +
          'write it like player.hp, enemies[3].hp or stock["iron bar"]',
      );
    }
    path.push(key);
    at = pattern.lastIndex;
  }
  return path;
}

function bracketKey(token: string): PathKey {
  if (WORDS.has(token)) return WORDS.get(token);
  if (/^-?\d+n$/.test(token)) return BigInt(token.slice(0, -1));
  if (!/^["']/.test(token)) return Number.isNaN(Number(token)) ? MISSING : Number(token);
  const body = token.slice(1, -1).replace(/\\.|"/g, (part) => (part === '"' ? '\\"' : part === "\\'" ? "'" : part));
  try {
    return JSON.parse(`"${body}"`);
  } catch {
    return MISSING;
  }
}
