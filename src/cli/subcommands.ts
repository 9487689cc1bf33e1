import type { Command } from 'commander';
import { seedOption, withLimits } from './game-options.ts';
import { wholeNumber } from './options.ts';

/**
 * Declares a subcommand, which takes `--json` like all others. Its code is loaded only when it runs, is called with
 * the operands and then the options, and may return an exit code.
 */
type Declare = (usage: string, description: string, load: () => Promise<(...given: never[]) => unknown>) => Command;

export function addSubcommands(declare: Declare): void {
  withLimits(declare('run <game>', 'play a game with no window', async () => (await import('./run.ts')).run))
    .option('--seed <n>', 'the seed', seedOption, '0')
    .option('--commands <file>', 'the commands to send: a JSON array or JSON lines, or - for standard input')
    .option('--random <n>', "play this many of the game's moves, at random", wholeNumber)
    .option('--out <trace>', 'write the trace here, packed if the name ends in .gz');

  declare('init [dir]', 'write a starter game with a scenario', async () => (await import('./init.ts')).init);
}
