import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratch, vera } from '../cli/vera.ts';

export const GAME = `let calls = 0;
const START = { hp: 3 };
export default {
  name: 'toy',
  setup: () => ({ hp: 5, foes: [{ hp: 2 }, { hp: 4 }], none: [], tags: new Set(['a']), big: 1n, pet: null, marks: {} }),
  rules: {
    Hit: ({ power = 1 }, ctx, rng) => ({
      effects: [{ type: 'Foe.Hurt', amount: rng.int(1, 6) * power }, { type: 'Self.Add', amount: -1 }],
      presentation: [{ type: 'Shake', force: 1 }],
    }),
    Rest: () => ({ rejected: 'not tired yet' }),
    Heal: () => ({ effects: [{ type: 'Self.Add', amount: 100 }] }),
    Count: () => ({ effects: [{ type: 'Self.Add', amount: (++calls * (globalThis.counted = (globalThis.counted ?? 0) + 1)) % 5 }] }),
    Luck: () => ({ effects: [{ type: 'Self.Add', amount: Math.random() < 0.999 ? 0 : 1 }] }),
    Adopt: () => ({ effects: [{ type: 'Pet.Adopt' }] }),
    Hang: () => { for (;;); },
    Die: () => process.kill(process.pid, 'SIGKILL'),
  },
  apply: {
    'Foe.Hurt': (state, { amount }) => { state.foes[0].hp -= amount; },
    'Foe.Die': (state) => { state.foes.shift(); },
    'Self.Add': (state, { amount }) => { state.hp += amount; },
    'Pet.Adopt': (state) => { START.hp++; state.pet = { ...START }; },
  },
  reactions: { 'Foe.Hurt': { slay: (_, { state }) => (state.foes[0].hp <= 0 ? [{ type: 'Foe.Die' }] : []) } },
  derives: { alive: { run: (state) => state.foes.length } },
  invariants: { capped: (state) => state.hp < 50 },
};`;

/** A scratch folder with the toy game and these files. */
export function folderOf(files: Record<string, string>): string {
  const folder = scratch();
  for (const [name, text] of Object.entries({ 'game.js': GAME, ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** Each step is one line, and the first is line 3. */
export function scenario(...steps: string[]): string {
  return `game: game.js\nsteps:\n${steps.map((step) => `  - { ${step} }\n`).join('')}`;
}

export function veraTest(cwd: string, args: string[] = [], env = {}) {
  return vera(['test', ...args], { cwd, env: { CI: '', GITHUB_ACTIONS: '', GITHUB_WORKSPACE: '', ...env } });
}

export async function report(cwd: string, args: string[] = [], env = {}) {
  const { code, stdout } = await veraTest(cwd, ['--json', ...args], env);
  return { code, ...JSON.parse(stdout) };
}
