// Here the state is nested, the map differs with the seed, only legal moves are offered, and the game can be lost.
import { defineGame, type Rng } from 'vera-kit';

const SIZE = 9;
const WORDS = ['sun', 'salt', 'sand', 'star', 'silk'];
const PASSWORD = ['star', 'sun', 'sun', 'silk', 'salt', 'sand', 'star', 'salt'];
const TRADES = [
  { give: 'dates', count: 3, get: 'wool' },
  { give: 'wool', count: 2, get: 'rug' },
  { give: 'rug', count: 2, get: 'camel' },
  { give: 'camel', count: 2, get: 'charter' },
];
const DAYS = 300;

/** For each oasis, those that a track leads to. The tracks form a tree, dug depth first. */
function digTracks(rng: Rng): number[][] {
  const tracks = Array.from({ length: SIZE * SIZE }, (): number[] => []);
  const dig = (at: number): void => {
    const sideways = [at - 1, at + 1].filter((to) => Math.floor(to / SIZE) === Math.floor(at / SIZE));
    for (const to of rng.shuffle([...sideways, at - SIZE, at + SIZE])) {
      if (tracks[to]?.length !== 0) continue;
      tracks[at]!.push(to);
      tracks[to]!.push(at);
      dig(to);
    }
  };
  dig(0);
  return tracks;
}

const emit = (type: string, more?: object) => ({ effects: [{ type, ...more }, { type: 'Day.End' }] });
const count = (goods: readonly { kind: string }[], kind: string): number =>
  goods.filter((good) => good.kind === kind).length;

export default defineGame({
  name: 'caravan',
  setup: (rng) => ({
    day: 0,
    map: { tracks: digTracks(rng), at: { x: 0, y: 0 } },
    gate: { heard: 0 },
    goods: [] as { kind: string }[],
    crew: ['Ada', 'Bo', 'Cy'].map((name) => ({ name, mood: 0, skill: 0, asleep: false })),
    camp: { fire: 0, tales: 0, wins: 0, well: 0 },
  }),
  rules: {
    Travel: ({ to }) => emit('Map.Travel', { x: to % SIZE, y: Math.floor(to / SIZE) }),
    Say: ({ word }, { state }) =>
      emit('Gate.Hear', { heard: word === PASSWORD[state.gate.heard] ? state.gate.heard + 1 : 0 }),
    Pick: (_, __, rng) => emit('Goods.Gain', { kind: rng.chance(0.8) ? 'dates' : 'thorns' }),
    Toss: () => emit('Goods.Toss'),
    Trade: ({ deal }) => emit('Goods.Trade', TRADES[deal]),
    Tale: () => emit('Camp.Tale'),
    Race: (_, __, rng) => emit('Camp.Race', { won: rng.int(1, 4) === 1 }),
    Stoke: () => emit('Camp.Stoke'),
    Dig: () => emit('Camp.Dig'),
    Cheer: ({ who }) => emit('Crew.Cheer', { who }),
    Train: ({ who }) => emit('Crew.Train', { who }),
    Nap: ({ who }) => emit('Crew.Nap', { who }),
  },
  apply: {
    'Day.End'(state) {
      state.day++;
      if (state.camp.fire > 0) state.camp.fire--;
    },
    'Map.Travel'({ map, camp }, { x, y }) {
      map.at = { x, y };
      camp.tales = camp.well = 0;
    },
    'Gate.Hear'({ gate, camp }, { heard }) {
      gate.heard = heard;
      camp.tales = 0;
    },
    'Goods.Gain': ({ goods }, { kind }) => void goods.push({ kind }),
    'Goods.Toss': ({ goods }) => void goods.shift(),
    'Goods.Trade'({ goods }, { give, count, get }) {
      for (let i = 0; i < count; i++)
        goods.splice(
          goods.findIndex(({ kind }) => kind === give),
          1,
        );
      goods.push({ kind: get });
    },
    'Camp.Tale': ({ camp }) => void camp.tales++,
    'Camp.Race': ({ camp }, { won }) => void (camp.wins = won ? camp.wins + 1 : 0),
    'Camp.Stoke': ({ camp }) => void (camp.fire = 5),
    'Camp.Dig': ({ camp }) => void (camp.well += camp.fire > 0 ? 1 : -camp.well),
    'Crew.Cheer'({ crew, camp }, { who }) {
      crew[who].mood = (crew[who].mood + 1) % 6;
      camp.tales = 0;
    },
    'Crew.Train'({ crew }, { who }) {
      for (const [i, member] of crew.entries())
        member.skill = i === who ? member.skill + 1 : Math.max(0, member.skill - 2);
    },
    'Crew.Nap': ({ crew }, { who }) => void (crew[who].asleep = !crew[who].asleep),
  },
  invariants: {
    lock: ({ gate }) => gate.heard < PASSWORD.length,
    counter: ({ camp }) => camp.tales < 18,
    maze: ({ map }) => map.at.x < SIZE - 1 || map.at.y < SIZE - 1,
    crafting: ({ goods }) => count(goods, 'charter') === 0,
    streak: ({ camp }) => camp.wins < 9,
    conditions: ({ crew: [a, b, c], camp }) =>
      !(a.mood === 5 && b.mood === 4 && c.mood === 3 && b.asleep && camp.fire === 1),
    well: ({ camp }) => camp.well < 16,
    master: ({ crew }) => crew.every(({ skill }) => skill < 22),
  },
  outcome: ({ day }) => (day >= DAYS ? 'the season ended' : undefined),
  moves({ state: { day, map, goods } }) {
    if (day >= DAYS) return [];
    return [
      ...map.tracks[map.at.y * SIZE + map.at.x].map((to) => ({ type: 'Travel', to })),
      ...WORDS.map((word) => ({ type: 'Say', word })),
      ...(goods.length < 8 ? [{ type: 'Pick' }] : []),
      ...(goods.length > 0 ? [{ type: 'Toss' }] : []),
      ...TRADES.flatMap(({ give, count: needed }, deal) =>
        count(goods, give) >= needed ? [{ type: 'Trade', deal }] : [],
      ),
      ...['Tale', 'Race', 'Stoke', 'Dig'].map((type) => ({ type })),
      ...['Cheer', 'Train', 'Nap'].flatMap((type) => [0, 1, 2].map((who) => ({ type, who }))),
    ];
  },
});
