import { format, inspect, stripVTControlCharacters } from 'node:util';
import type { Printed } from '../../game-client/protocol.ts';

const LEVELS = { log: 'log', info: 'log', debug: 'log', warn: 'warn', error: 'error' } as const;
const MOST_AT_ONCE = 500;
const LONGEST = 10_000;

/**
 * Hands the game's `console` output to `send` at once, so that a crash loses none. A loop cannot flood the parent:
 * past a limit, lines are only counted until this thread is next idle.
 */
export function captureConsole(send: (printed: Printed) => void): void {
  let count = 0;
  const settle = (): void => {
    if (count > MOST_AT_ONCE) send({ level: 'warn', text: `${count - MOST_AT_ONCE} more lines were left out.` });
    count = 0;
  };
  for (const [method, level] of Object.entries(LEVELS)) {
    console[method as keyof typeof LEVELS] = (...values: unknown[]) => {
      if (count++ === 0) setImmediate(settle);
      if (count <= MOST_AT_ONCE) send({ level, text: stripVTControlCharacters(format(...values).slice(0, LONGEST)) });
    };
  }
  console.dir = (value, options) => console.log(inspect(value, options));
}

export function silenceConsole(): void {
  for (const method of [...Object.keys(LEVELS), 'dir', 'trace', 'table']) Reflect.set(console, method, () => {});
}
