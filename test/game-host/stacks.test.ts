import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonLines, scratch, vera } from '../cli/vera.ts';
import { writeFiles } from './faulty-game.ts';

// Both modules have a `weigh`, so the bundler renames one.
const FILES = {
  'src/scales.ts': `import each from 'each';
export const weigh = (crate: { kg: number }) => crate.kg;
export class Cart {
  static kind = Cart.name;
  static load(crates: { kg: number }[]) {
    each(crates, (crate) => weigh(crate));
    return Cart.kind;
  }
}`,
  'src/game.ts': `import { Cart } from './scales.ts';
const weigh = (crates) => Cart.load(crates);
function spin() {
  for (;;);
}
const dive = (n) => dive(n + 1) + 1;
export default {
  name: 'depot',
  setup: () => ({ crates: [null] }),
  rules: {
    Load: (_, { state }) => ({ presentation: [weigh(state.crates)] }),
    Ship: () => ({ effects: [{ type: 'Cart.Ship' }] }),
    Spin: () => spin(),
    Dive: () => dive(0),
  },
  apply: { 'Cart.Ship': (state) => void weigh(state.crates) },
  moves: () => [{ type: 'Load' }],
};`,
  'node_modules/each/index.js': 'module.exports = function each(list, f) { for (const item of list) f(item); };',
  'load.scenario.yaml': 'game: src/game.ts\nsteps: [{ do: Load, expect: { ok: true } }]',
};
const STACK = [
  { name: 'weigh', file: 'scales.ts', line: 2 },
  { file: 'scales.ts', line: 6 },
  { name: 'Cart.load', file: 'scales.ts', line: 6 },
  { name: 'weigh', file: 'game.ts', line: 2 },
  { name: 'Load', file: 'game.ts', line: 11 },
];
const TEXT =
  /at src.scales.ts:2 \(weigh\)\n +at src.scales.ts:6\n.*\(Cart.load\)\n.*\(weigh\)\n +at src.game.ts:11 \(Load\)/;

function depot() {
  const cwd = scratch();
  writeFiles(cwd, FILES);
  const run = (type, ...more) =>
    vera(['run', 'src/game.ts', '--commands', '-', '--json', ...more], { cwd, input: JSON.stringify({ type }) });
  return { cwd, run, errorOf: async (...args) => JSON.parse((await run(...args)).stdout).error };
}

test("an error has the game's own calls under their own names, in every report", async () => {
  const { cwd, run } = depot();
  const { stdout, stderr } = await run('Load', '--out', 'run.vera.jsonl');
  expect(JSON.parse(stdout).error.stack).toEqual(STACK);
  expect(stderr).toMatch(TEXT);
  expect(jsonLines(readFileSync(join(cwd, 'run.vera.jsonl'), 'utf8'))[1].error.stack).toEqual(STACK);
  expect((await vera(['show', 'run.vera.jsonl'], { cwd })).stdout).toContain('at game.ts:11 (Load)');
  expect((await vera(['test'], { cwd })).stdout).toMatch(TEXT);
  const [failure] = JSON.parse((await vera(['test', '--json'], { cwd })).stdout).tests[0].failures;
  expect(failure.stack).toEqual(STACK.map((frame) => ({ ...frame, file: `src/${frame.file}` })));
  expect((await vera(['check', 'src/game.ts', '--runs', '1'], { cwd })).stdout).toMatch(TEXT);
});

test('a handler is named by its effect, a hang has its callers, and a runaway recursion is cut', async () => {
  const { errorOf } = depot();
  expect((await errorOf('Ship')).stack.at(-1)).toEqual({ name: 'Cart.Ship', file: 'game.ts', line: 16 });
  expect((await errorOf('Spin', '--timeout', '2')).stack.map(({ name }) => name)).toEqual(['spin', 'Spin']);
  expect((await errorOf('Dive')).stack).toEqual(Array(20).fill({ name: 'dive', file: 'game.ts', line: 6 }));
});
