import type { CodeMap } from '../../stepping/code-map.ts';
import type { Step } from '../../trace/step.ts';
import type { Change } from '../../values/change.ts';
import { isObject } from '../../values/kind.ts';
import { entriesOf, sizeOf, valueAt, type Path } from '../../values/path.ts';
import type { Archive, Group } from './archive.ts';

/** A place in the state. The elements of a long list, and the keys of a large table, share one. */
interface Field {
  /** One of the paths that it stands for. */
  path: Path;
  /** Whether it stands for no other. */
  exact: boolean;
  children: Map<unknown, Field>;
  values?: Group;
  sizes?: Group;
  contents?: Group;
  /** Whether it has ever gone down. One that has not, such as a count of turns, is a clock. */
  falls: boolean;
  /** The other numbers that some effect writes along with this one. */
  pairs: { first: Field; second: Field; group: Group }[];
}

const ANY = Symbol('any');
const MOST_KEYS = 64;
const MOST_INDEXES = 12;
const MOST_FIELDS = 2000;
const MOST_CHANGES = 16;
const MOST_PAIRED = 5;
const MOST_PASSES = 16;
const EXACT_UP_TO = 32;
const MOST_EXACT = 200;
const MOST_CONTENTS = 10;

/**
 * Tells the archive what a step reached: the blocks of code that ran and how often each loop went round, the values and
 * sizes that fields took, what a small list or object holds as a whole, and the values of two fields together where one
 * effect writes both, as with an x and a y.
 */
export class Novelty {
  private readonly archive: Archive;
  private readonly map: CodeMap;
  private readonly root: Field = newField([], true);
  private readonly functions: Group[] = [];
  /** By the type of an effect, the first few numbers that it has written. */
  private readonly written = new Map<string, Field[]>();
  private fields = 0;

  constructor(archive: Archive, map: CodeMap) {
    [this.archive, this.map] = [archive, map];
  }

  readonly block = (site: number, count: number): void => {
    const { kind, fn } = this.map.sites[site]!;
    const passes = kind === 'pass' || kind === 'entry' ? Math.min(count, MOST_PASSES) : 0;
    this.archive.visit((this.functions[fn] ??= this.archive.group('code')), site * (MOST_PASSES + 1) + passes);
  };

  /** `state` is as the step left it. */
  changes({ effects }: Step, state: unknown): void {
    for (const { effect, changes } of effects) {
      let written = this.written.get(effect.type);
      if (!written) this.written.set(effect.type, (written = []));
      for (let i = 0; i < changes.length && i < MOST_CHANGES; i++) this.change(changes[i]!, state, written);
    }
  }

  private change({ op, path, before, after }: Change, state: unknown, written: Field[]): void {
    const { archive } = this;
    let holder = this.root;
    for (let depth = 0; depth < path.length - 1; depth++) holder = this.child(holder, path, depth, false);
    const field = this.child(holder, path, path.length - 1, op === 'set' && !isObject(after));
    const container = path.length > 1 && (op !== 'set' || holder.exact) ? valueAt(state, path.slice(0, -1)) : undefined;
    if (isObject(container)) {
      const size = sizeOf(container);
      if (op !== 'set') archive.visit((holder.sizes ??= archive.group('value')), classOf(size));
      if (holder.exact && size <= MOST_CONTENTS) this.contents(holder, container);
    }
    if (isObject(after) && field.exact && sizeOf(after) <= MOST_CONTENTS) this.contents(field, after);
    field.values ??= archive.group('value');
    // A number that goes up and down may be a place on a map, where each value counts.
    const isExact = field.falls && Number.isInteger(after) && field.values.entries.length < MOST_EXACT;
    if (!isObject(after)) archive.visit(field.values, isExact ? after : classOf(after));
    // What kind of thing was stored is most often told by its words.
    else if (!ArrayBuffer.isView(after))
      for (const part of Object.values(after).slice(0, MOST_CHANGES))
        if (typeof part === 'string') archive.visit(field.values, classOf(part));

    if (typeof after !== 'number' || !field.exact) return;
    field.falls ||= after < (before as number);
    if (written.length < MOST_PAIRED && !written.includes(field)) {
      for (const first of written) {
        if (first.pairs.some((pair) => pair.first === field || pair.second === field)) continue;
        const pair = { first, second: field, group: archive.group('combination') };
        for (const each of [first, field]) each.pairs.push(pair);
      }
      written.push(field);
    }
    for (const { first, second, group } of field.pairs) {
      if (!first.falls || !second.falls) continue;
      const [a, b] = [valueAt(state, first.path), valueAt(state, second.path)];
      if (typeof a === 'number' && typeof b === 'number') archive.visit(group, Math.round(a) * 4096 + Math.round(b));
    }
  }

  private contents(field: Field, container: object): void {
    let sum = 0;
    const isList = Array.isArray(container);
    // A sum is the same in any order, as the things in a bag are.
    for (const [key, value] of entriesOf(container)) {
      if (typeof value === 'number' && !isList && field.children.get(key)?.falls === false) continue;
      const word = isObject(value) ? Object.values(value).find((part) => typeof part === 'string') : value;
      sum = (sum + hashOf(`${isList ? '' : String(key)} ${String(classOf(word))}`)) | 0;
    }
    this.archive.visit((field.contents ??= this.archive.group('combination')), sum);
  }

  /** With `byIndex`, the first few elements of a list are fields of their own, as in a row of switches. */
  private child(holder: Field, path: Path, depth: number, byIndex: boolean): Field {
    const { children } = holder;
    const given = path[depth];
    const isOwn = typeof given === 'number' ? byIndex && given < MOST_INDEXES : !isObject(given);
    const key =
      isOwn && (children.has(given) || (children.size < MOST_KEYS && this.fields < MOST_FIELDS)) ? given : ANY;
    let child = children.get(key);
    if (!child) {
      children.set(key, (child = newField(path.slice(0, depth + 1), holder.exact && key !== ANY)));
      this.fields++;
    }
    return child;
  }
}

function hashOf(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x2c1b3c6d) ^ (hash >>> 15);
  return hash;
}

function newField(path: Path, exact: boolean): Field {
  return { path, exact, children: new Map(), falls: false, pairs: [] };
}

/** Small whole numbers stand for themselves, and larger ones for their order of size. */
function classOf(value: unknown): unknown {
  if (typeof value === 'string') return value.length > 24 ? 'text' : value;
  if (typeof value !== 'number') return isObject(value) ? 'object' : value;
  const size = Math.abs(value);
  return size <= EXACT_UP_TO ? Math.round(value) : Math.sign(value) * Math.round(3 + 6 * Math.log2(size));
}
