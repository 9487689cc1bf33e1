import { classNameOf, listClasses, type Classes } from '../values/classes.ts';
import { copy, isFlat, type CopyOptions } from '../values/clone.ts';
import { isAtom, kindOf, MAX_DEPTH, ValueError } from '../values/kind.ts';
import { ANY_KEY, entriesOf, formatPath, type PathKey } from '../values/path.ts';
import type { Tagged } from '../values/tagged.ts';
import { VeraError } from './errors.ts';
import type { Writable } from './game.ts';

// Native private fields, and the helpers that compilers lower them to.
const PRIVATE_FIELDS = /this\.#|private(Field)?(Get|Add)\w*\(this/i;

/** Says what one game's state, commands and effects may hold, and copies what passes. */
export class GameData {
  readonly classes: Classes;
  private readonly options: CopyOptions;

  /** `allows` stands in for the table in saying which classes may be used. */
  constructor(table: Record<string, { prototype: object }> | undefined, allows?: CopyOptions['allows']) {
    this.classes = listClasses(table);
    const listed = new Set([...this.classes.values()].filter(canCopy));
    this.options = { allows: allows ?? ((prototype) => listed.has(prototype)), seen: undefined, cost: 0 };
  }

  /** A running total of what has been copied, flat commands and effects aside. */
  get cost(): number {
    return this.options.cost;
  }

  set cost(cost: number) {
    this.options.cost = cost;
  }

  /** A copy that is free of proxies. `label` starts the path in an error. */
  copy<T>(value: T, label: string, seen?: Map<unknown, unknown>): T {
    this.options.seen = seen;
    try {
      return copy(value, this.options, 0);
    } catch (error) {
      if (error instanceof ValueError) this.assert(value, label);
      throw error;
    } finally {
      this.options.seen = undefined;
    }
  }

  copyCommand(command: Tagged): Tagged {
    return isFlat(command) ? { ...command } : this.copy(command, 'command');
  }

  /** A copy of a whole state, in which an object that stood at many paths still does. */
  copyState<T>(state: T): T {
    return this.copy(state, '', new Map());
  }

  /** Throws `BAD_VALUE`, with the path and the fix, at the first thing that is not game data. */
  assert(root: unknown, label: string): void {
    const path: PathKey[] = label ? [label] : [];
    const finished = new Map<unknown, boolean>();
    const visit = (value: unknown, key?: PathKey): void => {
      if (isAtom(value) || finished.get(value)) return;
      if (finished.size > 0) path.push(isAtom(key) ? key : ANY_KEY);
      let problem = this.problemOf(value);
      if (finished.has(value)) problem = 'an object that contains itself, a cycle. Refer to it by an id';
      else if (path.length > MAX_DEPTH) problem = `nested over ${MAX_DEPTH} levels deep. Flatten it into a list`;
      if (problem) throw new VeraError('BAD_VALUE', `${formatPath(path.slice(0, 24)) || 'The state'} is ${problem}.`);
      finished.set(value, false);
      if (Array.isArray(value)) for (let i = 0; i < value.length; i++) visit(value[i], i);
      else if (!ArrayBuffer.isView(value)) {
        for (const [childKey, child] of entriesOf(value)) {
          visit(childKey, childKey);
          visit(child, childKey);
        }
      }
      finished.set(value, true);
      path.pop();
    };
    visit(root);
  }

  allows(instance: object): boolean {
    return this.options.allows!(Object.getPrototypeOf(instance) as object);
  }

  /** Why a value is not game data, looking no deeper than its own properties. */
  problemOf(value: unknown): string | undefined {
    const kind = kindOf(value);
    if (kind === 'foreign') return `a ${typeof value}, which is not game data. Store a name, and look it up in code`;
    if (kind === 'instance' && !this.allows(value as object)) {
      const problem = classProblem(Object.getPrototypeOf(value) as object) ?? `is not listed. Add it to "classes"`;
      return `an instance of ${classNameOf(value as object)}, which ${problem}, or use a plain object`;
    }
    if (kind !== 'object' && kind !== 'instance') return undefined;
    for (const key of Reflect.ownKeys(value as object)) {
      const field = Object.getOwnPropertyDescriptor(value, key)!;
      if (typeof key === 'symbol' || !field.enumerable || !('value' in field)) {
        return `an object whose ${String(key)} is a getter, a symbol or hidden. Make it an ordinary field`;
      }
    }
    return undefined;
  }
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
