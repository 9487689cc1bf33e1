import { createRng, defineGame, type Game, type Rng } from 'vera-kit';

interface Entity {
  id: number;
  x: number;
  y: number;
  hp: number;
}

export interface Arena {
  state: { turn: number; score: number; width: number; tiles: number[] | number[][]; entities: Entity[] };
  command:
    | { type: 'Move'; who: number; dx: number; dy: number }
    | { type: 'Attack'; target: number }
    | { type: 'Dig'; who: number }
    | { type: 'EndTurn' };
  effect:
    | { type: 'Entity.Move'; who: number; x: number; y: number }
    | { type: 'Entity.Respawn'; who: number }
    | { type: 'Combat.Damage'; target: number; amount: number }
    | { type: 'Map.SetTile'; index: number; tile: number }
    | { type: 'Score.Add'; points: number }
    | { type: 'Turn.Advance' };
}

/**
 * A game with trivial rules, so that what is measured is the machinery round them. Its map is one flat list, or else
 * in `rows`, which suits a library that copies each list that is written to.
 */
export function createArena(width: number, entities: number, rows = false): Game<Arena> {
  const wrap = (n: number): number => (n + width) % width;
  const tiles = (length: number, rng: Rng): number[] => Array.from({ length }, () => rng.int(0, 3));
  return defineGame<Arena>({
    name: 'arena',
    setup: (rng) => ({
      turn: 0,
      score: 0,
      width,
      tiles: rows ? Array.from({ length: width }, () => tiles(width, rng)) : tiles(width * width, rng),
      entities: Array.from({ length: entities }, (_, id) => ({
        id,
        x: rng.int(0, width - 1),
        y: rng.int(0, width - 1),
        hp: 20,
      })),
    }),
    rules: {
      Move: ({ who, dx, dy }, { state }) => {
        const { x, y } = state.entities[who]!;
        return { effects: [{ type: 'Entity.Move', who, x: wrap(x + dx), y: wrap(y + dy) }] };
      },
      Attack: ({ target }, _, rng) => ({
        effects: [
          { type: 'Combat.Damage', target, amount: rng.int(1, 8) },
          { type: 'Score.Add', points: 1 },
        ],
      }),
      Dig: ({ who }, { state }) => {
        const { x, y } = state.entities[who]!;
        const index = y * width + x;
        const tile = (rows ? (state.tiles[y] as number[])[x] : state.tiles[index]) as number;
        return { effects: [{ type: 'Map.SetTile', index, tile: (tile + 1) % 4 }] };
      },
      EndTurn: () => ({ effects: [{ type: 'Turn.Advance' }] }),
    },
    apply: {
      'Entity.Move': (state, { who, x, y }) => {
        const entity = state.entities[who]!;
        entity.x = x;
        entity.y = y;
      },
      'Entity.Respawn': (state, { who }) => void (state.entities[who]!.hp = 20),
      'Combat.Damage': (state, { target, amount }) => void (state.entities[target]!.hp -= amount),
      'Map.SetTile': (state, { index, tile }) => {
        if (rows) (state.tiles[Math.floor(index / width)] as number[])[index % width] = tile;
        else state.tiles[index] = tile;
      },
      'Score.Add': (state, { points }) => void (state.score += points),
      'Turn.Advance': (state) => void state.turn++,
    },
    reactions: {
      'Combat.Damage': {
        respawn: ({ target }, { state }) =>
          state.entities[target]!.hp > 0 ? [] : [{ type: 'Entity.Respawn', who: target }],
      },
    },
    turn: (state) => state.turn,
  });
}

export function arenaCommands(entities: number, count: number): Arena['command'][] {
  const rng = createRng(1);
  return Array.from({ length: count }, () => {
    const who = rng.int(0, entities - 1);
    return rng.pick<Arena['command']>([
      { type: 'Move', who, dx: rng.int(-1, 1), dy: rng.int(-1, 1) },
      { type: 'Attack', target: who },
      { type: 'Dig', who },
      { type: 'EndTurn' },
    ]);
  });
}
