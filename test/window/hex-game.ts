import { join } from 'node:path';
import { writeFiles } from '../game-host/faulty-game.ts';

/** Armies on a hex map, whose places are objects. An army marches to a neighbour and claims it. */
const GAME = `const STEPS = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];
const key = ({ q, r }) => q + ',' + r;
const centre = ({ q, r }) => ({ x: Math.sqrt(3) * (q + r / 2), y: 1.5 * r });
const corners = ({ x, y }) => [0, 1, 2, 3, 4, 5].map((i) => ({ x: x + Math.sin((i * Math.PI) / 3), y: y + Math.cos((i * Math.PI) / 3) }));
export default {
  name: 'hexes',
  setup(rng, { radius = 2, everywhere = false, unnamedRow = null, words = 'Home', ink = '#fff' } = {}) {
    const hexes = {};
    for (let q = -radius; q <= radius; q++)
      for (let r = -radius; r <= radius; r++)
        if (Math.abs(q + r) <= radius) hexes[key({ q, r })] = { q, r, claimed: false, army: everywhere ? q !== radius : q === 0 && r === 0 };
    return { hexes, unnamedRow, words, ink };
  },
  rules: { March: ({ from, to }) => ({ effects: [{ type: 'Army.Leave', at: key(from) }, { type: 'Army.Arrive', at: key(to) }] }) },
  apply: {
    'Army.Leave': ({ hexes }, { at }) => void (hexes[at].army = false),
    'Army.Arrive': ({ hexes }, { at }) => void Object.assign(hexes[at], { army: true, claimed: true }),
  },
  moves: ({ state: { hexes } }) =>
    Object.values(hexes).filter(({ army }) => army).flatMap(({ q, r }) =>
      STEPS.map(([dq, dr]) => ({ type: 'March', from: { q, r }, to: { r: r + dr, q: q + dq } })).filter(({ to }) => hexes[key(to)])),
  label: ({ from, to }, { state }) => 'March from ' + key(from) + ' to ' + key(to.r === state.unnamedRow ? null : to),
  view: ({ state: { hexes, words, ink } }) => ({
    kind: 'shapes',
    shapes: [
      ...Object.values(hexes).map(({ q, r, claimed }) => ({
        kind: 'polygon', points: corners(centre({ q, r })), fill: claimed ? '#35507a' : '#2c4433', stroke: '#101217',
        label: 'hex ' + key({ q, r }), path: 'hexes["' + key({ q, r }) + '"]', part: [{ from: { q, r } }, { to: { q, r } }],
      })),
      ...Object.values(hexes).filter(({ army }) => army).map((hex) => ({ kind: 'circle', ...centre(hex), radius: 0.4, fill: '#ffa869' })),
      { kind: 'text', x: 0, y: 0.6, text: words, size: 0.35, fill: ink },
    ],
  }),
};`;

export function hexes(folder: string, options = {}): string[] {
  writeFiles(folder, { 'hexes.js': GAME });
  return [join(folder, 'hexes.js'), '--options', JSON.stringify(options)];
}
