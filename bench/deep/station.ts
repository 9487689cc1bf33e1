// Here one effect sets any field, so neither an effect's type nor its handler's code tells the parts of the game apart.
// The lock keeps the keys that were pressed, and no count of those that were right.
import { defineGame } from 'vera-kit';

const DUCTS = ['.#...#...#...', '.#.#.#.#.#.#.', '.#.#.#.#.#.#.', '.#.#.#.#.#.#.', '...#...#...#.'];
const WIDTH = 13;
const CODE = [4, 1, 1, 0, 3, 2, 4, 0];
const CHAIN = ['ice', 'water', 'hydrogen', 'plasma', 'core'];

const setup = () => ({
  ...{ cell: 0, keys: [] as number[], charge: 0, hits: 0, pressure: 0, orbit: 0, fuel: 3 },
  ...{ ice: 0, water: 0, hydrogen: 0, plasma: 0, core: 0 },
  ...{ red: 0, green: 0, blue: 0, amber: 0, white: 0 },
});
const set = (fields: object) => ({
  effects: Object.entries(fields).map(([key, value]) => ({ type: 'Set', key, value })),
});
/** Most work lets the capacitor run down. */
const work = (fields: object) => set({ ...fields, charge: 0 });

export default defineGame({
  name: 'station',
  setup,
  rules: {
    Crawl({ dx, dy }, { state }) {
      const [x, y] = [(state.cell % WIDTH) + dx, Math.floor(state.cell / WIDTH) + dy];
      return DUCTS[y]?.[x] === '.' ? work({ cell: y * WIDTH + x }) : { rejected: 'a bulkhead' };
    },
    Key: ({ key }, { state }) => work({ keys: state.keys.length < CODE.length ? [...state.keys, key] : [key] }),
    Charge: (_, { state }) => set({ charge: state.charge + 1 }),
    Fire: (_, { state }, rng) => work({ hits: rng.int(1, 6) === 6 ? state.hits + 1 : 0 }),
    Mine: (_, { state }) => (state.ice < 4 ? work({ ice: state.ice + 1 }) : { rejected: 'the hold is full' }),
    Refine({ tier }, { state }) {
      const [from, to] = [CHAIN[tier]!, CHAIN[tier + 1]!];
      return state[from] < 2 ? { rejected: 'too little' } : work({ [from]: state[from] - 2, [to]: state[to] + 1 });
    },
    Purge: () => work({ water: 0, hydrogen: 0, plasma: 0, pressure: 0 }),
    Dial: ({ dial }, { state }) => work({ [dial]: (state[dial] + 1) % 7 }),
    Pump: (_, { state }) => set({ pressure: state.pressure + 7 }),
    Vent: (_, { state }) => set({ pressure: Math.floor(state.pressure / 2) }),
    Burn: (_, { state }) => set(state.fuel > 0 ? { fuel: state.fuel - 1, orbit: state.orbit + 1 } : { orbit: 0 }),
    Refuel: (_, { state }) => set(state.fuel === 0 ? { fuel: 3 } : { fuel: 3, orbit: 0 }),
  },
  apply: { Set: (state, { key, value }) => void (state[key] = value) },
  invariants: {
    lock: ({ keys }) => !CODE.every((key, i) => keys[i] === key),
    counter: ({ charge }) => charge < 25,
    maze: ({ cell }) => cell !== 4 * WIDTH + 12,
    crafting: ({ core }) => core === 0,
    streak: ({ hits }) => hits < 6,
    conditions: (s) => !(s.red === 6 && s.green === 3 && s.blue === 5 && s.amber === 2 && s.white === 4),
    pressure: ({ pressure }) => pressure < 200,
    orbit: ({ orbit }) => orbit < 24,
  },
  moves: () => [
    ...[-1, 1].flatMap((d) => [
      { type: 'Crawl', dx: d, dy: 0 },
      { type: 'Crawl', dx: 0, dy: d },
    ]),
    ...[0, 1, 2, 3, 4].map((key) => ({ type: 'Key', key })),
    ...[0, 1, 2, 3].map((tier) => ({ type: 'Refine', tier })),
    ...['red', 'green', 'blue', 'amber', 'white'].map((dial) => ({ type: 'Dial', dial })),
    ...'Charge Fire Mine Purge Pump Vent Burn Refuel'.split(' ').map((type) => ({ type })),
  ],
});
