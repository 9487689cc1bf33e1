import { defineGame } from 'vera-kit';

interface Noughts {
  state: { cells: (number | null)[]; player: number; won: boolean };
  command: { type: 'Mark'; cell: number };
  effect: { type: 'Marked'; cell: number } | { type: 'Won' };
}

const LINES = ['012', '345', '678', '036', '147', '258', '048', '246'].map((line) => [...line].map(Number));

/** Noughts and crosses: games so short that starting them is much of the cost. */
export default defineGame<Noughts>({
  name: 'noughts',
  setup: () => ({ cells: Array<null>(9).fill(null), player: 0, won: false }),
  rules: { Mark: ({ cell }) => ({ effects: [{ type: 'Marked', cell }] }) },
  apply: {
    Marked: (state, { cell }) => {
      state.cells[cell] = state.player;
      state.player ^= 1;
    },
    Won: (state) => void (state.won = true),
  },
  reactions: {
    Marked: {
      win: ({ cell }, { state: { cells } }) =>
        LINES.some((line) => line.includes(cell) && line.every((at) => cells[at] === cells[cell]))
          ? [{ type: 'Won' }]
          : [],
    },
  },
  moves: ({ state }) =>
    state.won ? [] : state.cells.flatMap((mark, cell) => (mark === null ? [{ type: 'Mark', cell }] : [])),
});
