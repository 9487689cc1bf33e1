import type { Game } from 'vera-kit';
import { createArena, type Arena } from './arena.ts';

const ENTITIES = 20;

/** The small arena, with the moves of one entity on offer each turn. */
const game: Game<Arena> = {
  ...createArena(32, ENTITIES),
  moves: ({ state }) => {
    const who = state.turn % ENTITIES;
    return [
      { type: 'Move', who, dx: 1, dy: 0 },
      { type: 'Move', who, dx: 0, dy: 1 },
      { type: 'Attack', target: (who + 1) % ENTITIES },
      { type: 'Dig', who },
      { type: 'EndTurn' },
    ];
  },
};

export default game;
