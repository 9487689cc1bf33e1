// The search was tuned without this game, which is there to show how it does on one that it has not met. Keep it so.
// Its state has a Map and a Set, its hero can die, and a reaction does part of the work.
import { defineGame } from 'vera-kit';

const FLOORS = [
  ['....#....', '###.#.##.', '....#.#..', '.####.#.#', '......#.>'],
  ['>...#....', '###.#.##.', '..#...#..', '.######.#', '.........'],
  ['.#.......', '.#.#####.', '.#.#>..#.', '.#.###.#.', '.......#.'],
];
const WAYS = { up: [-1, 0], down: [1, 0], left: [0, -1], right: [0, 1] } as const;
const SPELL = 'fehuafeu';
const BREWS: Record<string, Record<string, number>> = {
  tincture: { moss: 2, dew: 1 },
  salve: { tincture: 1, moss: 1 },
  tonic: { tincture: 2, dew: 2 },
  elixir: { salve: 1, tonic: 1 },
  stone: { elixir: 2 },
};

const emit = (type: string, more?: object) => ({ effects: [{ type, ...more }] });

export default defineGame({
  name: 'tower',
  setup: () => ({
    wizard: { floor: 0, row: 0, column: 0, hp: 12, focus: 0, chant: '' },
    shelf: new Map<string, number>(),
    charms: new Set<string>(),
    sky: { moon: 0, wind: 'north' },
    omens: 0,
    books: [] as number[],
    owl: { trust: 0, fed: false },
  }),
  rules: {
    Step({ way }, { state: { wizard } }) {
      const [row, column] = [wizard.row + WAYS[way][0], wizard.column + WAYS[way][1]];
      const tile = FLOORS[wizard.floor]?.[row]?.[column] ?? '#';
      return tile === '#' ? { rejected: 'stone' } : emit('Wizard.Step', { row, column, climbs: tile === '>' });
    },
    Rune({ rune }, { state: { wizard } }) {
      const chant = wizard.chant + rune;
      return emit('Wizard.Chant', { chant: SPELL.startsWith(chant) ? chant : '' });
    },
    Meditate: () => emit('Mind.Focus'),
    Forage: ({ herb }, { state }) =>
      (state.shelf.get(herb) ?? 0) < 3 ? emit('Shelf.Add', { item: herb, by: 1 }) : { rejected: 'enough' },
    Brew({ item }, { state }) {
      const parts = Object.entries(BREWS[item]!);
      if (parts.some(([part, needed]) => (state.shelf.get(part) ?? 0) < needed)) return emit('Shelf.Explode');
      const used = parts.map(([part, needed]) => ({ type: 'Shelf.Add', item: part, by: -needed }));
      return { effects: [...used, { type: 'Shelf.Add', item, by: 1 }] };
    },
    Wear: ({ charm }) => emit('Wizard.Wear', { charm }),
    Sleep: (_, __, rng) => emit('Sky.Turn', { wind: rng.pick(['north', 'south', 'east', 'west']) }),
    Scry: (_, __, rng) => emit('Sky.Omen', { good: rng.int(1, 5) === 1 }),
    Stack: (_, __, rng) => emit('Books.Stack', { size: rng.int(1, 20) }),
    Feed: () => emit('Owl.Feed'),
    Stroke: () => emit('Owl.Stroke'),
  },
  apply: {
    'Wizard.Step'({ wizard }, { row, column, climbs }) {
      Object.assign(wizard, { row, column });
      if (climbs) wizard.floor++;
    },
    'Wizard.Chant': ({ wizard }, { chant }) => void (wizard.chant = chant),
    'Wizard.Wear': ({ charms }, { charm }) => void (charms.delete(charm) || charms.add(charm)),
    'Mind.Focus': ({ wizard }) => void wizard.focus++,
    'Mind.Wander': ({ wizard }) => void (wizard.focus = 0),
    'Shelf.Add': ({ shelf }, { item, by }) => void shelf.set(item, (shelf.get(item) ?? 0) + by),
    'Shelf.Explode': ({ wizard }) => void wizard.hp--,
    'Sky.Turn'({ sky, wizard }, { wind }) {
      Object.assign(sky, { moon: (sky.moon + 1) % 8, wind });
      wizard.hp = Math.min(12, wizard.hp + 3);
    },
    'Sky.Omen': (state, { good }) => void (state.omens = good ? state.omens + 1 : 0),
    'Books.Stack'(state, { size }) {
      if (size > (state.books.at(-1) ?? 20)) state.books = [];
      state.books.push(size);
    },
    'Owl.Feed': ({ owl }) => void Object.assign(owl, { trust: owl.fed ? 0 : owl.trust, fed: true }),
    'Owl.Stroke': ({ owl }) => void Object.assign(owl, { trust: owl.fed ? owl.trust + 1 : 0, fed: false }),
  },
  reactions: Object.fromEntries(
    ['Wizard.*', 'Shelf.*', 'Sky.*'].map((trigger) => [
      trigger,
      { wander: (_, { state }) => (state.wizard.focus > 0 ? [{ type: 'Mind.Wander' }] : []) },
    ]),
  ),
  invariants: {
    lock: ({ wizard }) => wizard.chant !== SPELL,
    counter: ({ wizard }) => wizard.focus < 16,
    maze: ({ wizard }) => wizard.floor < FLOORS.length,
    crafting: ({ shelf }) => !shelf.get('stone'),
    streak: ({ omens }) => omens < 8,
    conditions: ({ sky, charms, wizard }) =>
      !(sky.moon === 7 && sky.wind === 'east' && charms.has('ring') && charms.has('hat') && wizard.hp === 2),
    books: ({ books }) => books.length < 10,
    owl: ({ owl }) => owl.trust < 12,
  },
  outcome: ({ wizard }) => (wizard.hp <= 0 ? 'blown up' : undefined),
  moves: ({ state }) =>
    state.wizard.hp <= 0
      ? []
      : [
          ...Object.keys(WAYS).map((way) => ({ type: 'Step', way })),
          ...[...'fehua'].map((rune) => ({ type: 'Rune', rune })),
          ...['moss', 'dew'].map((herb) => ({ type: 'Forage', herb })),
          ...Object.keys(BREWS).map((item) => ({ type: 'Brew', item })),
          ...['ring', 'hat', 'cloak'].map((charm) => ({ type: 'Wear', charm })),
          ...'Meditate Sleep Scry Stack Feed Stroke'.split(' ').map((type) => ({ type })),
        ],
});
