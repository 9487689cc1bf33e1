import { InvalidArgumentError, Option, type Command } from 'commander';
import { findRounded, isJson } from '../values/json-text.ts';
import { decode } from '../values/encode.ts';
import { UserError } from '../values/user-error.ts';

/** How a game begins. `options` is still text here, since commander turns a parsed `null` into an empty string. */
export interface StartFlags {
  options?: string;
  from?: string;
}

/** Adds `--options` and `--from`. A save has its own seed, so `--seed` is refused too unless it `seedsMore` than the game. */
export function withStart(command: Command, seedsMore = false): Command {
  const from = new Option('--from <save>', 'start from a file that holds what engine.save() returned');
  return command
    .option('--options <json>', "the options for the game's setup", checkedJson)
    .addOption(from.conflicts(seedsMore ? 'options' : ['options', 'seed']));
}

/** What the flags ask for, apart from a seed. Throws a `UserError`. */
export async function readStartFlags({ options, from }: StartFlags): Promise<{ save: string } | { options?: unknown }> {
  if (from !== undefined) return { save: await (await import('../node/save-file.ts')).readSaveFile(from) };
  return options === undefined ? {} : { options: decode(JSON.parse(options)) };
}

function checkedJson(text: string): string {
  if (!isJson(text)) throw new InvalidArgumentError(`Give JSON, in quotes that your shell keeps: '{"level":2}'.`);
  const rounded = findRounded(text);
  if (rounded) throw new InvalidArgumentError(`${rounded.complaint}.`);
  try {
    decode(JSON.parse(text));
    return text;
  } catch (error) {
    throw error instanceof UserError ? new InvalidArgumentError(`It cannot be read: ${error.message}.`) : error;
  }
}
