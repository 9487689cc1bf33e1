import { join } from 'node:path';
import { writeFiles } from '../game-host/faulty-game.ts';

/** A game that keeps the last command, and whose moves and cards change places as they are used. */
const GAME = `import { z } from 'zod';
const keep = (command) => ({ effects: [{ type: 'Keep', command }] });
export default {
  name: 'workshop',
  setup: (rng, options) => ({ last: null, fuel: 3, hp: 5, maxHp: 5, hand: ['axe', 'bow', 'club'], pegs: Array(60).fill(0), many: options?.many ?? 0 }),
  rules: {
    Order: keep,
    Pick: keep,
    Wait: keep,
    Travel: () => ({ effects: [{ type: 'Burn' }] }),
    Play: ({ index }) => ({ effects: [{ type: 'Drop', index }] }),
    Hurt: ({ by }) => ({ effects: [{ type: 'Hp.Add', by: -by }] }),
    Trip: () => ({ effects: [{ type: 'Burn' }, { type: 'Slip' }] }),
    Say() {
      for (let i = 0; i < 30; i++) console.log('line', i);
      return { effects: [] };
    },
  },
  apply: {
    Keep: (state, { command }) => void (state.last = JSON.stringify(command)),
    Burn: (state) => void state.fuel--,
    Drop: (state, { index }) => void state.hand.splice(index, 1),
    'Hp.Add': (state, { by }) => void (state.hp += by),
    Slip() {},
  },
  reactions: {
    'Hp.Add': { watch: () => [], tire: () => [{ type: 'Burn' }] },
    Slip: { shrug: () => [], fall() { throw new Error('ouch'); } },
  },
  schemas: {
    Order: z.object({
      dx: z.number(),
      count: z.int().positive(),
      tags: z.array(z.string()),
      owner: z.string().nullable(),
      note: z.string().optional(),
    }),
  },
  moves({ state }) {
    const waits = [1, 2].map((n) => ({ type: 'Wait', n }));
    const picks = Array.from({ length: state.many }, (_, n) => ({ type: 'Pick', n: state.many - n }));
    return [...waits.toSpliced(state.fuel % 2 ? 0 : 2, 0, ...(state.fuel > 0 ? [{ type: 'Travel' }] : [])), ...picks];
  },
  view: ({ state }) => ({
    kind: 'zones',
    zones: [{ name: 'Hand', items: state.hand.map((label, index) => ({ label, command: { type: 'Play', index } })) }],
    stats: state.pegs.slice(0, 30).map((value, i) => ({ label: 'peg' + i, value })),
  }),
};
`;

/** Gives the arguments that open the game, with a script if there are commands. */
export function workshop(folder: string, commands: object[] = []): string[] {
  writeFiles(folder, { 'game.mjs': GAME, 'script.jsonl': commands.map((each) => JSON.stringify(each)).join('\n') });
  return [join(folder, 'game.mjs'), ...(commands.length > 0 ? ['--commands', join(folder, 'script.jsonl')] : [])];
}
