import { createEngine, createRng } from 'vera-kit';
import cards from '../../fixtures/games/cards/game.ts';
import chess from '../../fixtures/games/chess/game.ts';
import dungeon from '../../fixtures/games/dungeon/game.ts';
import type { AnyTypes, Game } from '../../src/core/game.ts';
import type { Tagged } from '../../src/values/tagged.ts';
import { arenaCommands, createArena } from './arena.ts';

/** One game, from its seed. */
export interface Episode {
  seed: number;
  commands: Tagged[];
}

export interface Workload {
  game: Game<AnyTypes>;
  /** Episodes of `count` commands in all. */
  episodes(count: number): Episode[];
}

function arena(width: number, entities: number, rows = false): Workload {
  return {
    game: createArena(width, entities, rows) as unknown as Game<AnyTypes>,
    episodes: (count) => [{ seed: 0, commands: arenaCommands(entities, count) }],
  };
}

/** Random play from `moves`, starting again whenever a game ends. */
function played(typed: unknown): Workload {
  const game = typed as Game<AnyTypes>;
  return {
    game,
    episodes(count) {
      const rng = createRng(1);
      const episodes: Episode[] = [];
      for (let left = count, seed = 0; left > 0; seed++) {
        const engine = createEngine(game, { seed });
        const commands: Tagged[] = [];
        for (let moves = engine.moves(); moves.length > 0 && left > 0; moves = engine.moves(), left--) {
          commands.push(rng.pick(moves));
          engine.dispatch(commands.at(-1)!);
        }
        episodes.push({ seed, commands });
      }
      return episodes;
    },
  };
}

export const workloads: Record<string, Workload> = {
  small: arena(32, 20),
  large: arena(256, 2000),
  'large in rows': arena(256, 2000, true),
  dungeon: played(dungeon),
  cards: played(cards),
  chess: played(chess),
};
