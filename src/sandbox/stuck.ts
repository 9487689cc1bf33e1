import { machineOf, type Engine } from '../core/engine.ts';
import { VeraError } from '../core/errors.ts';
import { createRng } from '../core/rng.ts';
import { stringify } from '../values/encode.ts';
import { describeTagged, formatValue } from '../values/format.ts';
import type { Tagged } from '../values/tagged.ts';
import { UserError } from '../values/user-error.ts';
import { CommandGenerator } from './commands/command-generator.ts';
import { unrecorded } from './replay.ts';
import type { Instance } from './sandbox.ts';

/** How many commands are made up from each schema. */
const GUESSES = 300;

/** Throws `STUCK` if the game is not over, but has no command that can be played. It leaves the engine as it was. */
export function assertPlayable(instance: Instance, engine: Engine): void {
  const { game, explain } = instance;
  if (!game.moves || game.intended?.unoffered?.length || (engine.outcome ?? null) !== null) return;
  const moves = engine.moves();
  // With no `outcome`, to offer nothing is how a game says that it is over.
  if (moves.length === 0 && !game.outcome) return;
  let first: string | undefined;
  for (const move of moves) {
    const reason = rejectionOf(engine, move);
    if (reason === undefined) return;
    first ??= `${describeTagged(move)} with ${formatValue(reason)}`;
  }
  // Where `moves` offers a type of command, it is taken to say which of that type can be played.
  const unoffered = Object.keys(game.schemas ?? {}).filter((type) => !moves.some((move) => move.type === type));
  if (unoffered.length > 0 && acceptsAGuess(instance, engine, unoffered)) return;
  const ending = game.outcome ? 'have "outcome" end the game here' : 'end the game by offering none, or with "outcome"';
  const what =
    moves.length === 0
      ? 'No move is on offer, and the outcome is still open.'
      : moves.length === 1
        ? `The only move on offer is rejected: ${first}.`
        : `All ${moves.length} moves on offer are rejected, such as ${first}.`;
  const place = explain(undefined, [{ kind: 'moves', name: String(game.name ?? 'game') }]);
  const guessed = unoffered.length > 0 ? ' Nor is any command accepted that was made up from a schema.' : '';
  const excuse = 'If a player can go on with a command that is not on offer, list it in intended.unoffered.';
  const message = `${what}${guessed} Offer a move that can be played, or ${ending}. ${excuse}`;
  throw new UserError({ ...place, code: 'STUCK', message });
}

/** The guesses depend on the state alone, so a play is stuck or not however it is reached. */
function acceptsAGuess({ game, variables }: Instance, engine: Engine, types: string[]): boolean {
  const generator = new CommandGenerator(game, createRng(0n));
  const roots = [machineOf(engine).store.raw, variables()];
  const tried = new Set<string>();
  for (let guess = 0; guess < GUESSES; guess++) {
    for (const type of types) {
      const command = generator.generate(type, game.schemas![type]!, roots);
      const text = stringify(command);
      if (command && !tried.has(text) && rejectionOf(engine, command) === undefined) return true;
      tried.add(text);
    }
  }
  return false;
}

/** A move that fails is not rejected. That is a fault of its own. */
function rejectionOf(engine: Engine, move: Tagged): string | undefined {
  return unrecorded(engine, () => {
    const mark = engine.checkpoint();
    try {
      return engine.dispatch(move).rejected;
    } catch (thrown) {
      if (!(thrown instanceof VeraError)) throw thrown;
    } finally {
      engine.restore(mark);
    }
  });
}
