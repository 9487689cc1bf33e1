import type { Fields } from '../../../src/values/kind.ts';

/** The parts of a JSON Schema that a form can use. */
interface Schema {
  type?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  minimum?: number;
  maximum?: number;
  description?: string;
}

export interface Field {
  name: string;
  /** `json` stands for whatever has no control of its own. */
  control: 'number' | 'text' | 'choice' | 'json';
  choices: unknown[];
  hint: string;
  /** What a new command starts with; `undefined` where the field may be left out. */
  initial: unknown;
}

export function fieldsOf(schema: Schema | undefined): Field[] {
  const entries = Object.entries(schema?.properties ?? {}).filter(([name]) => name !== 'type');
  return entries.map(([name, part]) => {
    const choices = part.enum ?? (part.type === 'boolean' ? [false, true] : []);
    const numeric = part.type === 'number' || part.type === 'integer';
    const [min, max] = [part.minimum, part.maximum].map((bound) => (Math.abs(bound!) < 1e15 ? bound : undefined));
    const required = schema?.required?.includes(name);
    const notes = [
      part.description,
      min !== undefined && `from ${min}`,
      max !== undefined && `to ${max}`,
      !required && 'optional',
    ];
    return {
      name,
      control: choices.length > 0 ? 'choice' : numeric ? 'number' : part.type === 'string' ? 'text' : 'json',
      choices,
      hint: notes.filter(Boolean).join(' '),
      initial: required ? exampleOf(part) : part.default,
    };
  });
}

export function initialPayload(fields: Field[]): Fields {
  return Object.fromEntries(
    fields.filter(({ initial }) => initial !== undefined).map(({ name, initial }) => [name, initial]),
  );
}

function exampleOf(schema: Schema): unknown {
  const given = schema.default ?? schema.const ?? schema.enum?.[0];
  if (given !== undefined) return given;
  if (schema.type === 'object') return initialPayload(fieldsOf(schema));
  if (schema.type === 'number' || schema.type === 'integer')
    return Math.min(Math.max(0, schema.minimum ?? 0), schema.maximum ?? Infinity);
  return { string: '', boolean: false, array: [] }[schema.type ?? ''] ?? null;
}
