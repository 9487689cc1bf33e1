import { Sender } from './sender.ts';

/** A game's link to a debugger. Nothing here ever throws or rejects. */
export interface Live {
  /** Whether a debugger took the last thing that was sent. */
  readonly connected: boolean;
  /** Sends what is waiting. True once the debugger has every step; false if it is absent or does not answer. */
  flush(): Promise<boolean>;
  /** Stops recording, and then does as `flush` does. */
  stop(): Promise<boolean>;
}

const nothingSent = (): Promise<boolean> => Promise.resolve(false);

/**
 * Streams an engine's steps, from now on, to the address that `vera listen` prints. The debugger may come and go.
 * With no address it does nothing, so the address can come from a setting that only developers have.
 */
export function attach(engine: object, address: string | null | undefined): Live {
  if (!address) return { connected: false, flush: nothingSent, stop: nothingSent };
  if (/^http:\/\/[^/]+\/live\/[\w-]+$/.test(String(address).trim())) return new Sender(engine, String(address).trim());
  console.warn(
    'vera-kit/live: not attached. Give the address that "vera listen" prints: http://127.0.0.1:PORT/live/TOKEN',
  );
  return attach(engine, undefined);
}
