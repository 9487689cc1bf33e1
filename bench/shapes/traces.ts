import { createEngine, createRng } from '../../src/core/index.ts';
import { TraceWriter } from '../../src/node/traces/writer.ts';
import { record } from '../../src/record/index.ts';
import type { Shape } from './games.ts';

type State = { turn: number; tiles: number[]; foes: { hp: number }[] };
type At = { at: number };

const TYPES = ['Map.Mark', 'Combat.Hit', 'Turn.Tick'];
/** Ten effects a command, on a large state. */
export const long = {
  name: 'long',
  setup: () => ({
    turn: 0,
    tiles: Array(65_536).fill(0),
    foes: Array.from({ length: 2000 }, (_, id) => ({ id, hp: 0 })),
  }),
  rules: {
    Go: ({ n }: { n: number }) => ({
      effects: Array.from({ length: 10 }, (_, i) => ({ type: TYPES[i % 3], at: (n >> i) % 2000 })),
    }),
  },
  apply: {
    'Combat.Hit': (state: State, { at }: At) => void state.foes[at]!.hp--,
    'Map.Mark': (state: State, { at }: At) => void state.tiles[at * 32]!++,
    'Turn.Tick': (state: State) => void state.turn++,
  },
} as unknown as Shape['game'];

/** Writes the trace of that many seeded `Go` commands. */
export function writeTrace(path: string, game: Shape['game'], commands: number): void {
  const [writer, engine, rng] = [new TraceWriter(path), createEngine(game, { checked: true }), createRng(1)];
  record(engine, { write: (line) => writer.write(line.trimEnd()) });
  for (let i = 0; i < commands; i++) engine.dispatch({ type: 'Go', n: rng.int(1, 1e9) });
  writer.close();
}
