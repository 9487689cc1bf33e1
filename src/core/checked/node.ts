import { putKey, removeKey } from '../../values/change.ts';
import { isAtom, isObject, type Fields, type Kind } from '../../values/kind.ts';
import { fieldKey, isIndex, MISSING, type PathKey } from '../../values/path.ts';
import { hasFields, ownValue, shallowCopy } from './containers.ts';
import type { Guard } from './guard.ts';
import { builtIn, guardedDate } from './methods.ts';
import type { Touch } from './touch.ts';

/** A proxy answers this key with its node. */
export const NODE = Symbol('node');
/** Stands for a read of which keys there are: a length, a size or an iteration. */
export const SHAPE = Symbol('shape');
/** Stands for a read of everything that an object holds. */
export const WHOLE = Symbol('whole');

export function nodeBehind(value: unknown): Node | undefined {
  return isObject(value) ? (value as { [NODE]?: Node })[NODE] : undefined;
}

/** The guard's record of one object, and the handler of that object's proxy. */
export class Node implements ProxyHandler<object> {
  // A proxy looks its trap up afresh at each use, and finds a first field sooner than a method.
  readonly get: (standIn: object, key: string | symbol) => unknown;
  readonly guard: Guard;
  readonly target: object;
  readonly kind: Kind;
  /** How many places in the state hold it; see `Census`. */
  refs = 0;
  id = 0;
  holderSum = 0;
  /** How it was last reached. Only a hint, as elements move. */
  via: Node | undefined;
  key: PathKey;
  /** For an object outside the state, what it is part of: `derived`, `command` or `effect`. */
  lentAs: string | undefined;
  /** A bit for each invariant that has read it. */
  readers = 0;
  /** Where its touch stands among those of the running effect, if it has one. */
  slot = 0;
  private made: object | undefined;

  constructor(guard: Guard, target: object, kind: Kind) {
    this.get = kind === 'object' ? this.getField : kind === 'instance' ? this.getMember : this.getElement;
    this.guard = guard;
    this.target = target;
    this.kind = kind;
  }

  get proxy(): object {
    if (this.kind === 'date') return (this.made = guardedDate(this, this.made));
    // A proxy may not stand in for the children of a frozen target, so such a one gets a copy to point at.
    return (this.made ??= new Proxy(Object.isExtensible(this.target) ? this.target : shallowCopy(this), this));
  }

  /** Reports a read of `key`, and guards the `value` that it found. */
  read(key: PathKey, value?: unknown): unknown {
    const { guard } = this;
    this.readers |= guard.reader;
    guard.onRead?.(this, typeof key === 'string' ? this.pathKey(key) : key, value);
    return typeof value === 'object' && value !== null ? guard.wrap(value, this, key) : value;
  }

  /** A trap's key as a path holds it. */
  pathKey(key: PathKey): PathKey {
    return typeof key === 'string' && this.kind !== 'map' && this.kind !== 'set' ? fieldKey(key) : key;
  }

  /** Writes one key. `value` is free of proxies at its top level. */
  put(key: PathKey, value: unknown): void {
    const current = ownValue(this, key);
    this.guard.assertWritable(this, key);
    if (Object.is(current, value)) return;
    const fixed = current === MISSING ? !Object.isExtensible(this.target) : Object.isFrozen(this.target);
    if (fixed && this.kind !== 'map' && this.kind !== 'set') this.guard.refuseFrozen(this, key);
    const atoms = isAtom(value) && isAtom(key) && (current === MISSING || isAtom(current));
    this.guard.touch(this, key, atoms)?.willPut(key, current);
    if (this.kind === 'array') (this.target as unknown[])[key as number] = value;
    else putKey(this.target, key, value);
  }

  drop(key: PathKey): boolean {
    const current = ownValue(this, key);
    this.guard.assertWritable(this, key);
    if (current === MISSING) return false;
    if (hasFields(this.kind) && Object.isSealed(this.target)) this.guard.refuseFrozen(this, key);
    this.guard.touch(this, key)?.willDelete(key, current);
    removeKey(this.target, key);
    return true;
  }

  /** Shortens or lengthens an array. */
  resize(length: number): void {
    const list = this.target as unknown[];
    this.guard.assertWritable(this, 'length');
    if (length === list.length) return;
    if (!isIndex(length, 2 ** 32)) throw new RangeError(`Invalid array length ${String(length)}`);
    if (Object.isSealed(list)) this.guard.refuseFrozen(this, 'length');
    const touch = this.guard.touch(this, 'length');
    for (let i = Math.min(length, list.length); i < Math.max(length, list.length); i++)
      touch?.willPut(i, ownValue(this, i));
    list.length = length;
  }

  /** Call before a built-in method writes the target in a way of its own. */
  rewrite(): void {
    const touch = this.touchWhole();
    if (this.kind !== 'date') touch?.willRewrite();
  }

  /** An array's `splice`. As an effect's only write to the array, it is journalled without a copy of the rest. */
  splice(start: number, count: number, items: unknown[]): unknown[] {
    const touch = this.touchWhole();
    if (touch?.written) touch.willRewrite();
    const list = this.target as unknown[];
    const removed = list.splice(start, count, ...items.map((item) => this.guard.unwrap(item)));
    if (touch) touch.splice ??= { start, removed, count: items.length };
    return removed.map((item) => this.read(WHOLE, item));
  }

  private touchWhole(): Touch | undefined {
    this.guard.assertWritable(this, WHOLE);
    if (this.kind === 'array' && Object.isSealed(this.target)) this.guard.refuseFrozen(this, WHOLE);
    return this.guard.touch(this, WHOLE);
  }

  private getField(standIn: object, key: string | symbol): unknown {
    if (typeof key === 'symbol' || key === '__proto__') return this.getMember(standIn, key);
    const value = (this.target as Fields)[key];
    return typeof value === 'function' ? value : this.read(key, value);
  }

  private getMember(_: object, key: string | symbol): unknown {
    if (key === NODE) return this;
    const { target } = this;
    const value: unknown = Reflect.get(target, key, this.proxy);
    // A getter has made its own reads through the proxy, and what it built from them belongs to its caller.
    const inherited = isObject(value) && !Object.hasOwn(target, key);
    return inherited || typeof value === 'function' || typeof key === 'symbol' ? value : this.read(key, value);
  }

  private getElement(_: object, key: string | symbol): unknown {
    if (key === NODE) return this;
    const { kind, target } = this;
    // Only an index starts with a digit.
    if (typeof key === 'string' && key.charCodeAt(0) <= 57 && (kind === 'array' || kind === 'typed')) {
      return this.read(+key, (target as unknown[])[+key]);
    }
    return builtIn(this, key);
  }

  set(_: object, name: string | symbol, value: unknown, receiver: object): boolean {
    const { kind, target } = this;
    const inherited = (kind === 'instance' || name === '__proto__') && name in target && !Object.hasOwn(target, name);
    if (inherited && name === '__proto__') {
      this.guard.refuseValue(this, name, 'would set a prototype in plain mode. Use a Map, or Object.defineProperty');
    }
    // A setter must run, and an heir of the proxy keeps its own fields. Any of ours comes back as `defineProperty`.
    const passed = inherited || (receiver !== this.made && Object.getPrototypeOf(receiver) === this.made);
    return passed ? Reflect.set(target, name, value, receiver) : this.assign(name, value);
  }

  defineProperty(_: object, name: string | symbol, field: PropertyDescriptor): boolean {
    const ordinary = field.writable && field.enumerable && field.configurable;
    if (!('value' in field) || !(ordinary || (Object.keys(field).length === 1 && Object.hasOwn(this.target, name)))) {
      this.guard.refuseValue(this, name, 'must be an ordinary field: writable, enumerable and configurable');
    }
    return this.assign(name, field.value);
  }

  private assign(name: string | symbol, value: unknown): true {
    const key = this.pathKey(name);
    const { kind, target } = this;
    const list = target as unknown[];
    if (kind === 'array' && key === 'length') this.resize(Number(value));
    else if (kind === 'typed' && (typeof key === 'number' || String(Number(String(name))) === name)) {
      // A typed array ignores a write past either end.
      if (isIndex(key, list.length)) this.put(key, value);
    } else if (hasFields(kind) ? typeof key !== 'symbol' : kind === 'array' && typeof key === 'number') {
      if (kind === 'array' && (key as number) > list.length) this.resize(key as number);
      this.put(key, this.guard.unwrap(value));
    } else this.guard.refuseValue(this, key, 'cannot be kept. Use a whole index from 0, a named field or Map.set');
    return true;
  }

  deleteProperty(_: object, name: string | symbol): boolean {
    const key = this.pathKey(name);
    if (hasFields(this.kind)) this.drop(key);
    else if (this.kind === 'array' && isIndex(key, (this.target as unknown[]).length)) {
      this.put(key, undefined);
      delete (this.target as unknown[])[key];
    }
    return true;
  }

  has(_: object, key: string | symbol): boolean {
    const found = key in this.target;
    this.read(hasFields(this.kind) ? key : SHAPE, found || undefined);
    return found;
  }

  ownKeys(): (string | symbol)[] {
    this.read(SHAPE);
    return Reflect.ownKeys(this.target);
  }

  getOwnPropertyDescriptor(standIn: object, key: string | symbol): PropertyDescriptor | undefined {
    const field = Reflect.getOwnPropertyDescriptor(standIn, key);
    if (!field) this.read(SHAPE);
    else if ('value' in field) field.value = this.get(standIn, key);
    return field;
  }

  setPrototypeOf(): boolean {
    return this.guard.refuseValue(this, WHOLE, 'cannot be given another prototype. Replace it instead');
  }

  preventExtensions(): boolean {
    return this.guard.refuseValue(this, WHOLE, 'cannot be frozen while it is in the state. Freeze a clone');
  }
}
