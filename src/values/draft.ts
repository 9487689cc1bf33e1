import { NO_PLACE, tryChangeIn, type Change } from './change.ts';
import { shallowCopy } from './clone.ts';
import { isObject, type Fields } from './kind.ts';
import { childAt, type PathKey } from './path.ts';

/** Writes over a key that is known to be there, which needs none of the care that adding a field does. */
export function replaceAt(parent: object, key: PathKey, value: unknown): void {
  if (parent instanceof Map) parent.set(key, value);
  else if (!(parent instanceof Set)) (parent as Fields)[key as string] = value;
}

/**
 * Changes a state without writing to it: each container is copied before its first write. So snapshots cost nothing
 * to take or go back to, and share all that did not change between them.
 */
export class Draft {
  root: unknown;
  /** What stood at the last change's path just before it, as `tryChange` gives it. */
  replaced: unknown;
  /** Bit `n` is set if the last change's key `n` was in a Map or a Set, and so was not the name of a field. */
  collectionKeys = 0;
  private readonly own = new Set<unknown>();
  private readonly copying: ((container: object) => void) | undefined;

  /** `copying` hears of each container that is copied. */
  constructor(root: unknown, copying?: (container: object) => void) {
    this.root = root;
    this.copying = copying;
  }

  /** Gives the container that was written. A change for which the state has no place is left out, and gives nothing. */
  apply(change: Change): object | undefined {
    const { path } = change;
    let parent: unknown = this.top();
    this.collectionKeys = 0;
    for (let i = 0; i < path.length; i++) {
      if (i < 31 && (parent instanceof Map || parent instanceof Set)) this.collectionKeys |= 1 << i;
      if (i === path.length - 1) break;
      const shared = childAt(parent, path[i]);
      const child = this.writable(shared);
      if (!Object.is(child, shared)) replaceAt(parent as object, path[i], child);
      parent = child;
    }
    this.replaced = tryChangeIn(parent, change);
    return this.replaced === NO_PLACE ? undefined : (parent as object);
  }

  /** The root, ready to be written. With `enter`, it is for a change that is known to fit, and so checks nothing. */
  top(): object {
    return (this.root = this.writable(this.root)) as object;
  }

  /** A writable parent's child, ready to be written. */
  enter(parent: object, key: PathKey): object {
    const shared: unknown = parent instanceof Map ? parent.get(key) : (parent as Fields)[key as string];
    const child = this.writable(shared);
    if (child !== shared) replaceAt(parent, key, child);
    return child as object;
  }

  private writable(value: unknown): unknown {
    if (!isObject(value) || this.own.has(value)) return value;
    const copy = shallowCopy(value);
    this.own.add(copy);
    this.copying?.(value);
    return copy;
  }
}
