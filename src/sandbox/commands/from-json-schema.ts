import type { Rng } from '../../core/rng.ts';
import { isAtom, isObject, type Fields } from '../../values/kind.ts';
import { valueAt } from '../../values/path.ts';
import { matchingString } from './matching-string.ts';
import type { Samples } from './samples.ts';

/** The keywords of JSON Schema that shape a value. What the others rule out is left to the schema's own validator. */
export interface JsonSchema {
  $ref?: string;
  const?: unknown;
  enum?: unknown[];
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  allOf?: JsonSchema[];
  type?: string | string[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: JsonSchema | boolean;
  propertyNames?: JsonSchema;
  prefixItems?: JsonSchema[];
  items?: JsonSchema | boolean;
  minItems?: number;
  maxItems?: number;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
}

export interface Materials {
  rng: Rng;
  samples: Samples;
  root: JsonSchema;
}

// Libraries give a plain integer the bounds of a safe one, which no author chose.
const LARGEST_BOUND = 2 ** 31 - 2;
const DEEPEST = 5;

/** A random value for the field `name`. */
export function fromJsonSchema(schema: JsonSchema, name: string, materials: Materials, depth = 0): unknown {
  const { rng, samples } = materials;
  const make = (part: JsonSchema | boolean | undefined, field = name): unknown =>
    depth > 4 * DEEPEST ? null : fromJsonSchema(isObject(part) ? part : {}, field, materials, depth + 1);
  if (schema.$ref) return make(valueAt(materials.root, schema.$ref.split('/').slice(1)) as JsonSchema);
  if ('const' in schema) return schema.const;
  if (schema.enum?.length) return rng.pick(schema.enum);
  const options = schema.anyOf ?? schema.oneOf;
  if (options?.length) return make(rng.pick(options));
  if (schema.allOf)
    return schema.allOf.map((part) => make(part)).reduce((a, b) => (isObject(a) ? { ...a, ...(b as Fields) } : a));

  const type = Array.isArray(schema.type) ? rng.pick(schema.type) : (schema.type ?? (schema.properties && 'object'));
  const extra = (): number => (depth < DEEPEST ? rng.int(0, 3) : 0);
  switch (type) {
    case 'null':
      return null;
    case 'boolean':
      return rng.chance(0.5);
    case 'integer':
    case 'number':
      return makeNumber(schema, name, materials, type === 'integer');
    case 'string':
      return makeString(schema, name, materials);
    case 'array': {
      const { prefixItems = [], items, minItems = 0, maxItems = Infinity } = schema;
      const length = Math.max(prefixItems.length, items ? Math.min(maxItems, minItems + extra()) : 0);
      return Array.from({ length }, (_, i) => make(prefixItems[i] ?? items));
    }
    case 'object': {
      const { properties = {}, required = [], additionalProperties, propertyNames = { type: 'string' } } = schema;
      const names = [...Object.keys(properties).filter((key) => required.includes(key) || extra() > 1), ...required];
      if (!schema.properties && additionalProperties)
        for (let i = extra(); i > 0; i--) names.push(String(make(propertyNames)));
      return Object.fromEntries(
        [...new Set(names)].map((key) => [key, make(properties[key] ?? additionalProperties, key)]),
      );
    }
    default:
      return samples.find(name, (value): value is unknown => isAtom(value) && value !== undefined) ?? rng.int(0, 3);
  }
}

function makeNumber(schema: JsonSchema, name: string, { rng, samples }: Materials, whole: boolean): number {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = schema;
  const range = Math.min(maximum, exclusiveMaximum) - Math.max(minimum, exclusiveMinimum);
  const grain = schema.multipleOf ?? (whole ? 1 : Math.min(0.25, 2 ** Math.floor(Math.log2(range / 16))) || 1);
  const [low, high] = [Math.max(minimum, exclusiveMinimum + grain), Math.min(maximum, exclusiveMaximum - grain)];
  const min = low < Math.min(0, high) - LARGEST_BOUND ? undefined : Math.ceil(low / grain) * grain;
  const max = high > Math.max(0, low) + LARGEST_BOUND ? undefined : Math.floor(high / grain) * grain;
  const draw = rng.float();
  let value: number | undefined;
  if (draw < 0.12) value = draw < 0.06 ? (min ?? -1) : max;
  else if (draw < 0.55) {
    const fits = (each: unknown): each is number =>
      typeof each === 'number' && each >= (min ?? -LARGEST_BOUND) && each <= (max ?? LARGEST_BOUND);
    value = samples.find(name, fits);
    if (value !== undefined && rng.chance(0.3)) value += rng.pick([-1, 1]);
  } else if (draw < 0.8 && min !== undefined && max !== undefined)
    value = min - grain / 2 + rng.float() * (max - min + grain);
  if (value === undefined) {
    const span = Math.min(rng.pick([2, 4, 10, 10, 100]), (max ?? Infinity) - (min ?? -Infinity));
    const base = Math.max(min ?? -Infinity, Math.min(rng.chance(0.25) ? -span : 0, (max ?? Infinity) - span));
    value = base + rng.int(0, Math.max(0, Math.floor(span))) + (whole || rng.chance(0.8) ? 0 : grain);
  }
  // Adding 0 turns -0 into 0.
  return Math.min(max ?? Infinity, Math.max(min ?? -Infinity, Math.round(value / grain) * grain)) + 0;
}

function makeString(
  { pattern, minLength = 0, maxLength = Infinity }: JsonSchema,
  name: string,
  materials: Materials,
): string {
  const { rng, samples } = materials;
  if (pattern !== undefined && rng.chance(0.6)) return matchingString(pattern, rng);
  const fits = (value: unknown): value is string =>
    typeof value === 'string' && value.length >= minLength && value.length <= maxLength;
  const sampled = rng.chance(0.85) ? samples.find(name, fits) : undefined;
  const length = Math.min(maxLength, minLength + rng.int(0, 3));
  return sampled ?? Array.from({ length }, () => rng.pick([...'abcde'])).join('');
}
