import { wholeText } from '../reading/bytes.ts';
import { isObject, type Fields } from '../values/kind.ts';
import { isJson } from '../values/json-text.ts';
import { UserError } from '../values/user-error.ts';
import { openBytes } from './traces/bytes.ts';

/** The text of a file that holds what `engine.save()` returned, or of standard input for `-`. Throws a `UserError`. */
export async function readSaveFile(path: string): Promise<string> {
  const text = (await wholeText((await openBytes(path, path)).chunks, path)).trim();
  const complaint = whyNotSave(text, path);
  if (complaint) throw new UserError(complaint);
  return text;
}

/** Why a file's text is not a save, if it is not. Whether a game can go on from it is for the engine to say. */
export function whyNotSave(text: string, path: string): string | undefined {
  const json: unknown = isJson(text) ? JSON.parse(text) : undefined;
  if (isObject(json) && (json as Fields).format === 'vera-save') return undefined;
  const isDamaged = json === undefined && text.includes('"vera-save"');
  const what = isDamaged ? 'is not valid JSON, so it may have been cut short or edited' : 'is not a save';
  return `${path} ${what}. Give a file that holds the text that engine.save() returned.`;
}
