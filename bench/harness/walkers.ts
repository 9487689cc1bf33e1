import type { Tagged } from '../../src/values/tagged.ts';
import type { Debugger } from './debugger.ts';
import { heldBytes } from './measure.ts';
import { writeIn } from './scratch.ts';

interface Size {
  width: number;
  entities: number;
}

export const SMALL: Size = { width: 32, entities: 20 };
export const LARGE: Size = { width: 256, entities: 2000 };

export const sizeName = ({ width, entities }: Size): string => `${width}×${width}, ${entities} entities`;

export const walks = (count: number): Tagged[] =>
  Array.from({ length: count }, (_, i) => ({ type: 'Walk', id: i % SMALL.entities }));

/** A game whose `view` gives the whole map and every entity. Another `damage` makes a save that changes the outcome. */
export function writeWalkers(folder: string, { width, entities }: Size, damage = 1): string {
  const code = `import { setFlagsFromString } from 'node:v8';
    import { runInNewContext } from 'node:vm';
    const gc = () => (setFlagsFromString('--expose-gc'), runInNewContext('gc')());
    export default {
      name: 'walkers',
      setup: (rng) => ({
        walks: 0,
        map: Array.from({ length: ${width} }, () => Array.from({ length: ${width} }, () => rng.int(0, 1))),
        entities: Array.from({ length: ${entities} }, (_, id) => ({ id, x: id % ${width}, y: 0, hp: 1e6 })),
      }),
      rules: { Walk: ({ id }, ctx, rng) => ({ effects: [{ type: 'Entity.Move', id, y: rng.int(0, ${width - 1}) }] }) },
      reactions: {
        'Entity.Move': {
          burn: ({ id, y }, { state }) => (state.map[y][state.entities[id].x] ? [{ type: 'Entity.Hurt', id, by: ${damage} }] : []),
        },
      },
      apply: {
        'Entity.Move': (state, { id, y }) => void ((state.entities[id].y = y), state.walks++),
        'Entity.Hurt': (state, { id, by }) => void (state.entities[id].hp -= by),
      },
      derives: { pid: { run: () => process.pid }, held: { run: ${heldBytes} } },
      moves: ({ state }) => [{ type: 'Walk', id: state.walks % ${SMALL.entities} }],
      view: ({ state }) => ({
        kind: 'grid',
        rows: state.map.map((row) => row.join('')),
        cells: state.entities.map(({ x, y }, i) => ({ x, y, glyph: '@', path: 'entities[' + i + ']' })),
        stats: [{ label: 'walks', value: state.walks }],
      }),
    };`;
  return writeIn(folder, `walkers-${width}.mjs`, code);
}

/** What the walkers' own process says of itself. */
export async function askProcess({ rpc, branch }: Debugger, what: 'pid' | 'held'): Promise<number> {
  const { id, steps } = branch();
  return (await rpc.value(id, { derived: { step: steps } }, [what])) as number;
}
