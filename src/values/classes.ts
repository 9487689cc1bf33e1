/** The prototypes of a game's listed classes, by the names that it lists them under. */
export type Classes = Pick<ReadonlyMap<string, object>, 'get'>;

// A class goes by its listed name, since a minifier renames the class itself.
const names = new WeakMap<object, string>();
const standIns = new Map<string, object>();

export function listClasses(table: Record<string, { prototype: object }> = {}): Map<string, object> {
  const classes = new Map<string, object>();
  for (const [name, { prototype }] of Object.entries(table)) {
    names.set(prototype, name);
    classes.set(name, prototype);
  }
  return classes;
}

export function classNameOf(instance: object): string {
  const prototype = Object.getPrototypeOf(instance) as object;
  return names.get(prototype) ?? (prototype.constructor?.name || 'anonymous');
}

/** A prototype with a name and no methods, for instances that are read without their game. */
export function standInFor(name: string): object {
  let prototype = standIns.get(name);
  if (!prototype) {
    standIns.set(name, (prototype = {}));
    names.set(prototype, name);
  }
  return prototype;
}
