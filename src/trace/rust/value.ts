import { setField, type Fields } from '../../values/kind.ts';
import type { Scanner } from './scanner.ts';

export const NAME = /[\p{ID_Start}_]\p{ID_Continue}*/uy;

const FIELD = /(?:r#)?\p{ID_Continue}+/uy;
const BODY = /\(| ?\{/y;
const ELLIPSIS = /\.\./y;
const RANGE = /\.\.=?/y;
const EXHAUSTED = / \(exhausted\)/y;
// A token counts only if its value ends with it: `5ms` and `1..3` are not numbers.
const ENDS = String.raw`(?= *(?:[,)\]}\n]|:(?!:)\s|$))`;
const NUMBER = new RegExp(String.raw`-?\d{1,400}(?:\.\d+)?(?:[eE][+-]?\d+)?${ENDS}`, 'y');
const CONSTANT = new RegExp(`(?:true|false|null|None|NaN|-?inf)${ENDS}`, 'y');
const CONSTANTS: Fields = { true: true, false: false, null: null, None: null, NaN, inf: Infinity, '-inf': -Infinity };

/**
 * One value as `{:?}`, `{:#?}` or serde_json prints it. JSON is read here too, since `JSON.parse` rounds 64-bit
 * integers. Named values take serde's shape for an enum, `{ Name: content }`, so that both forms mostly agree.
 */
export function readValue(scanner: Scanner): unknown {
  scanner.peek();
  const start = scanner.at;
  const value = scanner.text.startsWith('..', start) ? undefined : readSingle(scanner);
  if (!scanner.match(RANGE)) return value;
  // A range is kept as text. Its bounds are read as values, since one may hold a bracket or a comma: `'('..=','`.
  if (!/^[\s,:)\]}]?$/.test(scanner.text.charAt(scanner.at))) readSingle(scanner);
  scanner.match(EXHAUSTED);
  return onOneLine(scanner.text.slice(start, scanner.at));
}

/** Turns what `{:#?}` prints into what `{:?}` does. A line break inside a string is always escaped. */
function onOneLine(text: string): string {
  return text.replace(/([([])\n *|,\n *([)\]])/g, '$1$2').replace(/,\n *(?=\})|\n */g, ' ');
}

function readSingle(scanner: Scanner): unknown {
  const char = scanner.peek();
  if (char === '"' || char === "'") return scanner.quoted();
  if (scanner.take('[')) return readItems(scanner, ']');
  if (scanner.take('(')) return readItems(scanner, ')');
  if (scanner.take('{')) return readMapOrSet(scanner);
  const number = scanner.match(NUMBER);
  if (number) return Number.isSafeInteger(Number(number)) || /[.e]/i.test(number) ? Number(number) : BigInt(number);
  const constant = scanner.match(CONSTANT);
  if (constant) return CONSTANTS[constant];

  const start = scanner.at;
  const name = scanner.match(NAME);
  const body = name === undefined ? undefined : readBody(scanner);
  if (!body) return readOpaque(scanner, start);
  const content: unknown = Array.isArray(body) && body.length === 1 ? body[0] : body;
  // `Some(None)` keeps its wrapper, or it would read as `None`.
  return name === 'Some' && !isNone(content) ? content : { [name!]: content };
}

const isNone = (value: unknown): boolean => value === null || (value as Fields).Some !== undefined;

/** The `(…)` or `{ … }` after a name, where there is one. */
export function readBody(scanner: Scanner): unknown[] | Fields | undefined {
  const open = scanner.match(BODY);
  if (!open) return undefined;
  return open === '(' ? readItems(scanner, ')') : readFields(scanner, () => readValue(scanner));
}

/** The fields of a struct whose brace has been read. The `..` of a struct with hidden fields is passed over. */
export function readFields(scanner: Scanner, read: (field: string) => unknown): Fields {
  const fields: Fields = {};
  scanner.each('}', () => {
    if (scanner.peek() === '.' && scanner.match(ELLIPSIS)) return;
    const field = scanner.match(FIELD) ?? scanner.fail('the name of a field');
    scanner.expect(':');
    setField(fields, field.startsWith('r#') ? field.slice(2) : field, read(field));
  });
  return fields;
}

function readItems(scanner: Scanner, close: string): unknown[] {
  const items: unknown[] = [];
  scanner.each(close, () => items.push(readValue(scanner)));
  return items;
}

function readMapOrSet(scanner: Scanner): unknown {
  const keys: unknown[] = [];
  const values: unknown[] = [];
  scanner.each('}', () => {
    keys.push(readValue(scanner));
    if (keys.length === 1 ? scanner.peek() !== ':' : values.length === 0) return;
    scanner.expect(':');
    values.push(readValue(scanner));
  });
  if (values.length < keys.length) return new Set(keys);
  if (!keys.every((key) => typeof key === 'string')) return new Map(keys.map((key, i) => [key, values[i]]));
  const fields: Fields = {};
  keys.forEach((key, i) => setField(fields, key, values[i]));
  return fields;
}

/** A unit variant, or whatever a `Debug` of its own prints, such as `1.5s` or `PhantomData<(u8, u8)>`: kept as text. */
function readOpaque(scanner: Scanner, start: number): string {
  const { text } = scanner;
  let open = 0;
  for (scanner.at = start; scanner.at < text.length; scanner.at++) {
    const char = text[scanner.at]!;
    if (char === '\n') break;
    if (open === 0 && (',)]}'.includes(char) || (char === ':' && text[scanner.at + 1] === ' '))) break;
    if ('([{<'.includes(char)) open++;
    else if (open > 0 && ')]}>'.includes(char)) open--;
  }
  return scanner.at > start ? text.slice(start, scanner.at).trimEnd() : scanner.fail('a value');
}
