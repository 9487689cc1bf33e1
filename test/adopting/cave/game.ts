// The cave as docs/adopting.md leaves it. It can be played by edits, by commands, or by both.
import * as ROT from 'rot-js';
import { defineGame } from 'vera-kit';
import { actorAt, endTurn, Monster, newWorld, Player, setWorld, world } from './cave.ts';

/** Runs old code on a state, with the global generator where that state left it. */
export function asOldCode(state, action) {
  const outer = world;
  setWorld(state);
  ROT.RNG.setState(state.random);
  try {
    action();
  } finally {
    setWorld(outer);
  }
  state.random = ROT.RNG.getState();
}

export default defineGame({
  name: 'cave',
  setup: (rng) => ({ ...newWorld(rng.int(1, 1e9)), random: ROT.RNG.getState() }),
  sharedObjects: true,
  classes: {
    Player,
    Monster,
    Speed: ROT.Scheduler.Speed,
    Engine: ROT.Engine,
    EventQueue: ROT.EventQueue,
    MinHeap: new ROT.EventQueue()._events.constructor,
    RNG: ROT.RNG.constructor,
  },
  rules: {
    Walk({ direction }, { state }) {
      const [dx, dy] = ROT.DIRS[4][direction];
      const [x, y] = [state.player.x + dx, state.player.y + dy];
      const monster = actorAt(state, x, y);
      if (!monster) return { effects: `${x},${y}` in state.floor ? [{ type: 'Player.Move', x, y }] : [] };
      const dice = ROT.RNG.clone().setState(state.random);
      const hurt = { type: 'Monster.Hurt', id: monster.id, amount: dice.getUniformInt(1, 3) };
      return { effects: [hurt, { type: 'Dice.Advance', to: dice.getState() }] };
    },
    Turn: ({ direction }) => ({ effects: [], commands: [{ type: 'Walk', direction }, { type: 'EndTurn' }] }),
    EndTurn: () => ({ effects: [{ type: 'Turn.End' }] }),
  },
  apply: {
    'Player.Move': (state, { x, y }) => void Object.assign(state.player, { x, y }),
    'Monster.Hurt': (state, { id, amount }) => void (state.monsters.find((it) => it.id === id).hp -= amount),
    'Dice.Advance': (state, { to }) => void (state.random = to),
    'Turn.End': (state) => asOldCode(state, endTurn),
  },
  moves: () => [0, 1, 2, 3].map((direction) => ({ type: 'Turn', direction })),
});
