import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import cards from '../../fixtures/games/cards/game.ts';
import chess from '../../fixtures/games/chess/game.ts';
import dungeon from '../../fixtures/games/dungeon/game.ts';
import { createRng } from '../../src/core/index.ts';
import schema from '../../schemas/scenario.schema.json';
import { findScenarios } from '../../src/node/find-scenarios.ts';
import { OPERATORS } from '../../src/match/operators.ts';
import { Replayer } from '../../src/sandbox/replay.ts';
import { writeScenario } from '../../src/scenario/write.ts';
import { ROOT, scratch } from '../cli/vera.ts';
import { report } from './folder.ts';

const GAMES = join(ROOT, 'fixtures/games');

test.each(['dungeon', 'cards', 'chess'])('the scenarios of %s pass', async (name) => {
  expect(await report(join(GAMES, name), [], { CI: 'true' })).toMatchObject({ code: 0, failed: 0 });
});

test("the manual's scenario passes, and the schema for editors takes it and the examples", async () => {
  const text = /```yaml\n([^`]*)/.exec(readFileSync(join(ROOT, 'docs/testing.md'), 'utf8'))[1];
  const folder = scratch();
  writeFileSync(join(folder, 'a.scenario.yaml'), text.replace('../game.ts', join(GAMES, 'dungeon/game.ts')));
  expect((await report(folder)).tests).toMatchObject([{ failures: [] }]);

  const valid = new Ajv({ strict: false }).compile(schema);
  const examples = (await findScenarios([GAMES])).map((file) => readFileSync(file, 'utf8'));
  for (const example of [text, ...examples]) expect(valid(load(example)), example).toBe(true);
  expect(valid(load(text.replace('causedBy', 'cause')))).toBe(false);
  expect(Object.keys(schema.definitions.operators.properties)).toEqual(OPERATORS);
});

// The golden trace would catch some of these for no stated reason, so each names the scenario that must.
test.each([
  ['Attack', 'combat.ts', 'roll < TO_HIT', 'roll <= TO_HIT', 'kill'],
  ['slay', 'combat.ts', 'enemy.hp > 0) return', 'enemy.hp >= 0) return', 'kill'],
  ['fall', 'combat.ts', 'state.player.hp === 0', 'state.player.hp < 0', 'death'],
  ['burst', 'combat.ts', 'if (adjacent(ctx.state.player, kill))', 'if (!adjacent(ctx.state.player, kill))', 'burst'],
  ['dropLoot', 'items.ts', '!rng.chance', 'rng.chance', 'kill'],
  ['Move', 'player.ts', 'if (isSolid(map, to))', 'if (false)', 'walk'],
  ['Revive', 'player.ts', '-player.gold', 'player.gold', 'death'],
  ['payReward', 'quests.ts', 'state.quests[quest].xp', 'state.quests[quest].needed', 'kill'],
  ['win', 'quests.ts', "quest === 'amulet'", "quest === 'cull'", 'amulet'],
  ['wearOff', 'statuses.ts', 'statuses[status] === 0', 'statuses[status] === 1', 'poison'],
])("the dungeon's suite catches a broken %s", async (_, file, right, wrong, catcher) => {
  const folder = scratch();
  cpSync(join(GAMES, 'dungeon'), folder, { recursive: true });
  const source = readFileSync(join(folder, file), 'utf8');
  expect(source).toContain(right);
  writeFileSync(join(folder, file), source.replace(right, wrong));
  const { tests } = await report(folder, ['--filter', `${catcher}.scenario`]);
  expect(tests).toMatchObject([{ status: 'failed', trace: expect.any(String) }]);
});

test.each([
  ['dungeon', dungeon],
  ['cards', cards],
  ['chess', chess],
])('random play of %s, written as scenarios, passes', async (name, game) => {
  const folder = scratch();
  for (let seed = 0; seed < 8; seed++) {
    const start = String(2n ** 64n - 1n - BigInt(seed));
    const replayer = new Replayer(game, { seed: start });
    const rng = createRng(seed);
    const steps = [
      replayer.play({
        edit: { label: 'x', changes: [{ op: 'insert', path: ['a, b'], after: new Map([[1n, { '<<': NaN }]]) }] },
      }),
    ];
    for (let i = 0; i < 120 && !replayer.engine.outcome; i++)
      steps.push(replayer.play({ command: rng.pick(game.moves(replayer.engine)) }));
    steps.push(replayer.play({ command: { type: 'StartTurn' } }), replayer.play({ command: { type: 'Attack' } }));
    const text = writeScenario({
      name: `${seed}: #`,
      game: join(GAMES, name, 'game.ts'),
      seed: start,
      steps,
      expect: 'results',
    });
    writeFileSync(join(folder, `${seed}.scenario.yaml`), text);
  }
  const { passed, tests } = await report(folder);
  expect(tests.flatMap(({ failures }) => failures)).toEqual([]);
  expect(passed).toBe(8);
});
