import { encode } from '../values/encode.ts';
import { isObject, type Fields } from '../values/kind.ts';

const QUOTE = 34;
const COMMA = 44;
const ZERO = 48;
const BACKSLASH = 92;
// Past these, built-in functions have made up for what they cost to call.
const LONGEST_STRING = 80;
const DEEPEST = 6;
const FIRST_ROOM = 2 ** 12;
const MOST_ROOM_KEPT = 2 ** 22;

/**
 * Builds JSON text as bytes, which suits the many small pieces of a step. What is not small and plain it leaves to
 * `encode` and `JSON.stringify`. With those two alone, `record()` takes 2.8 s for a million effects in place of 2.0.
 */
export class JsonWriter {
  private bytes = new Uint8Array(FIRST_ROOM);
  private readonly encoder = new TextEncoder();
  private readonly decoder = new TextDecoder();
  /** In bytes. */
  length = 0;

  /** Drops all after the first `kept` bytes. An error or a timeout may have left the text half written. */
  clear(kept = 0): this {
    if (kept === 0 && this.bytes.length > MOST_ROOM_KEPT) this.bytes = new Uint8Array(FIRST_ROOM);
    this.length = kept;
    return this;
  }

  text(): string {
    return this.decoder.decode(this.bytes.subarray(0, this.length));
  }

  /** Punctuation and keys, in ASCII. */
  raw(text: string): this {
    const bytes = this.room(text.length);
    let at = this.length;
    for (let i = 0; i < text.length; i++) bytes[at++] = text.charCodeAt(i);
    this.length = at;
    return this;
  }

  /** `lead` and the value, or nothing for `undefined`. */
  optional(lead: string, value: unknown): this {
    return value === undefined ? this : this.raw(lead).value(value);
  }

  /** What `stringify` would give. */
  value(value: unknown, depth = 0): this {
    if (typeof value === 'number' && value > 0 && value < 2 ** 30 && (value | 0) === value)
      return this.digits(value | 0);
    return typeof value === 'string' && this.string(value) ? this : this.other(value, depth);
  }

  private other(value: unknown, depth: number): this {
    const start = this.length;
    if (isObject(value)) {
      if (depth < DEEPEST && (Array.isArray(value) ? this.items(value, depth + 1) : this.fields(value, depth + 1)))
        return this;
    } else if (Object.is(value, 0)) return this.char('0');
    else if (typeof value === 'number' && value < 0 && value > -(2 ** 30)) return this.char('-').value(-value);
    else if (typeof value === 'boolean' || value === null) return this.raw(String(value));
    const text = JSON.stringify(encode(value, depth));
    this.length = start;
    this.length += this.encoder.encodeInto(text, this.room(3 * text.length).subarray(start)).written;
    return this;
  }

  private digits(value: number): this {
    const bytes = this.room(10);
    let at = this.length;
    for (let rest = value; rest >= 10; rest = (rest / 10) | 0) at++;
    this.length = at + 1;
    for (let rest = value; rest > 0; rest = (rest / 10) | 0) bytes[at--] = ZERO + (rest % 10);
    return this;
  }

  private string(text: string): boolean {
    if (text.length > LONGEST_STRING) return false;
    const bytes = this.room(text.length + 2);
    let at = this.length;
    bytes[at++] = QUOTE;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code < 32 || code > 126 || code === QUOTE || code === BACKSLASH) return false;
      bytes[at++] = code;
    }
    bytes[at++] = QUOTE;
    this.length = at;
    return true;
  }

  private items(items: unknown[], depth: number): this | undefined {
    this.char('[');
    for (let i = 0; i < items.length; i++) {
      // It may be a hole, which `encode` tells apart.
      if (items[i] === undefined) return undefined;
      this.value(items[i], depth).char(',');
    }
    return this.close(']');
  }

  private fields(fields: object, depth: number): this | undefined {
    if (Object.getPrototypeOf(fields) !== Object.prototype) return undefined;
    this.char('{');
    for (const key in fields) {
      if (key === '$' || !this.string(key)) return undefined;
      this.char(':')
        .value((fields as Fields)[key], depth)
        .char(',');
    }
    return this.close('}');
  }

  char(char: string): this {
    this.room(1)[this.length++] = char.charCodeAt(0);
    return this;
  }

  /** Ends a list whose items were each followed by a comma. */
  close(bracket: string): this {
    if (this.bytes[this.length - 1] === COMMA) this.length--;
    return this.char(bracket);
  }

  private room(count: number): Uint8Array {
    return this.length + count > this.bytes.length ? this.grow(count) : this.bytes;
  }

  private grow(count: number): Uint8Array {
    const bytes = new Uint8Array(2 * this.length + count);
    bytes.set(this.bytes.subarray(0, this.length));
    return (this.bytes = bytes);
  }
}
