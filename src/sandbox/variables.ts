import { hasFields, isObject, kindOf } from '../values/kind.ts';
import type { Instance } from './sandbox.ts';

/** Notices writes to a module's top-level variables, and into what they hold. */
export class Variables {
  private readonly instance: Instance;
  private readonly snapshots = new Map<string, unknown[]>();

  constructor(instance: Instance) {
    this.instance = instance;
    for (const [name, value] of Object.entries(instance.variables())) this.snapshots.set(name, this.snapshot(value));
  }

  /** The names of those that were written since the last call. */
  changed(): string[] {
    const variables = this.instance.variables();
    const names: string[] = [];
    for (const [name, before] of this.snapshots) {
      const now = this.snapshot(variables[name]);
      if (now.length === before.length && now.every((item, i) => Object.is(item, before[i]))) continue;
      this.snapshots.set(name, now);
      names.push(name);
    }
    return names;
  }

  /** All that can be reached from a value without running code, as one flat list. */
  private snapshot(root: unknown): unknown[] {
    const items = [root];
    const seen = new Set<unknown>([globalThis]);
    for (let i = 0; i < items.length; i++) {
      const value = items[i];
      // A schema fills in caches of its own as it is used.
      if (!isObject(value) || seen.has(value) || '~standard' in value) continue;
      seen.add(value);
      const kind = kindOf(value);
      if (kind === 'date') items.push((value as Date).getTime());
      else if (kind === 'map') for (const [key, item] of value as Map<unknown, unknown>) items.push(key, item);
      else if (!hasFields(kind)) for (const item of value as unknown[]) items.push(item);
      else if (!(value instanceof RegExp))
        for (const key of Object.keys(value)) items.push(key, Object.getOwnPropertyDescriptor(value, key)!.value);
    }
    return items;
  }
}
