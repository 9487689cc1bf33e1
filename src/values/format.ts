import { classNameOf } from './classes.ts';
import { kindOf, type Fields } from './kind.ts';

// Control characters, line separators and direction overrides: all that can move a cursor or reorder text.
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const BEYOND_ASCII = /[^ -~]/;
const DEEPEST_SHOWN = 32;

/** Text that is safe to print: every character that a terminal would act on is written as its escape. */
export function printable(text: string): string {
  // Nearly all text is plain, and a test is far quicker than a replacement that finds nothing.
  if (!BEYOND_ASCII.test(text)) return text;
  return text.replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function isIdentifier(name: string): boolean {
  return /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name);
}

/** A value on one printable line, cut with `…` at about `room` characters. The cost follows `room`, not the value. */
export function formatValue(value: unknown, room = 80, depth = 0): string {
  const inner = (item: unknown, left: number): string => formatValue(item, left, depth + 1);
  const list = <T>(items: Iterable<T>, close: string, show: (item: T, left: number) => string): string => {
    const open = openingOf(value as object);
    let text = '';
    for (const item of items) {
      const left = room - open.length - text.length;
      if (text) text += ', ';
      if (left < 4 || depth > DEEPEST_SHOWN) return `${open}${text}…${close}`;
      text += show(item, left);
    }
    return text ? open + text + close : open.trimEnd() + close.trim();
  };

  switch (kindOf(value)) {
    case 'atom':
    case 'foreign':
      return formatAtom(value, room);
    case 'date':
      return `Date(${(value as Date).toJSON() ?? 'invalid'})`;
    case 'array':
    case 'typed':
      return list(value as Iterable<unknown>, ']', inner);
    case 'set':
      return list(value as Set<unknown>, ' }', inner);
    case 'map':
      return list(value as Map<unknown, unknown>, ' }', ([k, v], left) => `${inner(k, left)} => ${inner(v, left)}`);
    default:
      return list(Object.keys(value as Fields), ' }', (key, left) => {
        return `${formatKey(key, left)}: ${inner((value as Fields)[key], left - key.length)}`;
      });
  }
}

/** What comes before a container's first child: `[`, `{ `, `Map { `. */
export function openingOf(container: object): string {
  const kind = kindOf(container);
  if (kind === 'array' || kind === 'object') return kind === 'array' ? '[' : '{ ';
  if (kind === 'map' || kind === 'set') return kind === 'map' ? 'Map { ' : 'Set { ';
  return `${printable(classNameOf(container))}${kind === 'typed' ? ' [' : ' { '}`;
}

/** A field's name, in quotes where it needs them. */
export function formatKey(name: string, room: number): string {
  return isIdentifier(name) ? name : formatAtom(name, room);
}

function formatAtom(value: unknown, room: number): string {
  if (typeof value === 'string') {
    const kept = Math.max(room, 12);
    return printable(JSON.stringify(value.length > kept ? `${value.slice(0, kept - 1)}…` : value));
  }
  if (typeof value === 'function') return 'a function';
  return typeof value === 'bigint' ? `${value}n` : Object.is(value, -0) ? '-0' : printable(String(value));
}

/** A command's or effect's fields without its `type`: `x 5 y 5 kind "wolf"`. */
export function formatPayload(tagged: object, room = 80): string {
  let text = '';
  for (const [key, value] of Object.entries(tagged)) {
    if (key === 'type') continue;
    if (text.length >= room) return `${text} …`;
    text += `${text && ' '}${printable(key)} ${formatValue(value, room - text.length - key.length)}`;
  }
  return text;
}

/** A command or an effect on one line: `Attack x 5 y 5`. */
export function describeTagged(tagged: { readonly type: string }, room?: number): string {
  return `${printable(tagged.type)} ${formatPayload(tagged, room)}`.trimEnd();
}
