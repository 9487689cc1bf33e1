import { kindOf, setField, type Fields } from '../../values/kind.ts';
import type { Tagged } from '../../values/tagged.ts';
import type { Scanner } from './scanner.ts';
import { NAME, readBody } from './value.ts';

/** The variant inside a domain, as in `Combat(Kill`, unless what is inside is a value of the standard library. */
const INNER = /\(\s*(?!(?:Some|None|Ok|Err|NaN)\b)\p{Lu}\p{ID_Continue}*/uy;
const CLOSE = /\s*(?:,\s*)?\)/y;
const VARIANT = /^\p{Lu}\p{ID_Continue}*$/u;

/** An effect as `Debug` prints it: `Combat(Kill { x: 5 })` is `{ type: 'Combat.Kill', x: 5 }`. */
export function readEffect(scanner: Scanner): Tagged {
  scanner.peek();
  const outer = scanner.match(NAME) ?? scanner.fail('an effect');
  const start = scanner.at;
  const inner = scanner.match(INNER);
  if (inner) {
    const body = readBody(scanner);
    if (scanner.match(CLOSE)) return tagged(`${outer}.${inner.slice(1).trimStart()}`, body);
    // It was the first of several unnamed fields, and no variant.
    scanner.at = start;
  }
  return tagged(outer, readBody(scanner));
}

/** An effect in serde's default form, `{ "Combat": { "Kill": { "x": 5 } } }`, or one that has a `type` tag. */
export function effectFromSerde(json: unknown): Tagged | undefined {
  if (isFields(json) && typeof json.type === 'string') return json as Tagged;
  const outer = variantOf(json);
  if (!outer) return undefined;
  const inner = variantOf(outer.content);
  const nested = inner && VARIANT.test(inner.name);
  const { content } = nested ? inner : outer;
  const body = content === undefined || Array.isArray(content) || isFields(content) ? content : [content];
  // A tuple variant has at least two fields, so a list of one is a list.
  const single = Array.isArray(content) && content.length === 1;
  return tagged(nested ? `${outer.name}.${inner.name}` : outer.name, single ? [content] : body);
}

export const isFields = (value: unknown): value is Fields => kindOf(value) === 'object';

export function variantOf(json: unknown): { name: string; content?: unknown } | undefined {
  if (typeof json === 'string') return { name: json };
  const names = isFields(json) ? Object.keys(json) : [];
  return names.length === 1 ? { name: names[0]!, content: (json as Fields)[names[0]!] } : undefined;
}

function tagged(type: string, body: unknown[] | Fields = []): Tagged {
  if (Array.isArray(body)) {
    if (body.length === 0) return { type };
    return body.length === 1 ? { type, value: body[0] } : { type, values: body };
  }
  const effect = { type };
  for (const field in body) {
    let name = field;
    if (field === 'type') while (Object.hasOwn(body, name)) name += '_';
    setField(effect, name, body[field]);
  }
  return effect;
}
