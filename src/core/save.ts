import { parse, stringify } from '../values/encode.ts';
import { isObject, type Fields } from '../values/kind.ts';
import { isIndex } from '../values/path.ts';
import { VeraError } from './errors.ts';
import type { GameData } from './game-data.ts';

/** All that it takes to carry on a game. */
export interface Position {
  state: unknown;
  seed: bigint;
  /** How many words the generator has given out. */
  rng: number;
  /** How many dispatches have been accepted. */
  dispatches: number;
}

const FORMAT = 'vera-save';
const VERSION = 1;

export function writeSave(game: string, { state, seed, rng, dispatches }: Position): string {
  const generator = 'chacha8';
  return stringify({ format: FORMAT, version: VERSION, game, seed: String(seed), generator, rng, dispatches, state });
}

/** Tells a position from a save, parsed or not. */
export function isPosition(from: string | Position): from is Position {
  return typeof (from as Position).seed === 'bigint';
}

export function readSave(text: string, game: string, data: GameData): Position {
  let save: unknown;
  try {
    // `trim` also drops a byte order mark.
    if (typeof text === 'string') save = parse(text.trim(), data.classes);
  } catch (cause) {
    throw new VeraError('INVALID_SAVE', `The save cannot be read: ${(cause as Error).message}`, { cause });
  }
  const { format, version, seed, rng, dispatches, state, game: savedBy } = (isObject(save) ? save : {}) as Fields;
  if (format !== FORMAT) refuse('This is not a save. Pass the string that engine.save() returned.');
  if (version !== VERSION) refuse(`The save has version ${String(version)}, not ${VERSION}. Upgrade vera-kit.`);
  if (savedBy !== game) refuse(`The save is of the game "${String(savedBy)}", not of "${game}".`);
  const seeded = typeof seed === 'string' && /^\d{1,20}$/.test(seed) && BigInt(seed) < 2n ** 64n;
  if (!seeded || !isIndex(rng, 2 ** 35) || !isIndex(dispatches, 2 ** 53) || !isObject(state)) {
    refuse('The save is damaged: it needs a seed, rng, dispatches and state.');
  }
  return { state, seed: BigInt(seed), rng, dispatches };
}

function refuse(message: string): never {
  throw new VeraError('INVALID_SAVE', message);
}
