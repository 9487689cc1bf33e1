import type { Command } from 'commander';

/**
 * Declares a subcommand, which takes `--json` like all others. Its code is loaded only when it runs, is called with
 * the operands and then the options, and may return an exit code.
 */
type Declare = (usage: string, description: string, load: () => Promise<(...given: never[]) => unknown>) => Command;

export function addSubcommands(declare: Declare): void {
  void declare;
}
