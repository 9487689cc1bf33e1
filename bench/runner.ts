// `vera test` beside the same checks as Vitest tests: npm run bench -- runner [SCENARIOS [GAME]]
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import dungeon from '../fixtures/games/dungeon/game.ts';
import type { AnyTypes, Game } from '../src/core/game.ts';
import { createEngine, createRng } from '../src/core/index.ts';
import { parsePath } from '../src/values/parse-path.ts';
import { valueAt } from '../src/values/path.ts';
import { CLI, percentile, rounded, runNode } from './harness/measure.ts';
import { scratchFolder } from './harness/scratch.ts';
import arena from './peers/offered.ts';

const [count = '1000', only] = process.argv.slice(2);
const FILES = 20;
const games = {
  small: { game: arena, module: 'bench/peers/offered.ts', paths: ['score', 'entities[0].x'] },
  dungeon: { game: dungeon, module: 'fixtures/games/dungeon/game.ts', paths: ['player.hp', 'player.x'] },
};
const json = JSON.stringify;

/** Ten random steps, each with a check of its first effect and of the values at `paths`, written both ways. */
function stepsOf(game: Game<AnyTypes>, seed: number, paths: string[]): { yaml: string; code: string } {
  const engine = createEngine(game, { seed, trace: true });
  const rng = createRng(seed);
  let [yaml, code] = ['', ''];
  for (let i = 0; i < 10; i++) {
    const command = rng.pick(game.moves!(engine));
    const first = engine.trace.entries.length;
    engine.dispatch(command);
    const { effect, source } = engine.trace.entries[first]!;
    const values = paths.map((path) => [path, valueAt(engine.state, parsePath(path))]);
    yaml += `  - do: ${json(command)}\n    expect:\n      effects: [{ effect: ${effect.type}, from: ${source.name} }]\n`;
    yaml += `      state: { ${values.map(([path, value]) => `${json(path)}: ${value}`).join(', ')} }\n`;
    code += `expect(engine.dispatch(${json(command)}).rejected).toBeUndefined();
      expect(engine.trace.entries[${first}]).toMatchObject(${json({ effect: { type: effect.type }, source: { name: source.name } })});
      ${values.map(([path, value]) => `expect(engine.state.${path}).toBe(${value});`).join(' ')}\n`;
  }
  return { yaml, code };
}

function writeTests(folder: string, game: Game<AnyTypes>, module: string, paths: string[]): void {
  mkdirSync(join(folder, 'scenarios'), { recursive: true });
  const tests: string[][] = Array.from({ length: FILES }, () => []);
  for (let seed = 0; seed < Number(count); seed++) {
    const { yaml, code } = stepsOf(game, seed, paths);
    const scenario = `game: ${json(module)}\nseed: ${seed}\nsteps:\n${yaml}`;
    writeFileSync(join(folder, `scenarios/${seed}.scenario.yaml`), scenario);
    tests[seed % FILES]!.push(
      `test('${seed}', () => { const engine = createEngine(game, { seed: ${seed}, trace: true });\n${code}});`,
    );
  }
  const head = `import { expect, test } from 'vitest'; import { createEngine } from 'vera-kit'; import game from ${json(module)};\n`;
  tests.forEach((file, i) => writeFileSync(join(folder, `part${i}.test.ts`), head + file.join('\n')));
  writeFileSync(join(folder, 'whole.test.ts'), head + tests.flat().join('\n'));
  writeFileSync(
    join(folder, 'vitest.config.js'),
    `export default { resolve: { alias: { 'vera-kit': ${json(resolve('dist/index.js'))} } } };`,
  );
}

const rows: Record<string, object> = {};
for (const [name, { game, module, paths }] of Object.entries(games)) {
  if (name !== (only ?? name)) continue;
  // Inside the project, where Vitest can be imported.
  const folder = scratchFolder(resolve('bench/.vera'));
  writeTests(folder, game as unknown as Game<AnyTypes>, resolve(module), paths);
  const seconds = (script: string, ...args: string[]): number =>
    rounded(runNode([resolve(script), ...args], folder).ms / 1000);
  const cold = Array.from({ length: 5 }, () => seconds(CLI, 'test', 'scenarios/0.scenario.yaml'));
  const ours = seconds(CLI, 'test', 'scenarios');
  const [parts, whole] = ['part', 'whole'].map((filter) => seconds('node_modules/vitest/vitest.mjs', 'run', filter));
  rows[name] = {
    'one, cold': percentile(cold, 0.5),
    [`${count} scenarios`]: ours,
    [`Vitest, ${FILES} files`]: parts,
    'Vitest, one file': whole,
    'files ÷ ours': rounded(parts! / ours),
    'one file ÷ ours': rounded(whole! / ours),
  };
}
console.log('seconds');
console.table(rows);
