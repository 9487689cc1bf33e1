import { shallowCopy } from '../../values/clone.ts';
import { MOST_SHIFTS } from '../../values/diff.ts';
import { hasFields, isObject, kindOf, type Fields, type Kind } from '../../values/kind.ts';
import { fieldKey, isIndex, MISSING, type PathKey } from '../../values/path.ts';
import { LONGEST_SPARSE, TOO_SPARSE } from '../game-data.ts';
import { contentsOf, ownValue, type Container } from './containers.ts';
import { carryOut, type Ranks } from './journal.ts';
import { HOLE, NODE, SHAPE, WHOLE } from './keys.ts';
import { listMember } from './list-methods.ts';
import type { Written } from './measure.ts';
import { mirrorOf } from './mirrors.ts';
import { assertWritable, refuseValue } from './refusals.ts';
import type { Store } from './store.ts';

/** The store's record of one object, and the handler of that object's proxy. */
export class ProxyNode implements ProxyHandler<object> {
  // A proxy looks its trap up afresh at each use, and finds a first field sooner than a method.
  readonly get: (standIn: object, key: string | symbol, receiver: unknown) => unknown;
  readonly store: Store;
  readonly target: object;
  readonly kind: Kind;
  /** How it was last reached. Only a hint, as elements move. */
  via: ProxyNode | undefined;
  key: PathKey;
  /** For an object outside the state, what it is part of: `derived`, `command` or `effect`. */
  viewOf: string | undefined;
  /** What a Map, a Set or a Date has in place of a proxy. */
  mirror: Container | undefined;
  ranks: Ranks | undefined;
  /** Only while changes are being measured. */
  written: Written | undefined;
  /** A bit for each invariant that has read it. */
  readers = 0;
  // These belong to `RefCounts`.
  generation = 0;
  refs = 0;
  height = 0;
  holder: ProxyNode | undefined;
  secondHolder: ProxyNode | undefined;
  moreHolders: Map<ProxyNode | undefined, number> | undefined;
  #proxy: object | undefined;

  constructor(store: Store, target: object) {
    const kind = kindOf(target);
    this.get = kind === 'object' ? this.#getField : kind === 'instance' ? this.#getMember : this.#getElement;
    this.store = store;
    this.target = target;
    this.kind = kind;
  }

  get proxy(): object {
    if (this.#proxy) return this.#proxy;
    const { kind, target } = this;
    if (kind === 'map' || kind === 'set' || kind === 'date') return mirrorOf(this);
    // A proxy may not stand in for the children of a frozen target, so such a one gets a copy to point at.
    return (this.#proxy = new Proxy(Object.isExtensible(target) ? target : shallowCopy(target), this));
  }

  /** Reports a read of `key`, and guards the `value` that it found. */
  read(key: PathKey, value?: unknown): unknown {
    return this.store.read(this, key, value);
  }

  /** A trap's key as a path holds it. */
  pathKey(key: PathKey): PathKey {
    return typeof key === 'string' && this.kind !== 'map' && this.kind !== 'set' ? fieldKey(key) : key;
  }

  /** Writes one key, or removes it for `MISSING`. `value` has been through `Store.admit`. */
  put(key: PathKey, value: unknown): void {
    const current = ownValue(this, key);
    if (Object.is(current, value)) assertWritable(this, key);
    else carryOut(this.store.record(this, key, current, value));
  }

  drop(key: PathKey): boolean {
    const found = ownValue(this, key) !== MISSING;
    this.put(key, MISSING);
    return found;
  }

  /** Shortens or lengthens an array. */
  resize(length: number): void {
    const list = this.target as unknown[];
    assertWritable(this, 'length');
    if (!isIndex(length, 2 ** 32)) throw new RangeError(`Invalid array length ${String(length)}`);
    if (length > Math.max(list.length, LONGEST_SPARSE)) refuseValue(this, WHOLE, `would be ${TOO_SPARSE}`);
    const kept = Math.min(length, list.length);
    if (Math.abs(length - list.length) > MOST_SHIFTS) this.splice(kept, list.length, new Array(length - kept));
    while (list.length > length) this.put(list.length - 1, MISSING);
    while (list.length < length) this.put(list.length, HOLE);
  }

  /** Puts `items` in place of the elements from `start` up to `end`, and gives those. */
  splice(start: number, end: number, items: unknown[]): unknown[] {
    const list = this.target as unknown[];
    const removed = list.slice(start, end);
    carryOut(this.store.record(this, WHOLE, removed, items, { start, tail: list.length - start - removed.length }));
    return removed;
  }

  /** Journals what `write` does to a Date, or to the elements of a list from `start` up to `end`. */
  rewrite<T>(write: () => T, start = 0, end = Infinity): T {
    const list = this.target as unknown[];
    const date = this.kind === 'date';
    const current = (): unknown[] => (date ? contentsOf(this) : list.slice(start, end));
    const before = current();
    const range = date ? undefined : { start, tail: list.length - start - before.length };
    const record = this.store.record(this, WHOLE, before, before, range);
    const result = write();
    if (this.kind === 'array') record.after = current();
    return result;
  }

  #getField(standIn: object, key: string | symbol, receiver: unknown): unknown {
    if (typeof key === 'symbol' || key === '__proto__') return this.#getMember(standIn, key, receiver);
    const value = (this.target as Fields)[key];
    return typeof value === 'function' ? value : this.store.read(this, key, value);
  }

  #getMember(_: object, key: string | symbol, receiver: unknown): unknown {
    // An object that only inherits from the proxy is not the proxy.
    if (key === NODE) return receiver === this.#proxy ? this : undefined;
    const { target } = this;
    const value: unknown = Reflect.get(target, key, receiver);
    // A getter has made its own reads through the proxy, and what it built from them belongs to its caller.
    const inherited = isObject(value) && !Object.hasOwn(target, key);
    return inherited || typeof value === 'function' || typeof key === 'symbol' ? value : this.read(key, value);
  }

  #getElement(_: object, key: string | symbol): unknown {
    if (key === NODE) return this;
    // Only an index starts with a digit.
    if (typeof key !== 'string' || key.charCodeAt(0) > 57) return listMember(this, key);
    return this.store.read(this, +key, (this.target as Fields)[key]);
  }

  set(_: object, name: string | symbol, value: unknown, receiver: object): boolean {
    const { kind, target } = this;
    const inherited = (kind === 'instance' || name === '__proto__') && name in target && !Object.hasOwn(target, name);
    if (inherited && name === '__proto__') {
      refuseValue(this, name, 'would set a prototype. Use a Map, or Object.defineProperty');
    }
    // A setter must run, and an heir of the proxy keeps its own fields. Any of ours comes back as `defineProperty`.
    const passed = inherited || (receiver !== this.#proxy && Object.getPrototypeOf(receiver) === this.#proxy);
    return passed ? Reflect.set(target, name, value, receiver) : this.assign(name, value);
  }

  defineProperty(_: object, name: string | symbol, field: PropertyDescriptor): boolean {
    const ordinary = field.writable && field.enumerable && field.configurable;
    if (!('value' in field) || !(ordinary || (Object.keys(field).length === 1 && Object.hasOwn(this.target, name)))) {
      refuseValue(this, name, 'must be an ordinary field: writable, enumerable and configurable');
    }
    return this.assign(name, field.value);
  }

  assign(name: string | symbol, value: unknown): boolean {
    // lodash sets this for a moment to learn an object's type, and carries on if it cannot.
    if (name === Symbol.toStringTag && value === undefined) return false;
    const key = this.pathKey(name);
    const { kind, store } = this;
    const list = this.target as unknown[];
    if (hasFields(kind) && typeof key !== 'symbol') this.put(key, store.admit(value));
    else if (kind === 'array' && typeof key === 'number') {
      if (key > list.length) this.resize(key);
      this.put(key, store.admit(value));
    } else if (kind === 'array' && key === 'length') this.resize(Number(value));
    else if (kind === 'typed' && String(Number(String(name))) === name) {
      // A typed array ignores a write past either end.
      if (isIndex(key, list.length)) this.put(key, value);
    } else refuseValue(this, key, 'cannot be kept. Use a whole index from 0, a named field or Map.set');
    return true;
  }

  deleteProperty(_: object, name: string | symbol): boolean {
    const key = this.pathKey(name);
    if (hasFields(this.kind)) this.drop(key);
    else if (this.kind === 'array' && isIndex(key, (this.target as unknown[]).length)) this.put(key, HOLE);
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
    else if ('value' in field) field.value = this.get(standIn, key, this.#proxy);
    return field;
  }

  setPrototypeOf(): boolean {
    return this.preventExtensions();
  }

  preventExtensions(): boolean {
    return refuseValue(this, WHOLE, FIXED);
  }
}

export const FIXED = 'cannot be frozen or given another prototype while it is in the state. Do that to a clone';
