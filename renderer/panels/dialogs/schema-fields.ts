import type { JsonSchema } from '../../../src/sandbox/commands/from-json-schema.ts';
import { equal } from '../../../src/values/equal.ts';
import { isObject, type Fields } from '../../../src/values/kind.ts';

type Schema = JsonSchema & { default?: unknown; description?: string };

/** `json` stands for whatever has no control of its own. */
export type Control = 'number' | 'text' | 'choice' | 'json';

export interface Field {
  name: string;
  control: Control;
  choices: unknown[];
  required: boolean;
  hint: string;
  /** What a new command starts with; `undefined` where the field is left out. */
  initial: unknown;
}

export function fieldsOf(schema: Schema | undefined): Field[] {
  if (schema?.anyOf) return fieldsOfUnion(schema.anyOf);
  const entries = Object.entries<Schema>(schema?.properties ?? {}).filter(([name]) => name !== 'type');
  return entries.map(([name, part]) => {
    const choices = [...new Set(choicesOf(part))];
    const required = schema?.required?.includes(name) ?? false;
    const control =
      choices.length > 0 ? 'choice' : isNumber(part) ? 'number' : part.type === 'string' ? 'text' : 'json';
    const bounds = Object.entries({
      from: part.minimum,
      above: part.exclusiveMinimum,
      to: part.maximum,
      below: part.exclusiveMaximum,
      // Libraries give a plain integer the bounds of a safe one.
    }).flatMap(([word, bound]) => (Math.abs(bound!) < 1e15 ? `${word} ${bound}` : []));
    const notes = [part.description, bounds.join(' '), control === 'json' && 'as JSON', !required && 'optional'];
    const hint = notes.filter(Boolean).join(', ');
    return { name, control, choices, required, hint, initial: required ? exampleOf(part) : part.default };
  });
}

/** Every field of every variant, required only if all require it. A new command starts as the first variant. */
function fieldsOfUnion(variants: Schema[]): Field[] {
  const names = [...new Set(variants.flatMap(({ properties = {} }) => Object.keys(properties)))];
  const properties = names.map((name): [string, Schema] => {
    const parts = variants.flatMap((variant) => variant.properties?.[name] ?? []);
    return [name, parts.every((part) => equal(part, parts[0])) ? parts[0]! : { anyOf: parts }];
  });
  const required = names.filter((name) => variants.every((variant) => variant.required?.includes(name)));
  const first = new Map(fieldsOf(variants[0]).map(({ name, initial }) => [name, initial]));
  return fieldsOf({ properties: Object.fromEntries(properties), required }).map((field) => ({
    ...field,
    initial: first.get(field.name),
  }));
}

export function initialPayload(fields: Field[]): Fields {
  return Object.fromEntries(
    fields.filter(({ initial }) => initial !== undefined).map(({ name, initial }) => [name, initial]),
  );
}

const isNumber = ({ type }: Schema): boolean => type === 'number' || type === 'integer';

/** Every value that the schema allows, where it lists them. */
function choicesOf(schema: Schema): unknown[] | undefined {
  if ('const' in schema) return [schema.const];
  if (schema.enum) return schema.enum;
  if (schema.type === 'boolean') return [false, true];
  if (schema.type === 'null') return [null];
  const options = (schema.anyOf ?? schema.oneOf)?.map(choicesOf);
  return options?.every(Boolean) ? options.flat() : undefined;
}

function exampleOf(schema: Schema): unknown {
  const given = schema.default !== undefined ? schema.default : choicesOf(schema)?.[0];
  if (given !== undefined) return given;
  const options = schema.anyOf ?? schema.oneOf;
  if (options?.[0]) return options.some(({ type }) => type === 'null') ? null : exampleOf(options[0]);
  if (Array.isArray(schema.type))
    return schema.type.includes('null') ? null : exampleOf({ ...schema, type: schema.type[0]! });
  if (isNumber(schema)) return exampleNumber(schema);
  if (schema.type === 'string') return '';
  if (schema.type === 'array') {
    const { prefixItems, items, minItems = 0 } = schema;
    return (prefixItems ?? Array<Schema>(Math.min(minItems, 20)).fill(isObject(items) ? items : {})).map(exampleOf);
  }
  if (schema.type !== 'object') return null;
  const tag = schema.properties?.type;
  return { ...(tag && { type: exampleOf(tag) }), ...initialPayload(fieldsOf(schema)) };
}

/** The allowed number that is nearest to 0, and whole where it can be. */
function exampleNumber(schema: Schema): number {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = schema;
  const grain = schema.multipleOf ?? 1;
  const low = Math.max(Math.ceil(minimum / grain), Math.floor(exclusiveMinimum / grain) + 1);
  const high = Math.min(Math.floor(maximum / grain), Math.ceil(exclusiveMaximum / grain) - 1);
  if (low <= high) return Math.min(Math.max(0, low), high) * grain + 0;
  return (Math.max(minimum, exclusiveMinimum) + Math.min(maximum, exclusiveMaximum)) / 2;
}
