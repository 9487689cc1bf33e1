import type { Engine } from '../core/engine.ts';
import { VeraError } from '../core/errors.ts';
import { describeTagged, formatValue } from '../values/format.ts';
import type { Tagged } from '../values/tagged.ts';
import { UserError } from '../values/user-error.ts';
import { unrecorded } from './replay.ts';
import type { Instance } from './sandbox.ts';

/** Throws `STUCK` if the game is not over, but none of its moves can be played. It leaves the engine as it was. */
export function assertPlayable({ game, explain }: Instance, engine: Engine): void {
  if (!game.moves || (engine.outcome ?? null) !== null) return;
  const moves = engine.moves();
  // With no `outcome`, to offer nothing is how a game says that it is over.
  if (moves.length === 0 && !game.outcome) return;
  let first: string | undefined;
  for (const move of moves) {
    const reason = rejectionOf(engine, move);
    if (reason === undefined) return;
    first ??= `${describeTagged(move)} with ${formatValue(reason)}`;
  }
  const ending = game.outcome ? 'have "outcome" end the game here' : 'end the game by offering none, or with "outcome"';
  const what =
    moves.length === 0
      ? 'No move is on offer, and the outcome is still open.'
      : moves.length === 1
        ? `The only move on offer is rejected: ${first}.`
        : `All ${moves.length} moves on offer are rejected, such as ${first}.`;
  const place = explain(undefined, [{ kind: 'moves', name: String(game.name ?? 'game') }]);
  const unoffered = Object.keys(game.schemas ?? {}).length
    ? ' A command that only has a schema does not count, so offer one example of it.'
    : '';
  const message = `${what} Offer a move that can be played, or ${ending}.${unoffered}`;
  throw new UserError({ ...place, code: 'STUCK', message });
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
