// Two long values that are each cut at the same length can look the same. Here both are cut around their difference.
import { strangers } from './entity.ts';
import { identical, sharedKind } from './equal.ts';
import { formatKey, formatValue, openingOf } from './format.ts';
import { hasFields, isObject, kindOf } from './kind.ts';
import { childAt, entriesOf, formatPath, MISSING, sizeOf, type Path, type PathKey } from './path.ts';

/** Two values, each on one printable line. */
export interface Contrast {
  first: string;
  second: string;
  /** Where they first differ, if the lines leave out what comes before: `index 200`, or `[57].name, index 3`. */
  where?: string;
}

type Same = (a: unknown, b: unknown) => boolean;

/** Two texts, the path to the first difference, and its index if it is in a string. */
interface Excerpts {
  texts: [string, string];
  path: Path;
  index?: number | undefined;
}

const CONTEXT = 10;
const LEAST_ROOM = 24;
const DEEPEST_SHOWN = 32;

/**
 * Formats two values in about `room` characters each, so that their difference is in sight. Values that fit are given
 * whole. `same` says which parts are not worth showing, for a `first` that is a pattern.
 */
export function contrastValues(first: unknown, second: unknown, room = 80, same: Same = identical): Contrast {
  const { texts, path, index } = excerpts(first, second, room, same, 0);
  const [a, b] = texts[0] !== texts[1] && looksOf(texts[0]) === looksOf(texts[1]) ? texts.map(inAscii) : texts;
  const contrast: Contrast = { first: a!, second: b! };
  if (index !== undefined) contrast.where = `${path.length > 0 ? `${formatPath(path)}, ` : ''}index ${index}`;
  else if (path.some((key) => typeof key === 'number')) contrast.where = formatPath(path);
  return contrast;
}

/** The same for two texts that differ only in how an accent is encoded, in a kind of space, or in what is invisible. */
function looksOf(text: string): string {
  return text
    .normalize()
    .replace(/\p{Zs}/gu, ' ')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '');
}

function inAscii(text: string): string {
  return text.replace(/[^ -~…]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** What follows the two lines of a contrast: ` (at index 200)`, or nothing. */
export function whereText({ where }: Pick<Contrast, 'where'>): string {
  return where === undefined ? '' : ` (at ${where})`;
}

/** How many items two strings or lists have in common at their start, and then at their end. */
export function commonEnds<T>(a: ArrayLike<T>, b: ArrayLike<T>, same: Same = Object.is): [start: number, end: number] {
  const most = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < most && same(a[start], b[start])) start++;
  while (start + end < most && same(a[a.length - 1 - end], b[b.length - 1 - end])) end++;
  return [start, end];
}

function excerpts(a: unknown, b: unknown, room: number, same: Same, depth: number): Excerpts {
  const plain: Excerpts = { texts: [formatValue(a, room), formatValue(b, room)], path: [] };
  if (!plain.texts.some((text) => text.includes('…')) || same(a, b)) return plain;
  if (typeof a === 'string' && typeof b === 'string')
    return Math.max(a.length, b.length) > room ? strings(a, b, room) : plain;
  if (!isObject(a) || !isObject(b) || strangers(a, b)) return plain;
  const isList = (value: unknown): boolean => kindOf(value) === 'array' || kindOf(value) === 'typed';
  const inner = (x: unknown, y: unknown, left: number): Excerpts =>
    depth < DEEPEST_SHOWN
      ? excerpts(x, y, Math.max(left, LEAST_ROOM), same, depth + 1)
      : { texts: ['…', '…'], path: [] };
  if (isList(a) && isList(b)) return children(a, b, differingIndexes(a as [], b as [], same), room, inner) ?? plain;
  const keyed = sharedKind(a, b) !== undefined || (hasFields(kindOf(a)) && hasFields(kindOf(b)));
  return (keyed && children(a, b, differingKeys(a, b, same), room, inner)) || plain;
}

function strings(a: string, b: string, room: number): Excerpts {
  const [start, end] = commonEnds(a, b);
  const from = start > 2 * CONTEXT || start > room / 2 ? Math.max(0, start - CONTEXT) : 0;
  const excerpt = (text: string): string => {
    // Neither cut may fall between the two halves of an emoji.
    const whole = (at: number): number => (/[\udc00-\udfff]/.test(text[at] ?? '') ? at - 1 : at);
    const to = whole(Math.min(text.length - end + CONTEXT, Math.max(from + room, start + CONTEXT)));
    const kept = text.slice(Math.max(0, whole(from)), to);
    return formatValue(`${from > 0 ? '…' : ''}${kept}${to < text.length ? '…' : ''}`, Infinity);
  };
  return { texts: [excerpt(a), excerpt(b)], path: [], index: from > 0 ? start : undefined };
}

/** A child that differs: its key, and on each side its value or `MISSING`, and its rank among the children. */
interface Differing {
  key: PathKey;
  sides: { value: unknown; rank: number }[];
}

function* differingIndexes(a: unknown[], b: unknown[], same: Same): Generator<Differing> {
  const [start, end] = commonEnds(a, b, same);
  for (let key = start; key < Math.max(a.length, b.length) - end; key++) {
    // With another length, all that follows has shifted, and is left out as the common end.
    const sides = [a, b].map((list) => ({ value: key < list.length - end ? list[key] : MISSING, rank: key }));
    if (sides.some(({ value }) => value === MISSING) || !same(a[key], b[key])) yield { key, sides };
  }
}

function* differingKeys(a: object, b: object, same: Same): Generator<Differing> {
  const ranks = [a, b].map((value) => new Map(Array.from(entriesOf(value), ([key], rank) => [key, rank])));
  const all = Array.from(new Set([...ranks[0]!.keys(), ...ranks[1]!.keys()]), (key): Differing => {
    const side = (value: object, i: number) => ({
      value: childAt(value, key),
      rank: ranks[i]!.get(key) ?? -1,
    });
    return { key, sides: [a, b].map(side) };
  });
  const changed = all.filter(
    ({ sides: [x, y] }) => x!.value === MISSING || y!.value === MISSING || !same(x!.value, y!.value),
  );
  yield* changed.length > 0 ? changed : all.filter(({ sides: [x, y] }) => x!.rank !== y!.rank);
}

/** Both containers with as many of their differing children as fit, and `…` for each run of the others. */
function children(
  a: object,
  b: object,
  differing: Iterable<Differing>,
  room: number,
  inner: (a: unknown, b: unknown, room: number) => Excerpts,
): Excerpts | undefined {
  const shown: { rank: number; text: string }[][] = [[], []];
  let first: Omit<Excerpts, 'texts'> | undefined;
  let left = room;
  for (const { key, sides } of differing) {
    if (first && left < LEAST_ROOM) break;
    const [x, y] = sides.map(({ value }) => value);
    const { texts, path, index } = inner(x, y, left);
    first ??= { path: [key, ...path], index };
    const labelled = texts.map((text, i) => labelOf([a, b][i]!, key) + text);
    sides.forEach(({ value, rank }, i) => value !== MISSING && shown[i]!.push({ rank, text: labelled[i]! }));
    left -= Math.max(...labelled.map(({ length }, i) => (sides[i]!.value === MISSING ? 0 : length))) + 2;
  }
  return first && { ...first, texts: [outline(a, shown[0]!), outline(b, shown[1]!)] };
}

function labelOf(parent: object, key: PathKey): string {
  if (parent instanceof Map) return `${formatValue(key, LEAST_ROOM)} => `;
  return hasFields(kindOf(parent)) ? `${formatKey(String(key), LEAST_ROOM)}: ` : '';
}

function outline(container: object, shown: { rank: number; text: string }[]): string {
  const parts: string[] = [];
  let next = 0;
  for (const { rank, text } of shown.sort((x, y) => x.rank - y.rank)) {
    if (rank > next) parts.push('…');
    parts.push(text);
    next = rank + 1;
  }
  if (next < sizeOf(container)) parts.push('…');
  if (parts.length === 0) return formatValue(container);
  const opening = openingOf(container);
  return `${opening}${parts.join(', ')}${opening.endsWith('[') ? ']' : ' }'}`;
}
