import { readSave, writeSave } from '../core/save.ts';
import type { GameClient } from '../game-client/game-client.ts';
import type { History } from '../history/history.ts';
import { startOf, type Start } from '../sandbox/replay.ts';
import type { Header } from '../trace/step.ts';
import { fail } from '../values/user-error.ts';
import type { Session } from './session.ts';

/** A history with no steps yet. */
export async function begin(session: Session, client: GameClient, start: Start): Promise<History> {
  if ('save' in start) assertOwnSave(start.save, client.outline.name);
  const history = await client.begin(start, (header) => session.store.create(header));
  if ('save' in start) session.saves.set(history.header, start.save);
  return history;
}

/** A history that begins where another did, on today's code. With `seed` it is a new game, from the same options or save. */
export async function beginAgain(
  session: Session,
  client: GameClient,
  header: Header,
  seed?: string,
): Promise<History> {
  const history = await begin(session, client, startAgain(session, header, seed));
  // The save as it was given, so that going back to its own seed goes back to its own place in the stream.
  if (session.saves.has(header)) session.saves.set(history.header, session.saves.get(header)!);
  return history;
}

/** The engine refuses it too, but as it does a save that a fix to the game would load, which the debugger waits for. */
function assertOwnSave(text: string, name: string): void {
  const { game } = readSave(text);
  if (game !== name)
    fail('BAD_INPUT', `The save is of the game "${game}", not of "${name}". Open it with its own game.`);
}

function startAgain(session: Session, header: Header, seed?: string): Start {
  const save = session.saves.get(header);
  if (save !== undefined) return { save: withSeed(save, seed ?? header.seed) };
  if (seed === undefined) return startOf(header);
  if (header.from !== 'save') return { seed, options: header.options };
  return seed === header.seed ? header : { ...header, seed, rng: 0 };
}

/** The same position, at the start of another seed's stream. */
function withSeed(text: string, seed: string): string {
  const save = readSave(text);
  return save.seed === BigInt(seed) ? text : writeSave(save, { ...save, seed: BigInt(seed), rng: 0 });
}
