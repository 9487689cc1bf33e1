import type { Edit } from '../trace/step.ts';
import { NO_PLACE, tryChange, type Change } from '../values/change.ts';
import { clone } from '../values/clone.ts';
import { formatValue } from '../values/format.ts';
import { kindOf, type Fields, type TypedArray } from '../values/kind.ts';
import { entriesOf, fieldKey, formatPath, isSizeKey, MISSING, valueAt } from '../values/path.ts';
import { lookUp, reach } from '../values/reach.ts';
import { invalid, type ScenarioFailure, type Write } from './model.ts';
import { noSuchPath } from './check-paths.ts';

export function editOf(writes: readonly Write[], state: unknown): Edit {
  const changes = writes.map(({ op, path, value }): Change => {
    if (op !== 'set') return { op, path, after: value };
    return { op, path, after: inKindOf(valueAt(state, path), value, valueAt(state, path.slice(0, -1))) };
  });
  return { label: writes.map(({ path }) => formatPath(path)).join(', '), changes };
}

/** YAML has only lists, mappings, text and numbers. What they replace says which kind of value they stand for. */
function inKindOf(old: unknown, value: unknown, parent: unknown): unknown {
  const [was, given] = [kindOf(old), kindOf(value)];
  if (typeof old === 'bigint' && Number.isInteger(value)) return BigInt(value as number);
  if (typeof old === 'number' && typeof value === 'bigint' && kindOf(parent) === 'typed') return Number(value);
  if (was === 'date' && typeof value === 'string' && !Number.isNaN(Date.parse(value))) return new Date(value);
  if (was === 'set' && given === 'array') return new Set(value as unknown[]);
  if (was === 'typed' && given === 'array' && (value as unknown[]).every(Number.isFinite)) {
    const Typed = (old as TypedArray).constructor as Int8ArrayConstructor;
    return Typed.from(value as number[], Typed.name.startsWith('Big') ? (BigInt as never) : Number);
  }
  if (given !== 'object') return value;
  if (was === 'instance') return Object.setPrototypeOf({ ...(value as Fields) }, Object.getPrototypeOf(old) as object);
  if (was !== 'map') return value;
  const textKeys = typeof (old as Map<unknown, unknown>).keys().next().value === 'string';
  return new Map(Object.entries(value as Fields).map(([key, item]) => [textKeys ? key : fieldKey(key), item]));
}

const LIKE_BOOLEAN = /^(y|n|yes|no|on|off|true|false)$/i;
const LIKE_NUMBER = /^[-+]?(\d[\d_, ]*\.?\d*%?|nan|inf(inity)?)$/i;

/** Whether a word without quotes may be meant as another kind of value than YAML takes it for. */
export function isDoubtful(text: string): boolean {
  if (LIKE_BOOLEAN.test(text)) return text !== 'true' && text !== 'false';
  return LIKE_NUMBER.test(text) && JSON.stringify(Number(text)) !== text;
}

/** Refuses `no` where the state has a boolean, `1_000` where it has a number, and `007` where it has text. */
export function mistypedWords({ path, value, words }: Write, state: unknown): ScenarioFailure[] {
  return words.flatMap(({ path: inner, text, at }) => {
    const given = typeof lookUp(value, inner);
    // For a key or an item that is new, the first one beside it shows what belongs there.
    const old = [...path, ...inner].reduce((parent, key) => {
      const child = lookUp(parent, [key]);
      return child === MISSING ? [...entriesOf(parent)][0]?.[1] : child;
    }, state);
    const meant = LIKE_BOOLEAN.test(text) ? 'boolean' : given === 'string' ? 'number' : 'string';
    if (typeof old !== meant || given === meant) return [];
    const remedy = {
      boolean: 'Write true or false',
      number: 'Write plain digits, .nan or .inf',
      string: 'Put it in quotes',
    }[meant];
    const message = `YAML reads ${text} as ${given === 'string' ? 'text' : 'a number'}, but ${formatPath([...path, ...inner])} holds values like ${formatValue(old)}.`;
    return [invalid(`${message} ${remedy}${given === 'string' ? ', or put it in quotes if text is meant' : ''}.`, at)];
  });
}

/** Explains the first of a failed edit's writes that does not fit the state, if that is why it failed. */
export function unfitWrite(writes: readonly Write[], { changes }: Edit, before: unknown): ScenarioFailure | undefined {
  const state = clone(before);
  const write = writes.find((_, index) => tryChange(state, changes[index]!) === NO_PLACE);
  if (!write) return undefined;
  const { op, path, at } = write;
  const place = reach(state, path)[0]!;
  const name = formatPath(path);
  let message = `Cannot ${op} ${name}, which is ${formatValue(place.value)}.`;
  if (place.value === MISSING) {
    const addable = op === 'set' && place.path.length === path.length;
    message = noSuchPath('state', place) + (addable ? ' To add it, use "insert".' : '');
  } else if (op === 'insert') message = `The state already has ${name}. To replace it, use "set".`;
  else if (isSizeKey(place.parent, path.at(-1))) message = `Cannot ${op} ${name}. Set the whole collection.`;
  return invalid(message, at);
}
