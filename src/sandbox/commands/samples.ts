import type { Rng } from '../../core/rng.ts';
import { isObject, kindOf, type Fields } from '../../values/kind.ts';

const LITERAL = /"([^"\\\n]{1,40})"|'([^'\\\n]{1,40})'|(?<![\w.])(\d+(?:\.\d+)?(?:e\d)?)(?![\w.])/g;
/** What the stepping bundle has added to a function, as far as its numbers. */
const HOOK = /__vera\w+(\.\w+)?[[(]+[\d, ]*|__veraValue, \d+/g;
const WALKS = 6;

/** The strings and numbers that are written in some text, such as a function's source. */
export function literalsIn(text: string): (string | number)[] {
  return [
    ...new Set(
      [...text.replace(HOOK, '').matchAll(LITERAL)].map(([, double, single, number]) => double ?? single ?? +number!),
    ),
  ];
}

/** Values for one invented command that have a chance of meaning something to the game. */
export class Samples {
  private readonly rng: Rng;
  private readonly roots: readonly unknown[];
  private readonly literals: readonly unknown[];
  /** Fields are taken from one object where they can be, so that an `x` comes with its own `y`. */
  private anchor: Fields | undefined;

  /** `roots` are the state and the module's constants. */
  constructor(rng: Rng, roots: readonly unknown[], literals: readonly unknown[]) {
    this.rng = rng;
    this.roots = roots;
    this.literals = literals;
  }

  /** A value for the field `name` that passes `fits`, if one turns up. */
  find<T>(name: string, fits: (value: unknown) => value is T): T | undefined {
    const { rng } = this;
    const anchored = this.anchor?.[name];
    if (fits(anchored) && rng.chance(0.9)) return anchored;
    const literals = rng.chance(0.25) ? this.literals.filter(fits) : [];
    if (literals.length > 0) return rng.pick(literals);
    const found: T[] = [];
    for (let i = 0; i < WALKS; i++) {
      for (let value = this.roots[i % 3 === 2 ? 1 : 0], depth = 0; isObject(value) && depth < 12; depth++) {
        const fields = value as Fields;
        if (Object.hasOwn(fields, name) && fits(fields[name]) && rng.chance(0.7))
          return (this.anchor = fields)[name] as T;
        if (Object.hasOwn(fields, 'id') && fits(fields.id)) found.push(fields.id, fields.id, fields.id);
        const [key, child] = this.childOf(value);
        for (const each of [key, child]) if (fits(each)) found.push(each);
        value = child;
      }
    }
    return found.length > 0 ? rng.pick(found) : undefined;
  }

  private childOf(value: object): unknown[] {
    const kind = kindOf(value);
    if (kind === 'array' || kind === 'typed') {
      const index = this.rng.int(0, Math.max(0, (value as unknown[]).length - 1));
      return [index, (value as unknown[])[index]];
    }
    const entries = kind === 'map' || kind === 'set' ? [...(value as Set<unknown>).entries()] : Object.entries(value);
    return entries.length > 0 && !('~standard' in value) ? this.rng.pick(entries) : [];
  }
}
