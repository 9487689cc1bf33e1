// `vera test` beside the same checks as Vitest tests: npm run bench -- runner [SCENARIOS]
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import dungeon from '../fixtures/games/dungeon/game.ts';
import { createEngine, createRng } from '../src/core/index.ts';
import { CLI, percentile, runNode } from './harness/measure.ts';
import { scratchFolder } from './harness/scratch.ts';

const COUNT = Number(process.argv[2] ?? 1000);
const FILES = 20;
// Inside the project, where Vitest can be imported.
const folder = scratchFolder(resolve('bench/.vera'));
const game = resolve('fixtures/games/dungeon/game.ts');
mkdirSync(join(folder, 'scenarios'), { recursive: true });

const json = JSON.stringify;
const tests: string[][] = Array.from({ length: FILES }, () => []);
for (let seed = 0; seed < COUNT; seed++) {
  const engine = createEngine(dungeon, { seed, trace: true });
  const rng = createRng(seed);
  let [yaml, code] = ['', ''];
  for (let i = 0; i < 10; i++) {
    const command = rng.pick(dungeon.moves!(engine));
    const first = engine.trace.entries.length;
    engine.dispatch(command);
    const { effect, source } = engine.trace.entries[first]!;
    const { hp, x } = engine.state.player;
    yaml += `  - do: ${json(command)}\n    expect:\n      effects: [{ effect: ${effect.type}, from: ${source.name} }]\n`;
    yaml += `      state: { player.hp: ${hp}, player.x: ${x} }\n`;
    code += `expect(engine.dispatch(${json(command)}).rejected).toBeUndefined();
      expect(engine.trace.entries[${first}]).toMatchObject(${json({ effect: { type: effect.type }, source: { name: source.name } })});
      expect(engine.state.player.hp).toBe(${hp}); expect(engine.state.player.x).toBe(${x});\n`;
  }
  writeFileSync(join(folder, `scenarios/${seed}.scenario.yaml`), `game: ${json(game)}\nseed: ${seed}\nsteps:\n${yaml}`);
  tests[seed % FILES]!.push(
    `test('${seed}', () => { const engine = createEngine(game, { seed: ${seed}, trace: true });\n${code}});`,
  );
}
const head = `import { expect, test } from 'vitest'; import { createEngine } from 'vera-kit'; import game from ${json(game)};\n`;
tests.forEach((file, i) => writeFileSync(join(folder, `part${i}.test.ts`), head + file.join('\n')));
writeFileSync(join(folder, 'whole.test.ts'), head + tests.flat().join('\n'));
writeFileSync(
  join(folder, 'vitest.config.js'),
  `export default { resolve: { alias: { 'vera-kit': ${json(resolve('dist/index.js'))} } } };`,
);

function seconds(script: string, ...args: string[]): number {
  return runNode([resolve(script), ...args], folder).ms / 1000;
}

const cold = Array.from({ length: 5 }, () => seconds(CLI, 'test', 'scenarios/0.scenario.yaml'));
console.log(`one scenario, cold: ${percentile(cold, 0.5).toFixed(2)} s`);
const ours = seconds(CLI, 'test', 'scenarios');
console.log(`${COUNT} scenarios: ${ours.toFixed(2)} s`);
for (const [label, filter] of [
  [`${FILES} files`, 'part'],
  ['one file', 'whole'],
] as const) {
  const theirs = seconds('node_modules/vitest/vitest.mjs', 'run', filter);
  console.log(`Vitest, ${label}: ${theirs.toFixed(2)} s (${(theirs / ours).toFixed(1)}x)`);
}
