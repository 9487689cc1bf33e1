// Checks on what crosses between the engine and code that the compiler may never have seen.
import { formatValue } from '../values/format.ts';
import { isObject } from '../values/kind.ts';
import { formatPath } from '../values/path.ts';
import { didYouMean } from '../values/suggest.ts';
import { isTagged, type Tagged } from '../values/tagged.ts';
import { refusePromise, VeraError } from './errors.ts';
import type { GameData } from './game-data.ts';
import type { CommandSchema, SchemaResult } from './game.ts';
import type { Decider } from './wiring.ts';

interface RawOutput {
  effects?: unknown;
  presentation?: unknown;
  commands?: unknown;
  rejected?: string;
}

const OUTPUT_KEYS = ['effects', 'presentation', 'commands', 'rejected'];

export function ruleOutput(output: unknown, rule: Decider): RawOutput {
  let empty = true;
  if (isObject(output)) {
    for (const key in output) {
      if (key !== 'effects') checkOutputKey(output, key, rule);
      empty = false;
    }
  }
  return empty ? badReturn(output, rule) : (output as RawOutput);
}

function checkOutputKey(output: RawOutput, key: string, rule: Decider): void {
  if (Array.isArray(output)) badReturn(output, rule);
  if (!OUTPUT_KEYS.includes(key)) badOutput(rule, `an unknown key "${key}".${didYouMean(key, OUTPUT_KEYS)}`);
  if (output.rejected !== undefined && typeof output.rejected !== 'string')
    badOutput(rule, 'a "rejected" that is not a string.');
}

/** The effects or commands that a rule or reaction returned. */
export function returnedList(list: unknown, from: Decider): unknown[] {
  return Array.isArray(list) ? list : badReturn(list, from);
}

export function taggedAt(list: unknown[], index: number, what: 'effect' | 'command', from: Decider): Tagged {
  const item = list[index];
  if (!isTagged(item)) badOutput(from, `${formatValue(item)} as ${what}s[${index}], which has no string "type".`);
  return item;
}

export function presentationList(list: unknown, from: Decider, data: GameData): unknown[] {
  if (!Array.isArray(list)) badOutput(from, 'a "presentation" that is not an array.');
  return data.copy(list, 'presentation');
}

function badReturn(output: unknown, from: Decider): never {
  refusePromise(output, `The ${from.kind} ${from.name}`);
  badOutput(from, `${output === undefined ? 'nothing' : formatValue(output)}.`);
}

function badOutput({ kind, name }: Decider, what: string): never {
  const shape = kind === 'rule' ? `{ effects: […] } or { rejected: 'why' }` : 'an array of effects, [] for none';
  throw new VeraError('BAD_VALUE', `The ${kind} ${name} returned ${what} Return ${shape}.`);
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
  let result = schema['~standard'].validate(payload) as SchemaResult;
  refusePromise(result, `The schema of ${type}`);
  // Some games describe the whole command, `type` included.
  if (result.issues?.some((issue) => pathOf(issue) === 'type')) {
    result = schema['~standard'].validate(command) as SchemaResult;
  }
  if (!result.issues) return { ...command, ...(result.value as object), type };
  const issues = result.issues.map((issue) => `${pathOf(issue) || 'payload'}: ${issue.message}`);
  throw new VeraError('INVALID_COMMAND', `${type} does not fit its schema. ${issues.join('; ')}`);
}

function pathOf({ path = [] }: NonNullable<SchemaResult['issues']>[number]): string {
  return formatPath(path.map((part) => (isObject(part) ? part.key : part)));
}
