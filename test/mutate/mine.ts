/** A small game with each effect and follow-up on a line of its own, so that a test can edit it as an author would. */
export const MINE = `export default {
  name: 'mine',
  setup: () => ({ ore: { tin: 0, iron: 0 }, gold: 0, day: 1, lit: false, at: { x: 0, y: 0 }, tools: [] }),
  rules: {
    Dig: (_command, _ctx, rng) => ({
      effects: [
        { type: 'Ore.Gain', metal: 'tin', amount: rng.int(2, 4) },
        { type: 'Lamp.Set', on: true },
        { type: 'Dust.Puff', size: 3 },
      ],
      commands: [
        { type: 'Rest' },
      ],
    }),
    Rest: () => ({
      effects: [
        { type: 'Day.End' },
      ],
    }),
    Walk: ({ x }) => ({
      effects: [
        { type: 'Hero.Move', to: { x: x, y: 5 }, tools: ['pick', 'rope'] },
      ],
    }),
  },
  apply: {
    'Ore.Gain': (state, { metal, amount }) => { state.ore[metal] += amount; },
    'Gold.Gain': (state, { amount }) => { state.gold += amount; },
    'Lamp.Set': (state, { on }) => { state.lit = on; },
    'Day.End': (state) => { state.day++; },
    'Hero.Move': (state, { to, tools }) => { state.at = to; state.tools = tools; },
    'Dust.Puff': () => {},
  },
  reactions: {
    'Ore.Gain': {
      sell: ({ amount }) => [
        { type: 'Gold.Gain', amount: amount * 10 },
      ],
    },
    'Hero.*': {
      stumble: () => ({
        presentation: ['Ouch'],
        effects: [
          { type: 'Ore.Gain', metal: 'iron', amount: 1 },
        ],
      }),
    },
  },
};`;

export const lineOf = (text: string): number => MINE.split('\n').findIndex((line) => line.includes(text)) + 1;

/** Each step is one line, and the first is line 3. */
export const onMine = (...steps: string[]): string =>
  `game: mine.js\nsteps:\n${steps.map((step) => `  - { ${step} }\n`).join('')}`;
