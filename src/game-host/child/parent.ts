import { writeSync } from 'node:fs';
import type { BirpcReturn } from 'birpc';
import type { Death, GameEvents } from '../../game-client/protocol.ts';
import { openChannel, parentPort } from '../channel.ts';
import { LAST_WORDS, type ChildSettings } from '../limits.ts';

export const settings = JSON.parse(process.argv.at(-1)!) as ChildSettings;

/** Thrown in place of ending the process, so that the call has a place and the step is undone like any other. */
export class ExitCalled extends Error {}

/** Answers the parent's calls with `local`, and keeps game code from ending this process by mistake. */
export function serveParent(local: object): BirpcReturn<GameEvents, object> {
  const exit = process.exit.bind(process);
  process.on('disconnect', () => exit());
  // Ctrl+C reaches every process of a terminal, and must not be recorded as the game's crash.
  process.on('SIGINT', () => {});
  process.exit = (code) => {
    throw new ExitCalled(`The game called process.exit(${code ?? ''}). Put the ending in state instead.`);
  };
  return openChannel<GameEvents, object>(parentPort(), local);
}

/** Writes at once to standard error, which the parent can read even if this process dies in the next instant. */
export function tellParent(words: Partial<Death> | { note: unknown }): void {
  try {
    writeSync(2, `${LAST_WORDS}${JSON.stringify(words)}\n`);
  } catch (error) {
    // The pipe is full. A sample of the stack can wait for the next one, but no note may be lost.
    if (!('note' in words) || (error as NodeJS.ErrnoException).code !== 'EAGAIN') return;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    tellParent(words);
  }
}
