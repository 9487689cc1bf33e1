import { standInFor, type Classes } from '../values/classes.ts';
import { decodeState, encodeState } from '../values/encode.ts';
import { formatValue } from '../values/format.ts';
import { findRounded } from '../values/json-text.ts';
import { isObject, type Fields } from '../values/kind.ts';
import { isIndex } from '../values/path.ts';
import { toSeed } from '../values/seed.ts';
import { VeraError } from './errors.ts';

/** All that it takes to carry on a game. */
export interface Position {
  state: unknown;
  seed: bigint;
  /** How many words the generator has given out. */
  rng: number;
  /** How many dispatches have been accepted. */
  dispatches: number;
}

/** The game that a save is of. */
export interface SavedBy {
  game: string;
  gameVersion: number;
}

const FORMAT = 'vera-save';
const VERSION = 1;
const GENERATOR = 'chacha8';

export function writeSave({ game, gameVersion }: SavedBy, { state, seed, rng, dispatches }: Position): string {
  const head = { format: FORMAT, version: VERSION, game, gameVersion: gameVersion > 1 ? gameVersion : undefined };
  return JSON.stringify({
    ...head,
    seed: String(seed),
    generator: GENERATOR,
    rng,
    dispatches,
    state: encodeState(state),
  });
}

/** Tells a position from a save, parsed or not. */
export function isPosition(from: string | Position): from is Position {
  return typeof (from as Position).seed === 'bigint';
}

/** Throws `INVALID_SAVE`. Without `reader`, it takes the save of any game, and instances get stand-ins. */
export function readSave(text: string, reader?: SavedBy & { classes: Classes }): Position & SavedBy {
  // `trim` also drops a byte order mark.
  const save = typeof text === 'string' && readable(() => JSON.parse(text.trim()) as unknown);
  const { format, version, game, gameVersion = 1, seed, generator, rng, dispatches, state } = Object(save) as Fields;
  if (format !== FORMAT) refuseSave('This is not a save. Pass the string that engine.save() returned.');
  if (reader && game !== reader.game)
    refuseSave(`The save is of the game ${formatValue(game)}, not of "${reader.game}".`);
  const valid = {
    version: version === VERSION,
    game: typeof game === 'string',
    gameVersion: isIndex(gameVersion, Infinity) && gameVersion > 0,
    seed: typeof seed === 'string' && toSeed(seed) === seed,
    generator: generator === GENERATOR,
    rng: isIndex(rng, 2 ** 35),
    dispatches: isIndex(dispatches, 2 ** 53),
    state: isObject(state),
  };
  const bad = Object.entries(valid).find(([, fine]) => !fine)?.[0];
  if (bad !== undefined) {
    refuseSave(
      `The save is damaged, or from a later vera-kit: its ${formatValue(bad)} is ${formatValue((save as Fields)[bad])}.`,
    );
  }
  const rounded = findRounded(text);
  if (rounded) refuseSave(`The save cannot be read: ${rounded.complaint}.`);
  const head = { game, gameVersion, seed: BigInt(seed as string), rng, dispatches } as Position & SavedBy;
  if (reader && head.gameVersion > reader.gameVersion) {
    refuseSave(`The save is of version ${head.gameVersion} of the game, and this is version ${reader.gameVersion}.`);
  }
  // An earlier version may have had classes that are gone, which `migrate` turns into something else.
  const older = reader && head.gameVersion < reader.gameVersion;
  const classes = older ? { get: (name: string) => reader.classes.get(name) ?? standInFor(name) } : reader?.classes;
  return { ...head, state: readable(() => decodeState(state, classes)) };
}

function readable<T>(read: () => T): T {
  try {
    return read();
  } catch (cause) {
    refuseSave(`The save cannot be read: ${(cause as Error).message}`, { cause });
  }
}

export function refuseSave(message: string, options?: ErrorOptions): never {
  throw new VeraError('INVALID_SAVE', message, options);
}
