import { isObject, type Fields } from '../values/kind.ts';
import { isJson } from '../trace/json-text.ts';
import { UserError } from '../values/user-error.ts';
import { openBytes, wholeText } from './traces/bytes.ts';

/** The text of a file that holds what `engine.save()` returned, or of standard input for `-`. Throws a `UserError`. */
export async function readSaveFile(path: string): Promise<string> {
  const text = (await wholeText((await openBytes(path, path)).chunks, path)).trim();
  const json: unknown = isJson(text) && JSON.parse(text);
  if (isObject(json) && (json as Fields).format === 'vera-save') return text;
  throw new UserError(`${path} is not a save. Give a file that holds the text that engine.save() returned.`);
}
