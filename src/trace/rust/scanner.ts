import { formatValue } from '../../values/format.ts';
import { ValueError } from '../../values/kind.ts';

/** Each level can become two in the result, which must stay within the depth that game data may have. */
const MAX_NESTING = 200;

/** Long work, which yields the share of the text that it has read. */
export type Reading<T> = Generator<number, T, undefined>;
export const READ_AT_ONCE = 2048;

/** The entries of one turn are held in memory together, at about 800 bytes each. */
export const MAX_ENTRIES = 2_000_000;

export function limitEntries(count: number): void {
  if (count <= MAX_ENTRIES) return;
  const limit = MAX_ENTRIES.toLocaleString('en');
  throw new ValueError(`the text holds more than the limit of ${limit} entries. Keep only the turns that you need.`);
}

/** Text that stops making sense at `at`. Not an `Error`: noise throws many, and their stacks would be the main cost. */
export class ScanError {
  readonly reason: string;
  readonly at: number;
  /** The text is well formed but past a limit, so it cannot be taken for a dump that was cut off. */
  readonly pastLimit: boolean;

  constructor(reason: string, at: number, pastLimit = false) {
    this.reason = reason;
    this.at = at;
    this.pastLimit = pastLimit;
  }
}

const ESCAPES = new Map(
  Object.entries({ n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', 0: '\0', '\\': '\\', '/': '/', '"': '"', "'": "'" }),
);
const CODE_POINT = /u\{[\da-f]{1,6}\}|u[\da-f]{4}|x[\da-f]{2}/iy;
const PLAIN_TEXT = /[^"'\\\n]+/y;

/** A position in text, with the tokens that Rust's `Debug` output and JSON have in common. */
export class Scanner {
  readonly text: string;
  at = 0;
  private depth = 0;

  constructor(text: string) {
    this.text = text;
  }

  /** Runs `read` from a position, and gives back its result or its fault. */
  attempt<T>(at: number, read: (scanner: this) => T): T | ScanError {
    this.at = at;
    this.depth = 0;
    try {
      return read(this);
    } catch (thrown) {
      if (thrown instanceof ScanError) return thrown;
      throw thrown;
    }
  }

  /** Skips white space, and gives the next character: `''` at the end. */
  peek(): string {
    while (this.text.charCodeAt(this.at) <= 32) this.at++;
    return this.text.charAt(this.at);
  }

  /** Consumes what a sticky pattern matches right here. */
  match(pattern: RegExp): string | undefined {
    const from = (pattern.lastIndex = this.at);
    if (!pattern.test(this.text)) return undefined;
    return this.text.slice(from, (this.at = pattern.lastIndex));
  }

  take(char: string): boolean {
    if (this.peek() !== char) return false;
    this.at++;
    return true;
  }

  expect(char: string): void {
    if (!this.take(char)) this.fail(`"${char}"`);
  }

  fail(expected: string): never {
    const [ahead] = this.text.slice(this.at, this.at + 12).split('\n');
    throw new ScanError(`expected ${expected} but found ${ahead ? formatValue(ahead) : 'nothing more'}`, this.at);
  }

  /** Calls `item` for each member of a list with commas, whose opening bracket has been read. */
  each(close: string, item: () => void): void {
    if (++this.depth > MAX_NESTING)
      throw new ScanError(`a value nests deeper than ${MAX_NESTING} levels`, this.at, true);
    while (!this.take(close)) {
      item();
      if (!this.take(',') && this.peek() !== close) this.fail(`"," or "${close}"`);
    }
    this.depth--;
  }

  /** A string or a char, from its opening quote. */
  quoted(): string {
    const quote = this.text[this.at++];
    let result = '';
    for (;;) {
      result += this.match(PLAIN_TEXT) ?? '';
      const char = this.text[this.at];
      if (char === undefined || char === '\n') this.fail('a closing quote');
      this.at++;
      if (char === quote) return result;
      result += char === '\\' ? this.escape() : char;
    }
  }

  private escape(): string {
    const digits = this.match(CODE_POINT);
    const code = digits ? parseInt(digits.slice(digits[1] === '{' ? 2 : 1), 16) : NaN;
    if (code <= 0x10ffff) return String.fromCodePoint(code);
    const char = digits ? undefined : ESCAPES.get(this.text.charAt(this.at));
    if (char === undefined) this.fail('a valid escape');
    this.at++;
    return char;
  }
}
