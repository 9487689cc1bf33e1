import { formatValue } from '../values/format.ts';
import { hasFields, kindOf, type Fields } from '../values/kind.ts';
import { refusePromise, VeraError, within, type ChainLink } from './errors.ts';
import type { GameData } from './game-data.ts';
import type { AnyTypes, Game } from './game.ts';
import { holds, invariantError } from './invariants.ts';
import { readSave, refuseSave, type Position, type SavedBy } from './save.ts';

export function savedBy(game: Game<AnyTypes>): SavedBy {
  return { game: String(game.name ?? 'game'), gameVersion: game.version ?? 1 };
}

/** Runs one of the game's own functions. What it throws comes out as a `VeraError` that names the function. */
export function callGame<T>(game: Game<AnyTypes>, kind: ChainLink['kind'], call: () => T): T {
  try {
    return call();
  } catch (thrown) {
    throw within([{ kind, name: savedBy(game).game }], thrown);
  }
}

/** A checked copy, so that a `setup` that returns a constant starts every game the same. */
export function ownState(state: unknown, data: GameData, from: string): Fields {
  refusePromise(state, from);
  if (hasFields(kindOf(state))) return data.copyState(state as Fields);
  throw new VeraError('BAD_VALUE', `The state must be an object with fields, not ${formatValue(state)}.`);
}

/** Reads a save, migrates it, and tests that the game can go on from it. Throws `INVALID_SAVE`. */
export function loadSave(text: string, game: Game<AnyTypes>, data: GameData): Position {
  const reader = savedBy(game);
  const save = readSave(text, { ...reader, classes: data.classes });
  const { gameVersion: from } = save;
  const older = from < reader.gameVersion;
  if (older && !game.migrate) {
    refuseSave(`The save is of version ${from} of the game, not ${reader.gameVersion}. Give the game a "migrate".`);
  }
  try {
    const state = older
      ? callGame(game, 'migrate', () => ownState(game.migrate!(save.state, from), data, 'migrate'))
      : ownState(save.state, data, 'The save');
    // Nothing guards the state yet, and an invariant that sorts a list must not change the game.
    const copy = game.invariants ? data.copyState(state) : state;
    for (const [name, test] of Object.entries(game.invariants ?? {})) {
      if (!holds(name, test, copy)) throw invariantError(name, 'is false.');
    }
    return { ...save, state };
  } catch (thrown) {
    const { detail, chain } = within([], thrown);
    throw within(chain, new VeraError('INVALID_SAVE', `The save cannot be played on. ${detail}`, { cause: thrown }));
  }
}
