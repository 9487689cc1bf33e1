import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { problemOf } from '../values/user-error.ts';
import { withInspectPort } from './options.ts';
import { flushOutput, printError, watchPipes } from './output.ts';
import { addSubcommands } from './subcommands.ts';

// With these there is no game yet that could be said to have failed.
const UNREADABLE = ['BAD_INPUT', 'BAD_EXPRESSION', 'SYNTAX', 'LOAD', 'INVALID_GAME', 'INVALID_OPTIONS', 'INVALID_SAVE'];
const VERDICTS = ['run', 'diff', 'replay', 'test', 'check', 'find'];

/** Runs one `vera` command line, given without the program's name, and gives its exit code. */
export async function runCli(args: readonly string[]): Promise<number> {
  let exitCode = 0;
  let hasVerdict = false;
  watchPipes(() => hasVerdict);
  const program = new Command('vera')
    .description('Run, debug and test turn-based games built on rules and effects.')
    .version(manifest.version)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();

  addSubcommands((usage, description, load, ...shared) => {
    const [name, ...operands] = usage.split(' ');
    const command = program.command(name!).description(description).option('--json', 'print JSON');
    for (const operand of operands) command.argument(operand);
    for (const addOptions of shared) addOptions(command);
    return command.action(async (...given: unknown[]) => {
      hasVerdict = VERDICTS.includes(name!) && !command.opts().watch;
      const run = Reflect.get(await load(), name!) as (...given: unknown[]) => unknown;
      const result = await run(...given);
      if (typeof result === 'number') exitCode = result;
    });
  });

  try {
    await program.parseAsync(withInspectPort(args), { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    const { code, message } = problemOf(error);
    printError(message);
    if (code === 'INTERNAL') return 3;
    return UNREADABLE.includes(code) ? 2 : 1;
  } finally {
    await flushOutput();
  }
}
