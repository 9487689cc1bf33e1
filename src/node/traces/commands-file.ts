import { wholeText } from '../../reading/bytes.ts';
import { parseCommands, type ScriptCommand } from '../../trace/commands.ts';
import { findRounded } from '../../values/json-text.ts';
import { ValueError } from '../../values/kind.ts';
import { UserError } from '../../values/user-error.ts';
import { openBytes } from './bytes.ts';
import type { TraceInput } from './reader.ts';

/** Reads a `--commands` file, or standard input for `-`. Throws a `UserError` that names the file and line. */
export async function readCommandsFile(input: TraceInput): Promise<ScriptCommand[]> {
  const path = typeof input === 'string' ? input : input.name;
  const text = await wholeText((await openBytes(input, path)).chunks, path);
  try {
    const commands = parseCommands(text);
    const rounded = findRounded(text);
    if (rounded)
      throw new ValueError(`line ${text.slice(0, rounded.at).split(/\r\n?|\n/).length}: ${rounded.complaint}`);
    return commands;
  } catch (error) {
    throw error instanceof ValueError ? new UserError(`${path}, ${error.message}`) : error;
  }
}
