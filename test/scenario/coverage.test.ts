import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf, report, scenario, veraTest } from './folder.ts';

const GAME = `import { price } from './prices.js';
export default {
  name: 'shop',
  setup: () => ({ gold: 9 }),
  rules: {
    Buy({ item }, { state }) {
      if (state.gold < price(item)) {
        return { rejected: 'too dear' };
      }
      return { effects: [{ type: 'Gold.Pay', amount: price(item) }] };
    },
  },
  apply: {
    'Gold.Pay'(state, { amount }) {
      state.gold -= amount;
    },
  },
  derives: {
    rich: { run: ({ gold }) => {
      return gold > 5;
    } },
  },
  moves: () => [{ type: 'Buy', item: price('crown') }],
};`;
const PRICES = `export function price(item) {
  if (item === 'crown') {
    return 100;
  }
  return 2;
}`;
const buy = (item: string, check: string) => scenario(`do: { type: Buy, item: ${item} }, expect: { ${check} }`);
const shop = () =>
  folderOf({
    'src/game.js': GAME,
    'src/prices.js': PRICES,
    'src/a.scenario.yaml': buy('bun', 'state: { gold: 7 }, derived: { rich: true }'),
  });
const places = ({ unreached }) => unreached.map(({ file, line }) => `${file}:${line}`);

test('coverage lists the lines that no scenario reached, helpers included, and fails nothing', async () => {
  const cwd = shop();
  const result = await report(cwd, ['--coverage']);
  expect(result.code).toBe(0);
  expect(places(result)).toEqual(['src/game.js:8', 'src/prices.js:3']);
  expect(result.coverage[0].unreached).toEqual(result.unreached);
  expect((await veraTest(cwd, ['--coverage'])).stdout).toContain('  src/game.js:8\n  src/prices.js:3\nReached ');

  writeFileSync(join(cwd, 'src/b.scenario.yaml'), buy('crown', 'rejected: too dear'));
  expect(places(await report(cwd, ['--coverage']))).toEqual([]);
});

test('lcov has how often each line and function ran', async () => {
  const cwd = shop();
  const { lcov } = await report(cwd, ['--coverage']);
  const text = readFileSync(join(cwd, lcov), 'utf8');
  expect(lcov).toBe(join('.vera', 'lcov.info'));
  expect(text).toContain(
    'TN:vera\nSF:src/prices.js\nFN:1,price\nFNDA:2,price\nFNF:1\nFNH:1\nDA:2,2\nDA:3,0\nDA:5,2\nLF:3\nLH:2\nend_of_record\n',
  );
  expect((await veraTest(cwd, ['--reporter', 'lcov'])).stdout).toBe(text);
});

test("the lcov reporter writes where it is told, and over no other tool's file", async () => {
  const cwd = shop();
  const args = ['--reporter', 'lcov=coverage/lcov.info'];
  for (let i = 0; i < 2; i++) expect((await veraTest(cwd, args)).stdout).toContain('Wrote coverage/lcov.info');
  expect(existsSync(join(cwd, '.vera/lcov.info'))).toBe(false);
  writeFileSync(join(cwd, 'coverage/lcov.info'), 'TN:\nSF:other.ts\nend_of_record\n');
  expect((await veraTest(cwd, args)).code).toBe(2);
  expect(readFileSync(join(cwd, 'coverage/lcov.info'), 'utf8')).toContain('other.ts');
});

test('a view is no part of play, even in a game that a function puts together', async () => {
  const parts = "view, label: ({ item }) => { if (item) return 'Buy'; }, moves:";
  const made = GAME.replace('export default {', 'const make = () => ({')
    .replace('moves:', parts)
    .replace(/\};$/, '});');
  const game = `${made}\nconst title = () => 'Shop';\nconst view = () => ({ title: title() });\nexport default make();`;
  const cwd = shop();
  writeFileSync(join(cwd, 'src/game.js'), game);
  expect(places(await report(cwd, ['--coverage']))).toEqual(['src/game.js:8', 'src/prices.js:3']);
});

test('a helper that a rule calls is part of play, though it is named like a part that is not', async () => {
  const game = `function label(n) {
      if (n > 5) return 'big';
      return 'small';
    }
    export default {
      setup: () => ({ n: 0 }),
      rules: { Go: (_, { state }) => ({ effects: [{ type: 'Said', word: label(state.n) }] }) },
      apply: { Said(state, { word }) { state.word = word; } },
      label: (_, { state }) => label(state.n),
    };`;
  const cwd = folderOf({
    'game.js': game,
    'a.scenario.yaml': 'game: game.js\nsteps: [{ do: Go, expect: { ok: true } }]',
  });
  expect(places(await report(cwd, ['--coverage']))).toEqual(['game.js:2']);
});

test('a rule or a reaction is part of play, whatever its name', async () => {
  const game = `export default {
      setup: () => ({ n: 0 }),
      rules: { Go: () => ({ effects: [] }),
        migrate: () => ({ effects: [{ type: 'Left' }] }) },
      apply: { Left() {} }, reactions: { Left: { quiet: () => [],
        label: () => [] } },
      view: () => ({ kind: 'grid', rows: [] }),
    };`;
  const cwd = folderOf({
    'game.js': game,
    'a.scenario.yaml': 'game: game.js\nsteps: [{ do: Go, expect: { ok: true } }]',
  });
  expect(places(await report(cwd, ['--coverage']))).toEqual(['game.js:4', 'game.js:5', 'game.js:6']);
});
