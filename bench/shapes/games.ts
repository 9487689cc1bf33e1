// Games with awkward shapes of state. Each has the one command `Go`, whose `n` is a random number.
import type { AnyTypes, Game } from '../../src/core/game.ts';
import type { Tagged } from '../../src/values/tagged.ts';

export interface Shape {
  game: Game<AnyTypes>;
  /** How many commands make a run of a second or so. */
  commands: number;
  /** A path to ask `why` about. */
  path: string;
}

const list = <T>(length: number, make: (index: number) => T): T[] => Array.from({ length }, (_, index) => make(index));

function shape<S extends object>(
  commands: number,
  path: string,
  setup: () => S,
  apply: Record<string, (state: S, effect: never) => unknown>,
  effects = (n: number, _state: S): Tagged[] => [{ type: 'World.Write', n }],
): Shape {
  const rules = { Go: ({ n }: { n: number }, { state }: { state: S }) => ({ effects: effects(n, state) }) };
  const moves = (): Tagged[] => [{ type: 'Go', n: 1 }];
  return { game: { name: 'shape', setup, rules, apply, moves } as unknown as Game<AnyTypes>, commands, path };
}

interface Nest {
  count: number;
  inner?: Nest;
}

type N = { n: number };

export const shapes: Record<string, Shape> = {
  'Maps and Sets of 20,000': shape(
    10_000,
    'units[7].hp',
    () => ({ units: new Map(list(20_000, (id) => [id, { hp: 1 }])), seen: new Set(list(20_000, String)) }),
    {
      'World.Write'({ units, seen }, { n }: N) {
        const id = n % 20_000;
        if (n % 7 === 0) units.delete(id);
        else if (units.has(id)) units.get(id)!.hp++;
        else units.set(id, { hp: 1 });
        if (n % 5 === 0 && !seen.delete(String(id))) seen.add(String(id));
      },
    },
  ),
  'nesting 200 deep': shape(
    10_000,
    'inner.inner',
    () => list(200, () => 0).reduce<Nest>((inner) => ({ count: 0, inner }), { count: 0 }),
    {
      'World.Write'(state, { n }: N) {
        let level = state;
        for (let i = n % 200; i > 0; i--) level = level.inner!;
        level.count++;
      },
    },
  ),
  'strings of 100 kB': shape(1000, 'pages[3]', () => ({ pages: list(20, () => 'x'.repeat(100_000)) }), {
    'World.Write': ({ pages }, { n }: N) => (pages[n % 20] = `${n}`.padEnd(100_000, '.')),
  }),
  '100 effect types': shape(
    50_000,
    'counts.k3',
    () => ({ counts: Object.fromEntries(list(100, (i) => [`k${i}`, 0])) }),
    Object.fromEntries(list(100, (i) => [`Domain${i % 12}.Effect${i}`, ({ counts }) => counts[`k${i}`]++])),
    (n) => [{ type: `Domain${(n % 100) % 12}.Effect${n % 100}`, [`field${n % 100}`]: n }],
  ),
  'a 256×256 map replaced whole': shape(
    50,
    'map[9][9]',
    () => ({ map: list(256, () => list(256, () => 0)) }),
    { 'World.Write': (state, { map }: { map: number[][] }) => (state.map = map) },
    (n) => [{ type: 'World.Write', map: list(256, (y) => list(256, (x) => (x * y + n) % 5)) }],
  ),
  'a rule that reads 50,000 cells': shape(
    200,
    'total',
    () => ({ total: 0, map: list(250, (y) => list(200, (x) => x ^ y)) }),
    { 'World.Write': (state, { n }: N) => (state.total = n) },
    (n, { map }) => {
      for (let y = 0; y < 250; y++) for (let x = 0; x < 200; x++) n += map[y]![x]!;
      return [{ type: 'World.Write', n }];
    },
  ),
  'a queue of 100,000': shape(2000, 'queue[500]', () => ({ queue: list(100_000, (id) => ({ id })) }), {
    'World.Write': ({ queue }, { n }: N) => (n % 2 ? queue.shift() : queue.push({ id: -n })),
  }),
  '2,000 entities filtered': shape(1000, 'units[5].hp', () => ({ units: list(2000, (id) => ({ id, hp: 9 })) }), {
    'World.Write': (state, { n }: N) =>
      (state.units = [...state.units.filter((_, i) => i !== n % 2000), { id: -n, hp: 9 }]),
  }),
  '20,000 entities on 810×810': shape(
    50_000,
    'units[5].x',
    () => ({ map: list(810 * 810, () => 0), units: list(20_000, (id) => ({ id, x: 0, y: 0 })) }),
    { 'World.Write': ({ map, units }, { n }: N) => (map[n % map.length] = ++units[n % 20_000]!.x) },
  ),
};

/** Single steps that are hard to show. */
export const hugeSteps: Record<string, Shape> = {
  'a step of 5,000 effects': shape(
    10,
    'cells[7]',
    () => ({ cells: list(5000, () => 0) }),
    { 'World.Write': ({ cells }, { n }: N) => cells[n]!++ },
    () => list(5000, (n) => ({ type: 'World.Write', n })),
  ),
  'an effect of 65,000 changes': shape(10, 'seen[7]', () => ({ seen: list(65_000, () => false) }), {
    'World.Write': ({ seen }) => seen.forEach((was, index) => (seen[index] = !was)),
  }),
};
