import { classNameOf, listClasses } from '../values/classes.ts';
import { copyLevel } from '../values/clone.ts';
import { hasFields, isAtom, kindOf, MAX_DEPTH, type Kind } from '../values/kind.ts';
import { ANY_KEY, entriesOf, fieldKey, formatPath, type PathKey } from '../values/path.ts';
import { VeraError } from './errors.ts';
import type { Writable } from './game.ts';
import { nodeBehind } from './store/keys.ts';

/** How long an array with holes may be. Past this, an index is being used as an id, and every walk would crawl. */
export const LONGEST_SPARSE = 2 ** 24;
export const TOO_SPARSE = 'an array with over 16 million places, many of them empty. Use a Map';
export const TOO_DEEP = `nested over ${MAX_DEPTH} levels deep. Flatten it into a list`;
const NOT_LISTED = 'is not listed';
const ODD_KEY =
  'a getter, a symbol, a hidden field or a field on a collection, which a copy would lose. Make it an ordinary field of an object';
// Listing the keys of an array costs fifty times as much as copying it, so a longer one gets a cheaper test.
const LONGEST_LISTED = 16;
// Native private members, and the helpers that compilers lower them to.
const PRIVATE_FIELDS = /[\w$)\]?]\.#[a-z_$][\w$]*(?![\w$'"`])|private(Field)?(Get|Add)\w*\(this/i;

/** Says what one game's state, commands and effects may hold, and copies what passes. */
export class GameData {
  readonly classes: Map<string, object>;
  /** Whether instances may have this prototype. */
  readonly allows: (prototype: object) => boolean;

  constructor(table: Record<string, { prototype: object }> | undefined, allows?: GameData['allows']) {
    this.classes = listClasses(table);
    const listed = new Set([...this.classes.values()].filter(canCopy));
    this.allows = allows ?? ((prototype) => listed.has(prototype));
  }

  /**
   * A copy that is free of proxies. It throws `BAD_VALUE` at anything that a copy would lose, with a path that starts
   * at `label`. With `copies`, an object that stands at many paths is copied once. What `keep` gives is not copied.
   */
  copy<T>(root: T, label: string, copies?: Map<unknown, unknown>, keep?: (value: unknown) => unknown): T {
    if (isAtom(root)) return root;
    if (!copies && isPlainRecord(root as object)) return { ...root };
    const trail: unknown[] = [];
    /** A line for each class that is not listed, by its prototype. The copy goes on past these, to name them all. */
    let unlisted: Map<unknown, Unlisted> | undefined;
    const visit = (value: unknown, depth: number): unknown => {
      const source = nodeBehind(value)?.target ?? value;
      let copy = keep?.(source) ?? copies?.get(source);
      if (copy) return copy;
      trail[depth] = source;
      const kind = kindOf(source);
      const problem =
        depth > MAX_DEPTH
          ? TOO_DEEP
          : (this.problemOf(source, kind) ?? (copies && kind === 'typed' && overlap(source as Uint8Array, copies)));
      if (problem) {
        const prototype: unknown = problem.endsWith(NOT_LISTED) && Object.getPrototypeOf(source);
        if (!unlisted?.has(prototype)) {
          const line = describe(trail.slice(0, depth + 1), label, problem);
          if (!prototype) refuse(unlisted, line);
          (unlisted ??= new Map()).set(prototype, { name: classNameOf(source as object), line });
        }
      }
      // Read through its proxy, if it has one, since checked mode follows what a derive or an invariant reads.
      copy = copyLevel(value, kind, visit, depth + 1);
      copies?.set(source, copy);
      return copy;
    };
    const copy = visit(root, 0) as T;
    return unlisted ? refuse(unlisted) : copy;
  }

  /** A copy of a whole state, in which an object that stood at many paths still does. */
  copyState<T>(state: T): T {
    return this.copy(state, '', new Map());
  }

  /** Why a value is not game data, looking no deeper than its own properties. */
  problemOf(value: unknown, kind: Kind = kindOf(value)): string | undefined {
    if (kind === 'foreign') return `a ${typeof value}, which is not game data. Store a name, and look it up in code`;
    const object = value as object;
    if (kind === 'instance' && !this.allows(Object.getPrototypeOf(object) as object)) {
      const problem = classProblem(Object.getPrototypeOf(object) as object);
      return `an instance of ${classNameOf(object)}, which ${problem ? `${problem}, or use a plain object` : NOT_LISTED}`;
    }
    if (kind === 'typed') {
      const { buffer } = object as { buffer: { resizable?: boolean } };
      if (buffer.resizable || 'growable' in buffer)
        return 'a view of memory that is shared or can be resized. Store a slice()';
    }
    if (
      kind === 'array' &&
      (object as []).length > LONGEST_SPARSE &&
      Object.values(object).length < (object as []).length
    ) {
      return TOO_SPARSE;
    }
    return oddKey(object, kind) === undefined ? undefined : ODD_KEY;
  }
}

/** Whether an object has nothing but ordinary fields that hold atoms, as most commands and effects do. */
export function isPlainRecord(value: object): boolean {
  if (Object.getPrototypeOf(value) !== Object.prototype) return false;
  for (const key of Object.getOwnPropertyNames(value)) {
    const field = Object.getOwnPropertyDescriptor(value, key)!;
    if (!field.enumerable || !field.writable || !isAtom(field.value)) return false;
  }
  return Object.getOwnPropertySymbols(value).length === 0;
}

/** An own key that a copy would lose or turn into an ordinary field. */
function oddKey(value: object, kind: Kind): PathKey {
  const [symbol] = Object.getOwnPropertySymbols(value);
  if (symbol) return symbol;
  const listed = kind === 'array' || kind === 'typed';
  const list = value as unknown[];
  if (listed && list.length > LONGEST_LISTED && Object.values(list).length === list.length) {
    // As many values as places proves nothing where some of the places are holes.
    if (!list.includes(undefined)) return undefined;
  }
  for (const key of Object.getOwnPropertyNames(value)) {
    if (kind === 'array' && key === 'length') continue;
    const field = Object.getOwnPropertyDescriptor(value, key)!;
    const expected = listed ? fieldKey(key) !== key : hasFields(kind);
    if (!expected || !field.enumerable || !('value' in field)) return fieldKey(key);
  }
  return undefined;
}

const VIEWS = Symbol();

/** Two views of the same bytes would go their own ways once copied. `copies` keeps the views met, by buffer. */
function overlap(view: Uint8Array, copies: Map<unknown, unknown>): string | undefined {
  if (!copies.has(VIEWS)) copies.set(VIEWS, new Map());
  const views = copies.get(VIEWS) as Map<unknown, Uint8Array[]>;
  const others = views.get(view.buffer) ?? [];
  const before = (a: Uint8Array, b: Uint8Array): boolean => a.byteOffset < b.byteOffset + b.byteLength;
  if (others.some((other) => before(view, other) && before(other, view))) {
    return 'a view of another typed array of the state. Store a slice(), not a subarray()';
  }
  views.set(view.buffer, [...others, view]);
  return undefined;
}

/** `trail` has the objects from the root down to the one at fault. A cycle shows up as one that is too deep. */
function describe(trail: unknown[], label: string, problem: string): string {
  const repeated = trail.findIndex((value, i) => trail.indexOf(value) < i);
  if (repeated > 0) problem = 'an object that contains itself, a cycle. Refer to it by an id';
  const keys = trail.slice(1, repeated > 0 ? repeated + 1 : 24).map((child, i) => {
    for (const [key, item] of entriesOf(trail[i]))
      if ((nodeBehind(item)?.target ?? item) === child && isAtom(key)) return key;
    return ANY_KEY;
  });
  if (problem === ODD_KEY) keys.push(oddKey(trail.at(-1) as object, kindOf(trail.at(-1))));
  return `${formatPath(label ? [label, ...keys] : keys) || 'The state'} is ${problem}.`;
}

interface Unlisted {
  name: string;
  line: string;
}

function refuse(unlisted: Map<unknown, Unlisted> | undefined, ...lines: string[]): never {
  const all = [...(unlisted?.values() ?? [])];
  if (unlisted) {
    lines.push(
      ...all.map(({ line }) => line),
      `Add to the game: classes: { ${all.map(({ name }) => name).join(', ')} }`,
      'For a class that you cannot import, write Name: anInstance.constructor.',
    );
  }
  throw Object.assign(new VeraError('BAD_VALUE', lines.join('\n')), unlisted && { fact: lines[0] });
}

const ANY_CLASS = new GameData(undefined, canCopy);

/** A deep copy that is free to write to. Unlike `structuredClone`, it takes guarded state and keeps classes. */
export function clone<T>(value: T): Writable<T> & T {
  return ANY_CLASS.copy(value, 'value') as Writable<T> & T;
}

const copyable = new WeakMap<object, boolean>();

/** Whether the instances of a class keep all that they hold in ordinary fields. */
export function canCopy(prototype: object): boolean {
  if (!copyable.has(prototype)) copyable.set(prototype, !classProblem(prototype));
  return copyable.get(prototype)!;
}

function classProblem(prototype: object | null): string | undefined {
  for (let link = prototype; link && link !== Object.prototype; link = Object.getPrototypeOf(link) as object | null) {
    const source = Object.hasOwn(link, 'constructor') ? String(link.constructor) : '';
    if (PRIVATE_FIELDS.test(source)) return 'has #private fields that cannot be copied. Make them ordinary fields';
    if (/^function \w*\(\) \{\s*\[native code\]/.test(source))
      return 'is built in and cannot be copied. Store its data';
  }
  return undefined;
}
