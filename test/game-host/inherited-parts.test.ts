import { describe, expect, test } from 'vitest';
import { scratch, vera } from '../cli/vera.ts';
import { writeFiles } from './faulty-game.ts';

// In each, the third Add breaks the invariant, a reaction counts the Adds, and the handler's write is on line 3.
const TABLES = `const rules = { Add: () => ({ effects: [{ type: 'Added' }] }) };
const apply = { Seen: (state) => void state.seen++, Added(state) {
  state.n++;
} };
const reactions = { Added: { see: () => [{ type: 'Seen' }] } };
`;
const GAMES = {
  'an instance of a class': `${TABLES}class Counter {
  #most = 2;
  rules = rules;
  apply = apply;
  setup() { return { n: 0, seen: 0 }; }
  get reactions() { return reactions; }
  get invariants() { return { small: (state) => state.n <= this.#most }; }
  moves({ state }) { return state.n <= this.#most ? [{ type: 'Add' }] : []; }
}
export default new Counter();`,
  'an object made from a base game': `${TABLES}const base = {
  reactions,
  invariants: { small: (state) => state.n <= 2 },
  moves: () => [{ type: 'Add' }],
};
export default Object.assign(Object.create(base), { setup: () => ({ n: 0, seen: 0 }), rules, apply });`,
};

function project(files: Record<string, string>) {
  const cwd = scratch();
  writeFiles(cwd, files);
  return async (...args: string[]) => {
    const { code, stdout } = await vera([...args, '--json'], { cwd });
    return { code, json: JSON.parse(stdout) };
  };
}

describe.each(Object.entries(GAMES))('the parts that %s inherits', (_, source) => {
  test('count in scenarios, and in their mutants', async () => {
    const json = project({
      'game.mjs': source,
      'two.scenario.yaml': 'game: game.mjs\nsteps: [{ do: Add }, { do: Add, expect: { state: { n: 2, seen: 2 } } }]',
      'three.scenario.yaml': 'game: game.mjs\nsteps: [{ do: Add }, { do: Add }, { do: Add, expect: { ok: true } }]',
    });
    const broken = await json('test', 'three.scenario.yaml');
    expect([broken.code, JSON.stringify(broken.json)]).toEqual([1, expect.stringContaining('invariant small')]);
    expect(await json('test', 'two.scenario.yaml', '--mutate')).toMatchObject({
      code: 0,
      json: { mutants: { missed: [] } },
    });
  });

  test('count in a check and a search', async () => {
    const json = project({ 'game.mjs': source });
    const check = await json('check', 'game.mjs', '--runs', '1', '--search', '0');
    expect(check.json.faults).toMatchObject([{ code: 'INVARIANT', step: 3 }]);
    expect((await json('find', 'game.mjs', 'seen = 2')).json.commands).toHaveLength(2);
    expect((await json('find', 'game.mjs', 'game.mjs:3')).json.commands).toHaveLength(1);
  });
});

test('a fault in a method is placed at that method', async () => {
  const json = project({
    'game.mjs': `export default new (class {
  rules = { Knock: () => ({ rejected: 'nobody home' }) };
  apply = {};
  setup() { return {}; }
  moves() { return [{ type: 'Knock' }]; }
})();`,
  });
  const check = await json('check', 'game.mjs', '--runs', '1', '--search', '0');
  expect(check.json.faults).toMatchObject([{ code: 'STUCK', file: 'game.mjs', line: 5 }]);
});
