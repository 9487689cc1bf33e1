import { expect, test } from 'vitest';
import { callLines } from '../../src/game-client/line-queries.ts';
import { MOST_STOPS } from '../../src/stepping/answers.ts';
import { openGame } from './open-game.ts';
import { randomProgram, runLogged } from './programs.ts';

const valuesOf = ({ notes }) =>
  Object.fromEntries(notes.flatMap((note) => (note.kind === 'set' ? [[note.name, note.value.value]] : [])));

test('random programs give the lines, depths and values that their own logging does', async () => {
  const [count, helpers] = [Number(process.env.PROGRAMS ?? 60), 3];
  const programs = Array.from({ length: count }, (_, seed) => randomProgram(seed, helpers));
  // Every module has the same names, so the bundler renames nearly all of them.
  const game = `${programs.map((_, i) => `import p${i} from './p${i}.ts';`).join('\n')}
    const programs = [${programs.map((_, i) => `p${i}`)}];
    export default { name: 'random', setup: () => ({}), apply: {},
      rules: { Run: ({ i }) => (programs[i](i % 7, i % 5), { effects: [] }) } };`;
  const files = programs.map((lines, i) => [
    `p${i}.ts`,
    `${lines.map(([plain]) => plain).join('\n')}\nexport default f2`,
  ]);
  const { stepper, history } = await openGame(
    { 'game.ts': game, ...Object.fromEntries(files) },
    programs.map((_, i) => ({ type: 'Run', i })),
  );
  let compared = 0;
  for (const [i, lines] of programs.entries()) {
    const { stops } = await callLines(stepper, history, { step: i + 1, call: 0 });
    const found = stops
      .slice(1, MOST_STOPS)
      .map((stop) => ({ line: stop.line, depth: stop.depth, values: valuesOf(stop) }));
    expect(found, files[i][1]).toEqual(runLogged(lines, helpers, i % 7, i % 5).slice(0, MOST_STOPS - 1));
    compared += found.length;
  }
  expect(compared).toBeGreaterThan(10 * count);
}, 120_000);

test('a game gives the hits that console.log written in by hand does', async () => {
  const source = (log: (values: string) => string) => `const WARDS = [{ size: 1 }, { size: 2 }];
    function damage(foe, level, rng) {
      let amount = rng.int(2, 6) + level;
      for (const ward of WARDS) {
        ${log('[amount, ward.size, foe.hp]')}if (ward.size > foe.hp % 3) continue; // @ward
        amount -= ward.size;
      }
      return amount;
    }
    export default { name: 'duel', setup: () => ({ foe: { hp: 900 }, log: [] }),
      rules: { Hit: ({ level }, { state }, rng) => ({ effects: [{ type: 'Foe.Hurt', amount: damage(state.foe, level, rng) }] }) },
      apply: { 'Foe.Hurt': (state, { amount }) => { state.foe.hp -= amount; state.log.push(...LOG.splice(0)); } } };
    const LOG = [];`;
  const commands = Array.from({ length: 100 }, (_, i) => ({ type: 'Hit', level: i % 4 }));
  const logged = await openGame({ 'game.js': source((values) => `LOG.push(${values}); `) }, commands);
  const { at, allHits } = await openGame({ 'game.js': source(() => '') }, commands);
  const { rows } = await allHits({ ...at('ward'), expression: '[amount, ward.size, foe.hp]' });
  const { log } = logged.history.stateAt({ step: 100 });
  expect(log).toHaveLength(200);
  expect(rows.map(({ step, value }) => [step, JSON.parse(value.text)])).toEqual(
    log.map((each, i) => [1 + (i >> 1), each]),
  );
});
