import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonLines, vera } from '../cli/vera.ts';
import { writeFiles } from '../game-host/faulty-game.ts';
import { RACE, raceFolder, saveIn } from '../game-host/race-game.ts';
import { eventually, launch, refusal } from './debugger.ts';

/** The race at version 2, whose `migrate` moves the goal on by this much. */
const migrating = (by: number) =>
  RACE.replace('setup:', `version: 2, migrate: (state) => ({ ...state, goal: state.goal + ${by} }), setup:`);

test('options outlast a branch, a new seed, a reload, an export, a test and a recovery', async () => {
  const cwd = raceFolder();
  const first = await launch(['game.mjs', '--options', '{"goal":2}'], { cwd });
  await first.send('Step', 'Step');
  expect((await first.rpc.scene(0, { step: 2 })).outcome).toEqual({ winner: 'hare', at: 2 });
  await first.rpc.send({ type: 'Roll' }, 1);
  await first.rpc.restart('9');
  await first.send('Step');
  writeFiles(cwd, { 'game.mjs': RACE.replace('by: 1', 'by: 2') });
  await eventually(async () => expect(await first.state()).toMatchObject({ at: 2, goal: 2 }));
  expect(jsonLines(await first.exported())[0]).toMatchObject({ seed: '9', options: { goal: 2 } });
  const { file, failures } = await first.rpc.saveScenario(first.branch().id, 1, 'short race');
  expect([failures, readFileSync(join(cwd, file), 'utf8')]).toEqual([[], expect.stringContaining('goal: 2')]);
  await first.stop('SIGKILL');

  const { rpc, status, state, branch } = await launch(['game.mjs', '--options', '{"goal":7}'], {
    cwd,
    home: first.home,
  });
  expect([branch().steps, (await state()).goal]).toEqual([0, 7]);
  await rpc.recover(status().recoverable[0].id);
  expect(status().session.branches.map(({ options }) => options)).toEqual(Array(4).fill('{ goal: 2 }'));
  await rpc.restart('1');
  expect((await state()).goal).toBe(2);
});

test.each([[['game.mjs', '--from', 'player.save']], [['player.save', '--game', 'game.mjs']]])(
  'vera open %j plays on from the save, through all that can follow',
  async (args) => {
    const cwd = raceFolder();
    const nextRoll = saveIn(cwd, 5);
    writeFiles(cwd, { 'game.mjs': migrating(10) });
    const first = await launch(args, { cwd });
    const roll = async (app = first) => (await app.send('Roll')).effects[0].effect.roll;
    expect([await first.state(), await roll()]).toMatchObject([{ at: 1, goal: 15 }, nextRoll]);

    await first.rpc.restart('1');
    const reseeded = await roll();
    expect([reseeded === nextRoll, await first.state(0)]).toEqual([false, await first.state(0, 0)]);
    writeFiles(cwd, { 'game.mjs': migrating(20), 'player.save': 'gone' });
    await eventually(async () => expect((await first.state()).goal).toBe(25));
    expect((await first.state()).rolls[1]).toBe(reseeded);
    expect((await first.rpc.saveScenario(first.branch().id, 1, 'goes on')).failures).toEqual([]);
    await first.rpc.exportTo(first.branch().id, 'out.vera.jsonl');
    expect((await vera(['replay', 'out.vera.jsonl', '--game', 'game.mjs'], { cwd })).code).toBe(0);
    await first.stop('SIGKILL');

    const second = await launch([], { cwd, home: first.home });
    await second.rpc.recover(second.status().recoverable[0].id);
    writeFiles(cwd, { 'game.mjs': migrating(30) });
    await eventually(async () => expect((await second.state()).goal).toBe(35));
    await second.rpc.restart('77');
    expect(await roll(second)).toBe(nextRoll);
  },
);

test('a save that a fix to the game can load is waited for', async () => {
  const cwd = raceFolder();
  saveIn(cwd, 5);
  writeFiles(cwd, { 'game.mjs': RACE.replace("'race'", "'race', version: 2") });
  const { status, state } = await launch(['game.mjs', '--from', 'player.save'], { cwd });
  expect(status().problem).toMatchObject({ code: 'INVALID_SAVE', message: expect.stringContaining('migrate') });
  writeFiles(cwd, { 'game.mjs': migrating(10) });
  await eventually(async () => expect((await state()).goal).toBe(15));
});

test('a save shows its state with no game, and goes on with its own game if that is open', async () => {
  const cwd = raceFolder({ 'other.mjs': RACE.replace("'race'", "'other'") });
  saveIn(cwd, 5);
  const text = readFileSync(join(cwd, 'player.save'), 'utf8');
  const { rpc, upload, status, state, send } = await launch(['other.mjs'], { cwd });
  await rpc.open('player.save');
  expect([status().session.game, (await state()).at]).toEqual([undefined, 1]);
  expect(await refusal(rpc.attachGame('other.mjs'))).toMatchObject({
    code: 'BAD_INPUT',
    message: expect.stringContaining('of the game "race", not of "other"'),
  });
  expect([status().session.game, (await state()).at]).toEqual([undefined, 1]);

  await rpc.open('game.mjs');
  await upload(`\uFEFF${JSON.stringify(JSON.parse(text), null, 2).replaceAll('\n', '\r\n')}\r\n\r\n`);
  await send('Step');
  expect(await state()).toMatchObject({ at: 2, goal: 5 });
  expect((await refusal(upload(text.replace('chacha8', 'other')))).message).toContain('generator');
  expect((await state()).at).toBe(2);
});

test('the export of a run from a save restarts at that position', async () => {
  const cwd = raceFolder();
  const nextRoll = saveIn(cwd, 5);
  await vera(['run', 'game.mjs', '--from', 'player.save', '--random', '2', '--out', 'run.vera.jsonl'], { cwd });
  const { rpc, send, state } = await launch(['run.vera.jsonl', '--game', 'game.mjs'], { cwd });
  for (const seed of ['77', '3']) {
    await rpc.restart(seed);
    await send('Roll');
    const { at, goal, rolls } = await state();
    expect([at, goal, rolls[1] === nextRoll]).toEqual([1, 5, seed === '77']);
  }
});

test.each([
  [['player.save', '--options', '{}'], '--options goes with a game'],
  [['--from', 'player.save'], '--from goes with a game'],
  [['game.mjs', '--from', 'player.save', '--seed', '1'], 'cannot be used with'],
  [['game.mjs', '--from', 'game.mjs'], 'is not a save'],
  [['game.mjs', '--from', 'damaged.save'], 'damaged'],
  [['damaged.save'], 'damaged'],
  [['game.mjs', '--options', '{goal:1}'], 'Give JSON'],
])('vera open %j is refused', async (args, message) => {
  const cwd = raceFolder({ 'player.save': '', 'damaged.save': '{"format":"vera-save","version":1,"game":"race"}' });
  const { code, stderr } = await vera(['open', '--no-launch', ...args], { cwd, env: { VERA_HOME: join(cwd, 'home') } });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
