// What the commands that run a game have in common.
import { existsSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { isGameFile } from '../node/file-kinds.ts';
import type { GameOptions } from '../game-host/process.ts';
import type { InspectorPort } from '../game-host/inspector-port.ts';
import type { Limits } from '../game-host/limits.ts';
import { describeProblem } from '../report/problem.ts';
import { problemOf, UserError } from '../values/user-error.ts';
import { decode } from '../values/encode.ts';
import { printJson, printNote } from './output.ts';

export interface GameFlags {
  json?: boolean;
  timeout: number;
  memory: number;
}

/** Ports for the user's own debugger. */
export interface InspectFlags {
  inspect?: number;
  inspectBrk?: number;
}

/** How a game begins. `options` is JSON. */
export interface StartFlags {
  options?: string;
  from?: string;
}

/** What the flags ask for, apart from a seed. Throws a `UserError`. */
export async function readStartFlags({ options, from }: StartFlags): Promise<{ save: string } | { options?: unknown }> {
  if (from !== undefined) return { save: await (await import('../node/save-file.ts')).readSaveFile(from) };
  return options === undefined ? {} : { options: decode(JSON.parse(options)) };
}

export function limitsOf({ timeout, memory }: GameFlags): Limits {
  return { timeoutMs: Math.round(timeout * 1000), memoryMb: Math.round(memory) };
}

export async function inspectorFor({ inspect, inspectBrk }: InspectFlags): Promise<InspectorPort | undefined> {
  const port = inspectBrk ?? inspect;
  if (port === undefined) return undefined;
  const { openInspectorPort } = await import('../game-host/inspector-port.ts');
  // Editors look for these words, which are Node's.
  return openInspectorPort(port, inspectBrk !== undefined, (url) => printNote(url, 'Debugger listening on'));
}

/** All that the game prints goes to standard error, so that it never mixes with results. */
export function gameOptions(module: string, flags: GameFlags): GameOptions {
  return {
    limits: limitsOf(flags),
    onOutput: (line) => printNote(stripVTControlCharacters(line), 'game:'),
    strayError: (problem) => printNote(describeProblem(problem, module)),
  };
}

/** Runs work on a game, and turns the game's problems into errors with the right exit code. */
export async function reportingProblems<T>(module: string, { json }: GameFlags, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const problem = problemOf(error);
    if (json) printJson({ error: problem });
    throw new UserError({ code: problem.code, message: describeProblem(problem, module) });
  }
}

/** For a game that is loaded only when a run arrives, which is too late to hear of a slip in its name. */
export function assertGame(path: string): void {
  if (!isGameFile(path) || !existsSync(path)) throw new UserError(`There is no game module at ${path}.`);
}
