import { InvalidArgumentError, type Command } from 'commander';
import { DEFAULT_LIMITS } from '../game-host/limits.ts';
import { parseSeed } from '../values/seed.ts';

/** The options of every subcommand that runs game code. */
export interface GameFlags {
  json?: boolean;
  timeout: number;
  memory: number;
}

export function withLimits(command: Command): Command {
  const { timeoutMs, memoryMb } = DEFAULT_LIMITS;
  return command
    .option('--timeout <seconds>', 'stop a dispatch that runs longer', numberFrom(0.1, 86_400), timeoutMs / 1000)
    .option('--memory <MB>', "the heap of the game's process", numberFrom(64, 1_000_000), memoryMb);
}

export function seedOption(text: string): string {
  try {
    return parseSeed(text);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

function numberFrom(least: number, most: number): (text: string) => number {
  return (text) => {
    if (Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a number from ${least} to ${most}.`);
  };
}
