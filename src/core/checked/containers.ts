// One way to read, copy and walk each kind of container.
import { putKey } from '../../values/change.ts';
import { isAtom, type Fields, type Kind } from '../../values/kind.ts';
import { MISSING, type PathKey } from '../../values/path.ts';

interface Container {
  readonly kind: Kind;
  readonly target: object;
}

export function hasFields(kind: Kind): boolean {
  return kind === 'object' || kind === 'instance';
}

/** A copy one level deep, never frozen. */
export function shallowCopy({ kind, target }: Container): object {
  if (hasFields(kind)) return Object.setPrototypeOf({ ...target }, Object.getPrototypeOf(target) as object | null);
  if (kind === 'array' || kind === 'typed') return (target as unknown[]).slice();
  return new (target.constructor as new (source: object) => object)(target);
}

/** Visits all that a container holds but atoms, a Map's keys included, and stores what `visit` returns in its place. */
export function mapChildren(target: object, kind: Kind, visit: (child: unknown) => unknown): void {
  const next = (child: unknown): unknown => (isAtom(child) ? child : visit(child));
  if (kind === 'map' || kind === 'set') {
    const entries = [...(target as Map<unknown, unknown>).entries()];
    const mapped = entries.map(([key, child]) => [next(key), kind === 'map' ? next(child) : undefined]);
    if (
      mapped.every(
        ([key, child], i) => Object.is(key, entries[i]![0]) && (kind === 'set' || Object.is(child, entries[i]![1])),
      )
    )
      return;
    (target as Set<unknown>).clear();
    for (const [key, child] of mapped) putKey(target, key, child);
  } else if (kind === 'array' || hasFields(kind)) {
    const fields = target as Record<string | number, unknown>;
    const keys = kind === 'array' ? undefined : Object.keys(target);
    // A frozen holder keeps the proxy that it was given.
    let frozen: boolean | undefined;
    for (let i = 0, { length } = keys ?? (target as unknown[]); i < length; i++) {
      const child = keys ? fields[keys[i]!] : fields[i];
      if (isAtom(child)) continue;
      const mapped = visit(child);
      if (mapped !== child && !(frozen ??= Object.isFrozen(target))) fields[keys ? keys[i]! : i] = mapped;
    }
  }
}

/** What a key holds, or `MISSING`. Unlike a path, it finds a key that is an object by identity alone. */
export function ownValue({ kind, target }: Container, key: PathKey): unknown {
  if (kind === 'array' || kind === 'typed') {
    return (key as number) < (target as unknown[]).length ? (target as unknown[])[key as number] : MISSING;
  }
  if (hasFields(kind)) return Object.hasOwn(target, key as string) ? (target as Fields)[key as string] : MISSING;
  if (!(target as Set<unknown>).has(key)) return MISSING;
  return kind === 'map' ? (target as Map<unknown, unknown>).get(key) : key;
}
