/** What game code may use before it is stopped. */
export interface Limits {
  /** For one dispatch, and for loading, `setup`, `view` or `moves`. */
  timeoutMs: number;
  /** The heap of the game's process. Typed arrays and buffers may take as much again. */
  memoryMb: number;
}

/** What a child is told on its command line. */
export interface ChildSettings {
  limits: Limits;
  /** The parent's process id. */
  parent: number;
  /** What becomes of the game's `console` output: it is sent as events, dropped, or left on the child's own streams. */
  console: 'send' | 'drop' | 'keep';
  /** Whether the user's debugger may attach, and whether to wait for it. */
  inspect?: 'open' | 'wait' | undefined;
}

export const DEFAULT_LIMITS: Limits = { timeoutMs: 5000, memoryMb: 1024 };

/** Starts a line on a child's stderr that holds, in JSON, what to report should the child now die. */
export const LAST_WORDS = '\u0000vera:';

export function timeoutMessage({ timeoutMs }: Limits): string {
  return `The game was stopped after running for ${timeoutMs / 1000} s. Look for an endless loop, or raise --timeout.`;
}

export function memoryMessage({ memoryMb }: Limits): string {
  return `The game ran out of memory (${memoryMb} MB). Look for something that grows without end, or raise --memory.`;
}
