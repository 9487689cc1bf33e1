import { join } from 'node:path';
import { writeFiles } from './faulty-game.ts';

/** Animals that move between two lists. Commands name them by index, so a change to the past changes whom they hit. */
export const ZOO = `const at = (state, index) => state.field[index % state.field.length];
const on = (type) => ({ index }, { state }) =>
  state.field.length > 0 ? { effects: [{ type, id: at(state, index).id }] } : { rejected: 'empty' };
const take = (list, id) => list.splice(list.findIndex((each) => each.id === id), 1)[0];
export default {
  name: 'zoo',
  setup: () => ({ field: [], pen: [], gold: 0, sides: 6, dice: [] }),
  rules: {
    Spawn: ({ id }) => ({ effects: [{ type: 'Zoo.Spawn', id }] }),
    Hit: on('Zoo.Hit'),
    Kill: on('Zoo.Kill'),
    Catch: on('Zoo.Catch'),
    Brawl: (_, { state }) => ({
      effects: [{ type: 'Gold.Earn', by: 1 }, { type: 'Zoo.Kill', id: state.field[0].id }, { type: 'Zoo.Catch', id: state.field[1].id }],
    }),
    Earn: ({ by }) => (console.log('earned', by), { effects: [{ type: 'Gold.Earn', by }] }),
    Wait: () => ({ effects: [] }),
    Roll: (_, { state }, rng) => ({
      effects: [{ type: 'Dice.Put', dice: state.sides > 0 ? [rng.int(1, state.sides), rng.int(1, state.sides)] : state.sides < 0 ? [rng.pick([1, 2, 3, 4, 5, 6, 7])] : [] }],
    }),
  },
  apply: {
    'Zoo.Spawn': (state, { id }) => void state.field.unshift({ id, hp: 10 }),
    'Zoo.Hit': (state, { id }) => void (state.field.find((each) => each.id === id).hp -= 1),
    'Zoo.Kill': (state, { id }) => void take(state.field, id),
    'Zoo.Catch': (state, { id }) => void state.pen.push(take(state.field, id)),
    'Gold.Earn': (state, { by }) => void (state.gold += by),
    'Dice.Put': (state, { dice }) => void (state.dice = dice),
  },
};
`;

export function writeZoo(folder: string, source = ZOO): string {
  writeFiles(folder, { 'zoo.mjs': source });
  return join(folder, 'zoo.mjs');
}

export const spawn = (id) => ({ type: 'Spawn', id });
export const earn = (by) => ({ type: 'Earn', by });
