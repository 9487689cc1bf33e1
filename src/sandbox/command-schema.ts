import type { CommandSchema } from '../core/game.ts';
import { isObject, type Fields } from '../values/kind.ts';
import { valueAt } from '../values/path.ts';

/** The converter of Standard JSON Schema, which a schema may carry beside its validator. */
interface Convertible {
  jsonSchema?: { input(options: { target: string; libraryOptions: Fields }): Fields };
}

/** A schema may refer to itself. */
const DEEPEST = 8;

/** Nothing for a schema that JSON Schema cannot express. That one still validates, but its command gets no form. */
export function jsonSchemaOf(schema: CommandSchema | undefined): Fields | undefined {
  try {
    const { jsonSchema } = (schema?.['~standard'] ?? {}) as Convertible;
    const json = jsonSchema?.input({ target: 'draft-2020-12', libraryOptions: { unrepresentable: 'any' } });
    return json && (JSON.parse(JSON.stringify(json)) as Fields);
  } catch {
    return undefined;
  }
}

/**
 * The forms that a command of one type can take. Unions and intersections are spelt out, and the members of a union that
 * describe other types of command are dropped.
 */
export function variantsOf(root: Fields, type: string): Fields[] {
  const expand = (schema: unknown, depth: number): Fields[] => {
    if (!isObject(schema) || depth > DEEPEST) return [];
    const { $ref, anyOf, oneOf = anyOf, allOf } = schema as Fields;
    const inner = (part: unknown): Fields[] => expand(part, depth + 1);
    if (typeof $ref === 'string') return inner(valueAt(root, $ref.split('/').slice(1)));
    if (Array.isArray(oneOf)) return oneOf.flatMap(inner);
    if (!Array.isArray(allOf)) return [schema as Fields];
    return allOf.map(inner).reduce((firsts, seconds) => firsts.flatMap((a) => seconds.map((b) => merged(a, b))), [{}]);
  };
  const allows = (tag: Fields): boolean =>
    'const' in tag ? tag.const === type : !Array.isArray(tag.enum) || tag.enum.includes(type);
  return expand(root, 0).filter(({ properties }) =>
    expand((properties as Fields | undefined)?.type ?? {}, 0).some(allows),
  );
}

function merged(a: Fields, b: Fields): Fields {
  const properties = { ...(a.properties as Fields), ...(b.properties as Fields) };
  return { ...a, ...b, properties, required: [a.required ?? [], b.required ?? []].flat() };
}
