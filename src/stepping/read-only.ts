import { nodeBehind } from '../core/store/keys.ts';
import { shallowCopy } from '../values/clone.ts';
import { isAtom, kindOf, type Fields } from '../values/kind.ts';
import { unguarded } from './snapshot.ts';

/** The methods with which arrays, Maps and Sets change themselves. */
export const CHANGING_METHODS = new Set(
  'push pop shift unshift splice sort reverse fill copyWithin set add delete clear'.split(' '),
);

type Code = (...args: unknown[]) => unknown;

/** Runs a getter or a method of a class on an instance's view, or else on the instance itself. */
type RunMember = (onView: () => unknown, onInstance: () => unknown) => unknown;

/** Gives views of values that read as they do, and call `refuse` in place of any write. One object has one view. */
export class ReadOnlyViews {
  private readonly views = new Map<unknown, unknown>();
  private readonly originals = new Map<unknown, unknown>();
  private readonly refuse: () => never;
  private readonly runMember: RunMember;

  constructor(refuse: () => never, runMember: RunMember) {
    this.refuse = refuse;
    this.runMember = runMember;
  }

  of(given: unknown): unknown {
    if (isAtom(given) || typeof given === 'symbol' || this.originals.has(given)) return given;
    // The engine's proxy is bypassed, so that the engine does not record the read.
    const value = unguarded(given) as object;
    if (!this.views.has(value)) {
      const view = this.make(value);
      this.views.set(value, view);
      this.originals.set(view, nodeBehind(given) ? given : value);
    }
    return this.views.get(value);
  }

  /** What a view stands for. Anything else is given back. */
  original(value: unknown): unknown {
    return this.originals.get(value) ?? value;
  }

  private make(value: object): object {
    const kind = kindOf(value);
    if (value instanceof RegExp) return new RegExp(value);
    if (value instanceof Map)
      return this.locked(new Map([...value].map(([key, item]) => [this.of(key), this.of(item)])));
    if (value instanceof Set) return this.locked(new Set([...value].map((item) => this.of(item))));
    // A copy is as good as a view, where there is nothing inside to reach.
    if (kind === 'typed' || kind === 'date') return shallowCopy(value);
    const { refuse } = this;
    // A proxy must give a frozen target's own children, so it stands over an empty one.
    const standIn = typeof value === 'function' ? function () {}.bind(undefined) : Array.isArray(value) ? [] : {};
    return new Proxy(standIn, {
      get: (_, key, view) => {
        const found: unknown = this.on(view, (self) => Reflect.get(value, key, self));
        const isBuiltIn =
          found === (Array.isArray(value) ? Array.prototype : (Object.prototype as unknown as Fields))[key as never];
        return isBuiltIn || key === 'prototype' ? found : this.of(found);
      },
      apply: (_, view, args) => this.of(this.on(view, (self) => Reflect.apply(value as Code, self, args))),
      construct: (_, args) => Reflect.construct(value as Code, args) as object,
      has: (_, key) => key in value,
      ownKeys: () => Reflect.ownKeys(value),
      getPrototypeOf: () => Object.getPrototypeOf(value) as object | null,
      getOwnPropertyDescriptor: (_, key) => {
        const field = Reflect.getOwnPropertyDescriptor(value, key);
        const configurable = !(Array.isArray(value) && key === 'length');
        return field && { value: this.of(field.value), enumerable: field.enumerable!, writable: true, configurable };
      },
      ...{
        set: refuse,
        defineProperty: refuse,
        deleteProperty: refuse,
        setPrototypeOf: refuse,
        preventExtensions: refuse,
      },
    });
  }

  private on(view: unknown, run: (self: unknown) => unknown): unknown {
    const original = this.original(view);
    if (original === view || nodeBehind(original) || kindOf(original) !== 'instance') return run(view);
    return this.runMember(
      () => run(view),
      () => run(original),
    );
  }

  private locked<T extends object>(copy: T): T {
    for (const name of CHANGING_METHODS) if (name in copy) Object.defineProperty(copy, name, { value: this.refuse });
    return copy;
  }
}
