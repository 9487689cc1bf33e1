import { VeraError } from '../core/errors.ts';
import { readSave } from '../core/save.ts';
import type { Header } from '../trace/step.ts';
import { UserError } from '../values/user-error.ts';

/** The header of a trace that starts at a save. It needs no game, so instances get stand-ins. */
export function headerOfSave(text: string, name: string): Header {
  try {
    const { game, seed, rng, state, dispatches } = readSave(text);
    return { game, seed: String(seed), generator: 'chacha8', rng, state, from: 'save', dispatches };
  } catch (error) {
    throw error instanceof VeraError ? new UserError(`${name}: ${error.detail}`) : error;
  }
}
