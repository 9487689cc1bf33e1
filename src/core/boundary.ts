// Checks on what crosses between the engine and code that the compiler may never have seen.
import { formatValue } from '../values/format.ts';
import { isObject, type Fields } from '../values/kind.ts';
import { formatPath } from '../values/path.ts';
import { didYouMean } from '../values/suggest.ts';
import { isTagged, type Tagged } from '../values/tagged.ts';
import type { Handler } from './compile.ts';
import { refusePromise, VeraError } from './errors.ts';
import type { CommandSchema, SchemaResult } from './game.ts';

interface RawOutput {
  effects?: unknown[] | undefined;
  presentation?: unknown[] | undefined;
  commands?: unknown[] | undefined;
  rejected?: string | undefined;
}

const OUTPUT_KEYS = ['effects', 'presentation', 'commands', 'rejected'];

/** What a rule or reaction returned, in one shape. The items of its lists are not checked yet. */
export function handlerOutput(output: unknown, from: Handler): RawOutput {
  const reaction = from.kind === 'reaction';
  if (Array.isArray(output)) return reaction ? { effects: output } : badReturn(output, from);
  let empty = true;
  for (const key in isObject(output) ? output : {}) {
    const value = (output as Fields)[key];
    empty = false;
    if (!OUTPUT_KEYS.includes(key)) badOutput(from, `an unknown key "${key}".${didYouMean(key, OUTPUT_KEYS)}`);
    if (value === undefined || (key === 'effects' && value === null)) continue;
    if (key !== 'rejected') {
      if (!Array.isArray(value)) badOutput(from, `${formatValue(value)} as "${key}", which is not an array.`);
    } else if (reaction) badOutput(from, 'a "rejected", which only a rule can do.');
    else if (typeof value !== 'string') badOutput(from, 'a "rejected" that is not a string.');
  }
  return empty ? badReturn(output, from) : (output as RawOutput);
}

export function taggedAt(list: unknown[], index: number, what: 'effect' | 'command', from: Handler): Tagged {
  const item = list[index];
  if (!isTagged(item)) badOutput(from, `${formatValue(item)} as ${what}s[${index}], which has no string "type".`);
  return item;
}

function badReturn(output: unknown, from: Handler): never {
  refusePromise(output, `The ${from.kind} ${from.name}`);
  badOutput(from, `${output === undefined ? 'nothing' : formatValue(output)}.`);
}

function badOutput({ kind, name }: Handler, what: string): never {
  const other = kind === 'rule' ? `{ rejected: 'why' }` : 'an array of effects, [] for none';
  const fact = `The ${kind} ${name} returned ${what}`;
  throw Object.assign(new VeraError('BAD_VALUE', `${fact} Return { effects: […] } or ${other}.`), { fact });
}

/** JavaScript would let a misspelt option fall back to its default in silence. */
export function knownOptions<T extends object>(options: T, names: string[]): T {
  const unknown = isObject(options) ? Object.keys(options).find((name) => !names.includes(name)) : '';
  if (unknown === undefined) return options;
  const hint = (unknown && didYouMean(unknown, names)) || ` Give { ${names.join(', ')} }.`;
  throw new TypeError(`There is no option ${formatValue(unknown || options)}.${hint}`);
}

/** The command as its schema reads it, with any defaults filled in. */
export function validated(command: Tagged, schema: CommandSchema): Tagged {
  const { type, ...payload } = command;
  const validate = (value: object): SchemaResult => {
    const result = schema['~standard'].validate(value);
    refusePromise(result, `The schema of ${type}`);
    return result as SchemaResult;
  };
  let result = validate(payload);
  if (result.issues) {
    // Some games describe the whole command. Their schema names the missing `type`, or, if it is a union and so names no
    // field, passes with the type and only with it. One that merely wants some field or other passes without it too.
    const whole = validate(command);
    const namesType = result.issues.some((issue) => pathOf(issue) === 'type');
    if (namesType || (!whole.issues && validate({ ...payload, type: undefined }).issues)) result = whole;
  }
  if (!result.issues) return { ...command, ...(result.value as object), type };
  const issues = result.issues.map((issue) => `${pathOf(issue) || 'payload'}: ${issue.message}`);
  throw new VeraError('INVALID_COMMAND', `${type} does not fit its schema. ${issues.join('; ')}`);
}

function pathOf({ path = [] }: NonNullable<SchemaResult['issues']>[number]): string {
  return formatPath(path.map((part) => (isObject(part) ? part.key : part)));
}
