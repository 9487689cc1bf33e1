import type { AnyTypes, CommandSchema, Game, SchemaResult } from '../../core/game.ts';
import type { Rng } from '../../core/rng.ts';
import { jsonSchemaOf, variantsOf } from '../command-schema.ts';
import { clone } from '../../values/clone.ts';
import { isObject, setField, type Fields } from '../../values/kind.ts';
import { valueAt } from '../../values/path.ts';
import type { Tagged } from '../../values/tagged.ts';
import { fromJsonSchema, type JsonSchema, type Materials } from './from-json-schema.ts';
import { literalsIn, Samples } from './samples.ts';

/** What is known of one command type's payload. */
interface PayloadShape {
  json: JsonSchema | undefined;
  /** The forms of `json` that this type can take. */
  variants: JsonSchema[];
  literals: unknown[];
  /** For a schema with no JSON form: the fields that its validator has read, and the last payload that it passed. */
  fields: Set<string>;
  passed: Fields;
}

const TRIES = 8;
const GUESSES = 60;
const ANYTHING: JsonSchema = {
  type: ['integer', 'integer', 'integer', 'string', 'string', 'boolean', 'object', 'array'],
};

/** A generator is made each time that a game seems to be stuck. */
const converted = new WeakMap<CommandSchema, Fields | undefined>();

/** Makes commands that fit a game's schemas. */
export class CommandGenerator {
  private readonly rng: Rng;
  private readonly shapes = new Map<string, PayloadShape>();

  constructor(game: Game<AnyTypes>, rng: Rng) {
    this.rng = rng;
    for (const [type, schema] of Object.entries(game.schemas ?? {})) {
      if (!converted.has(schema!)) converted.set(schema!, jsonSchemaOf(schema));
      const json = converted.get(schema!);
      const literals = literalsIn(`${game.rules[type]} ${json ? '' : schema!['~standard'].validate}`);
      const variants = json ? variantsOf(json, type) : [];
      this.shapes.set(type, { json, variants, literals, fields: new Set(), passed: {} });
    }
  }

  get types(): string[] {
    return [...this.shapes.keys()];
  }

  /** `roots` are where to look for values that mean something: the state, and the module's variables. */
  generate(type: string, schema: CommandSchema, roots: readonly unknown[]): Tagged | undefined {
    const { rng } = this;
    const shape = this.shapes.get(type)!;
    const materials = { rng, root: shape.json ?? {}, samples: new Samples(rng, roots, shape.literals) };
    if (!shape.json) return this.guessFromValidator(type, schema, shape, materials);
    for (let i = 0; i < TRIES; i++) {
      const { variants } = shape;
      const payload = fromJsonSchema(variants.length === 1 ? variants[0]! : { anyOf: variants }, '', materials);
      if (!isObject(payload)) continue;
      // A schema of whole commands may allow other types too.
      if ('type' in payload) payload.type = type;
      if (!issuesOf(schema, payload)) return { type, ...payload };
    }
    return undefined;
  }

  /** With only a validator to go by, it changes a field, and then whichever fields the validator objects to. */
  private guessFromValidator(
    type: string,
    schema: CommandSchema,
    shape: PayloadShape,
    materials: Materials,
  ): Tagged | undefined {
    const { fields, literals } = shape;
    const payload = clone(shape.passed);
    const note = (key: string | symbol): unknown => typeof key === 'string' && !(key in {}) && fields.add(key);
    const watched = new Proxy(payload, {
      get: (target, key) => (note(key), Reflect.get(target, key)),
      has: (target, key) => (note(key), key in target),
    });
    const some = (): PropertyKey[][] => [...fields].filter(() => this.rng.chance(0.6)).map((field) => [field]);
    let paths = some();
    for (let i = 0; i < GUESSES; i++) {
      for (const path of paths) {
        const [holder, key] = [valueAt(payload, path.slice(0, -1)), String(path.at(-1))];
        if (isObject(holder))
          setField(holder, key, key === 'type' && holder === payload ? type : fromJsonSchema(ANYTHING, key, materials));
      }
      const issues = issuesOf(schema, watched);
      if (!issues) return { type, ...clone((shape.passed = payload)) };
      // A message often lists the values that would do.
      for (const { message } of literals.length < 100 ? issues : [])
        for (const literal of literalsIn(String(message))) if (!literals.includes(literal)) literals.push(literal);
      paths = issues.flatMap(({ path }) =>
        path?.length ? [path.map((part) => (isObject(part) ? part.key : part))] : some(),
      );
    }
    return undefined;
  }
}

/** A validator that throws or is async is at fault itself, which the dispatch will report. */
function issuesOf(schema: CommandSchema, payload: object): SchemaResult['issues'] {
  try {
    const result = schema['~standard'].validate(payload);
    if (!(result instanceof Promise)) return result.issues;
    result.catch(() => {});
  } catch {
    return undefined;
  }
}
