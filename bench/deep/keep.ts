// Each game of this folder has eight faults that lie some deliberate moves deep. Each fault breaks one invariant.
// In this one, every part of the game has effects of its own, and the state is flat.
import { defineGame } from 'vera-kit';

const MAZE = [
  '.#.......#.....',
  '.#.#####.#.###.',
  '...#...#...#...',
  '####.#.#####.##',
  '.....#.....#...',
  '.#########.###.',
  '.#.......#.....',
  '.#.#####.######',
  '...#...#.......',
  '####.#.#######.',
  '.....#.........',
  '.##############',
  '...............',
];
const STEPS = { north: [0, -1], south: [0, 1], west: [-1, 0], east: [1, 0] } as const;
const CODE = [2, 0, 3, 3, 1, 0, 2, 1];
const RECIPES: Record<string, string[]> = {
  plank: ['wood', 'wood'],
  ingot: ['ore', 'ore', 'wood'],
  hilt: ['plank', 'ingot'],
  blade: ['ingot', 'ingot', 'ingot'],
  sword: ['hilt', 'blade'],
};
const BAG = 6;

const setup = () => ({
  ...{ x: 0, y: 0, levers: 0, prayers: 0, streak: 0, bag: [] as string[] },
  ...{ hour: 0, stance: 0, torch: 0, hunger: 0, cursed: false, gold: 5, debt: 0, beat: 0 },
});
const emit = (type: string, more?: object) => ({ effects: [{ type, ...more }] });

function without(bag: readonly string[], parts: string[]): string[] | undefined {
  const left = [...bag];
  for (const part of parts) {
    if (!left.includes(part)) return undefined;
    left.splice(left.indexOf(part), 1);
  }
  return left;
}

export default defineGame({
  name: 'keep',
  setup,
  rules: {
    Walk({ way }, { state }) {
      const [x, y] = [state.x + STEPS[way][0], state.y + STEPS[way][1]];
      return MAZE[y]?.[x] === '.' ? emit('Hero.Move', { x, y }) : { rejected: 'a wall' };
    },
    Pull: ({ lever }, { state }) => emit(lever === CODE[state.levers] ? 'Lock.Click' : 'Lock.Reset'),
    Pray: () => emit('Shrine.Pray'),
    Gamble: (_, __, rng) => emit('Dice.Roll', { won: rng.chance(0.3) }),
    Gather: ({ item }, { state }) => (state.bag.length < BAG ? emit('Bag.Add', { item }) : { rejected: 'full' }),
    Drop: (_, { state }) => (state.bag.length > 0 ? emit('Bag.Drop') : { rejected: 'empty' }),
    Craft({ item }, { state }) {
      const left = without(state.bag, RECIPES[item]!);
      return left ? emit('Bag.Craft', { bag: [...left, item] }) : { rejected: 'parts are missing' };
    },
    Wait: () => emit('Time.Pass'),
    Stance: () => emit('Hero.Stance'),
    Light: () => emit('Torch.Light'),
    Eat: () => emit('Hero.Eat'),
    Curse: () => emit('Hero.Curse'),
    Borrow: (_, { state }) => (state.gold < 3 ? emit('Bank.Lend') : { rejected: 'no need' }),
    Spend: (_, { state }) => (state.gold > 0 ? emit('Gold.Spend') : { rejected: 'no gold' }),
    Repay: () => emit('Bank.Repay'),
    Drum: ({ hand }, { state }) => emit('Drum.Beat', { inTime: hand === state.beat % 2 }),
  },
  apply: {
    'Hero.Move': (state, { x, y }) => void Object.assign(state, { x, y }),
    'Lock.Click': (state) => void state.levers++,
    'Lock.Reset': (state) => void (state.levers = 0),
    'Shrine.Pray': (state) => void state.prayers++,
    'Shrine.Forget': (state) => void Object.assign(state, { prayers: 0 }),
    'Dice.Roll': (state, { won }) => void (state.streak = won ? state.streak + 1 : 0),
    'Bag.Add': (state, { item }) => void state.bag.push(item),
    'Bag.Drop': (state) => void state.bag.shift(),
    'Bag.Craft': (state, { bag }) => void (state.bag = bag),
    'Time.Pass'(state) {
      state.hour = (state.hour + 1) % 12;
      state.torch = Math.max(0, state.torch - 1);
      state.hunger = Math.min(9, state.hunger + 1);
    },
    'Hero.Stance': (state) => void (state.stance = (state.stance + 1) % 5),
    'Torch.Light': (state) => void (state.torch = 6),
    'Hero.Eat': (state) => void (state.hunger = 0),
    'Hero.Curse': (state) => void (state.cursed = !state.cursed),
    'Bank.Lend': (state) => void Object.assign(state, { gold: state.gold + 4, debt: state.debt + 1 }),
    'Gold.Spend': (state) => void state.gold--,
    'Bank.Repay': (state) => void Object.assign(state, { debt: 0, gold: 5 }),
    'Drum.Beat': (state, { inTime }) => void (state.beat = inTime ? state.beat + 1 : 0),
    'Drum.Stop': (state) => void (state.beat = 0),
  },
  reactions: {
    ...Object.fromEntries(
      ['Hero.*', 'Lock.*', 'Dice.*', 'Bag.*', 'Time.*'].map((trigger) => [
        trigger,
        {
          distract: (_, { state }) => [
            ...(state.prayers > 0 ? [{ type: 'Shrine.Forget' }] : []),
            ...(state.beat > 0 ? [{ type: 'Drum.Stop' }] : []),
          ],
        },
      ]),
    ),
  },
  invariants: {
    lock: ({ levers }) => levers < CODE.length,
    counter: ({ prayers }) => prayers < 20,
    maze: ({ x, y }) => x !== 14 || y !== 12,
    crafting: ({ bag }) => !bag.includes('sword'),
    streak: ({ streak }) => streak < 8,
    conditions: (s) => !(s.hour === 11 && s.stance === 4 && s.torch === 1 && s.hunger === 2 && s.cursed),
    debt: ({ debt }) => debt < 8,
    rhythm: ({ beat }) => beat < 14,
  },
  moves: () => [
    ...Object.keys(STEPS).map((way) => ({ type: 'Walk', way })),
    ...[0, 1, 2, 3].map((lever) => ({ type: 'Pull', lever })),
    ...['wood', 'ore'].map((item) => ({ type: 'Gather', item })),
    ...Object.keys(RECIPES).map((item) => ({ type: 'Craft', item })),
    ...[0, 1].map((hand) => ({ type: 'Drum', hand })),
    ...'Pray Gamble Drop Wait Stance Light Eat Curse Borrow Spend Repay'.split(' ').map((type) => ({ type })),
  ],
});
