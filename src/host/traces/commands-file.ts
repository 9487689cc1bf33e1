import { parseCommands, type ScriptCommand } from '../../tracefile/commands.ts';
import { ValueError } from '../../values/kind.ts';
import { UserError } from '../user-error.ts';
import { openBytes, wholeText } from './bytes.ts';
import type { TraceInput } from './reader.ts';

/** Reads a `--commands` file, or standard input for `-`. Throws a `UserError` that names the file and line. */
export async function readCommandsFile(input: TraceInput): Promise<ScriptCommand[]> {
  const path = typeof input === 'string' ? input : input.name;
  const text = await wholeText((await openBytes(input, path)).chunks, path);
  try {
    return parseCommands(text);
  } catch (error) {
    throw error instanceof ValueError ? new UserError(`${path}, ${error.message}`) : error;
  }
}
