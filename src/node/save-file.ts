import { VeraError } from '../core/errors.ts';
import { readSave } from '../core/save.ts';
import type { Header } from '../trace/step.ts';
import { isObject, type Fields } from '../values/kind.ts';
import { isJson } from '../values/json-text.ts';
import { UserError } from '../values/user-error.ts';
import { openBytes, wholeText } from './traces/bytes.ts';

/** The text of a file that holds what `engine.save()` returned, or of standard input for `-`. Throws a `UserError`. */
export async function readSaveFile(path: string): Promise<string> {
  const text = (await wholeText((await openBytes(path, path)).chunks, path)).trim();
  if (!isSave(text)) throw new UserError(notASave(path));
  return text;
}

export function isSave(text: string): boolean {
  const json: unknown = isJson(text) && JSON.parse(text);
  return isObject(json) && (json as Fields).format === 'vera-save';
}

export function notASave(path: string): string {
  return `${path} is not a save. Give a file that holds the text that engine.save() returned.`;
}

/** The header of a trace that starts at a save. It needs no game, so instances get stand-ins. */
export function headerOfSave(text: string, name: string): Header {
  try {
    const { game, seed, rng, state, dispatches } = readSave(text);
    return { game, seed: String(seed), generator: 'chacha8', rng, state, from: 'save', dispatches };
  } catch (error) {
    throw error instanceof VeraError ? new UserError(`${name}: ${error.detail}`) : error;
  }
}
