import jsTokens, { type Token } from 'js-tokens';

/** A longer line, such as a table of data, is cut. */
const LONGEST_LINE = 1000;
const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;
const KEYWORDS = new Set(
  `as async await break case catch class const continue default delete do else enum export extends finally for from
  function if implements import in instanceof interface let new of readonly return satisfies static super switch this
  throw try type typeof var void while yield`.split(/\s+/),
);
const CONSTANTS = new Set(['true', 'false', 'null', 'undefined', 'NaN', 'Infinity']);

export interface Piece {
  text: string;
  kind: 'keyword' | 'string' | 'number' | 'comment' | 'plain';
}

/** The text of the line that a landmark was made of. */
export function statementIn(landmark: string): string {
  return landmark.split('\n')[1] ?? '';
}

/** The text of one of the game's files. It is coloured only as far down as it has been looked at. */
export class SourceFile {
  readonly file: string;
  readonly lines: string[];
  /** The lines that have a count, and can be a breakpoint. */
  readonly countable: ReadonlySet<number>;
  readonly #coloured: Piece[][] = [[]];
  readonly #pieces: Iterator<Piece>;

  constructor(file: string, text: string, countable: number[]) {
    this.file = file;
    this.lines = text.split(LINE_BREAK);
    if (this.lines.length > 1 && this.lines.at(-1) === '') this.lines.pop();
    this.countable = new Set(countable);
    this.#pieces = piecesOf(text);
  }

  /** What `find` knows a line by in another version of the file. It is text, so that it can be stored. */
  landmarkOf(line: number): string {
    const texts = this.#textsRound(line);
    const twins = this.#linesWith(texts[1]!);
    const rival = [...this.countable].reduce(
      (best, other) => (other === line ? best : Math.max(best, this.#likeness(other, texts))),
      0,
    );
    return [...texts, rival, twins.indexOf(line), twins.length].join('\n');
  }

  /** Where a line that stood at `was` stands now, or nothing if that cannot be told. With no landmark, it is `was`. */
  find(landmark: string, was: number): number | undefined {
    if (!landmark) return was;
    const texts = landmark.split('\n');
    const [rival = 0, nth = 0, twinCount] = texts.slice(3).map(Number);
    let best = { line: was, score: 0 };
    for (const line of this.countable) {
      const score = this.#likeness(line, texts);
      const isNearer = Math.abs(line - was) < Math.abs(best.line - was);
      if (score > best.score || (score === best.score && isNearer)) best = { line, score };
    }
    if (best.score > rival) return best.line;
    // Another line was as good a match before the edit, so only the order of the lines with this text can tell.
    const twins = this.#linesWith(texts[1]!);
    return twins.length === twinCount ? twins[nth] : undefined;
  }

  /** Lines count from 1. */
  piecesOn(line: number): Piece[] {
    const text = this.lines[line - 1]!;
    if (text.length > LONGEST_LINE) return [{ text: `${text.slice(0, LONGEST_LINE)}…`, kind: 'plain' }];
    const coloured = this.#coloured;
    while (coloured.length <= line) {
      const next = this.#pieces.next();
      if (next.done) break;
      next.value.text.split(LINE_BREAK).forEach((part, index) => {
        if (index > 0) coloured.push([]);
        const last = coloured.at(-1)!.at(-1);
        if (last?.kind === next.value.kind) last.text += part;
        else if (part) coloured.at(-1)!.push({ text: part, kind: next.value.kind });
      });
    }
    return coloured[line - 1]!;
  }

  #textOf(line: number): string {
    return this.lines[line - 1]?.trim().slice(0, 200) ?? '';
  }

  #textsRound(line: number): string[] {
    return [line - 1, line, line + 1].map((each) => this.#textOf(each));
  }

  #linesWith(text: string): number[] {
    return [...this.countable].filter((line) => this.#textOf(line) === text);
  }

  /** A line that was itself edited is known by both of its neighbours. */
  #likeness(line: number, texts: string[]): number {
    const [above, own, below] = this.#textsRound(line).map((text, index) => Number(text === texts[index]));
    return own || (above && below) ? 1.5 * own! + above! + below! : 0;
  }
}

function* piecesOf(text: string): Generator<Piece> {
  let at = 0;
  try {
    for (const token of jsTokens(text)) {
      const end = at + token.value.length;
      // A word such as `type` or `from` is often the name of a field.
      const isField = text[end] === ':' || (text[at - 1] === '.' && text[at - 2] !== '.');
      yield { text: token.value, kind: kindOf(token, isField) };
      at = end;
    }
  } catch {
    // A token of millions of characters overflows the stack of a regular expression.
    yield { text: text.slice(at), kind: 'plain' };
  }
}

function kindOf({ type, value }: Token, isField: boolean): Piece['kind'] {
  if (type.endsWith('Comment')) return 'comment';
  if (/String|Template|RegularExpression/.test(type)) return 'string';
  if (type === 'NumericLiteral' || CONSTANTS.has(value)) return 'number';
  return KEYWORDS.has(value) && !isField ? 'keyword' : 'plain';
}
