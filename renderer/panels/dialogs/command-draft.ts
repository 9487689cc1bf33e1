// A command while it is being written. It holds text exactly as it was typed, and nothing rewrites that under the caret.
import { parse, stringify } from '../../../src/values/encode.ts';
import { isTagged, type Tagged } from '../../../src/values/tagged.ts';
import { UserError } from '../../../src/values/user-error.ts';
import { jsonText, parseNumber, parseTyped } from '../../state/typed.ts';
import type { Control, Field } from './schema-fields.ts';

export interface Draft {
  /** The JSON as it was last typed or given. */
  json: string;
  /** What has been typed into fields since. Other fields keep the JSON's values. */
  typed: ReadonlyMap<string, string>;
}

/** A field as it is on screen. */
export interface Entry {
  field: Field;
  control: Control;
  text: string;
  /** `undefined` where the field is left out. */
  value: unknown;
  /** Why the text cannot be sent. */
  problem?: string;
}

export function draftOf(json: string): Draft {
  return { json, typed: new Map() };
}

/** The command in the JSON, unless that is half typed. */
export function baseOf({ json }: Draft): Tagged | undefined {
  try {
    const value = parse(json);
    return isTagged(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function entriesOf(draft: Draft, fields: Field[]): Entry[] {
  const base = baseOf(draft);
  return fields.map((field) => {
    const given = base && Object.hasOwn(base, field.name) ? base[field.name] : undefined;
    const control = canShow(field, given) ? field.control : 'json';
    const text = draft.typed.get(field.name);
    if (text === undefined) {
      const shown = given === undefined ? '' : control === 'text' ? String(given) : stringify(given);
      return { field, control, text: shown, value: given };
    }
    try {
      return { field, control, text, value: read(field, control, text) };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { field, control, text, value: text, problem: error.message };
    }
  });
}

/** The JSON with what was typed into fields. */
export function jsonOf(draft: Draft, entries: Entry[]): string {
  if (draft.typed.size === 0) return draft.json;
  const command = new Map(Object.entries(baseOf(draft)!));
  for (const { field, value } of entries.filter(({ field }) => draft.typed.has(field.name))) {
    if (value === undefined) command.delete(field.name);
    else command.set(field.name, value);
  }
  return jsonText(Object.fromEntries(command));
}

/** The command that is on screen. Throws a `UserError` if any of it cannot be read. */
export function commandOf(draft: Draft, entries: Entry[]): Tagged {
  const wrong = entries.filter(({ problem }) => problem).map(({ field }) => field.name);
  if (wrong.length > 0) throw new UserError(`Nothing was sent. Correct ${wrong.join(', ')} first.`);
  // The JSON as typed is read too, since writing it again would hide a number that was rounded.
  const command = parseTyped(draft.json) && parseTyped(jsonOf(draft, entries));
  if (!isTagged(command)) throw new UserError('A command is an object with a string "type".');
  return command;
}

/** JSON may hold a value that the field's own control would show as something else. */
function canShow({ control, choices }: Field, value: unknown): boolean {
  if (value === undefined) return true;
  if (control === 'text') return typeof value === 'string' && !/[\r\n]/.test(value);
  if (control === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  return control !== 'choice' || choices.includes(value);
}

function read({ required }: Field, control: Control, text: string): unknown {
  if (control === 'text') return text === '' && !required ? undefined : text;
  if (text.trim()) return control === 'number' ? parseNumber(text) : parseTyped(text);
  if (required) throw new UserError(`This is required. Give ${control === 'number' ? 'a number' : 'a value'}.`);
  return undefined;
}
