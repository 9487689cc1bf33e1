import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createEngine } from '../../src/core/index.ts';
import { record } from '../../src/record/index.ts';
import { scratch, vera } from '../cli/vera.ts';
import { earn, spawn, writeZoo, ZOO } from '../game-host/zoo-game.ts';
import { eventually, launch, refusal } from './debugger.ts';

const DUNGEON = 'fixtures/games/dungeon';

async function openTour() {
  const opened = await launch([`${DUNGEON}/game.ts`, '--commands', `${DUNGEON}/tour.commands.jsonl`]);
  await opened.rpc.sendScript(999);
  return opened;
}

async function openZoo(source = ZOO, args = []) {
  const folder = scratch();
  const game = writeZoo(folder, source);
  const opened = await launch([game, ...args]);
  const { rpc, branch, exported } = opened;
  return {
    ...{ ...opened, folder, game },
    async marks() {
      const { id, steps, reloaded, forkedFrom } = branch();
      const all = Array.from({ length: steps }, (_, i) => i + 1);
      return [...(await rpc.playedDifferently(reloaded?.old ?? forkedFrom.branch, id, all)).keys()];
    },
    async expectExactReplay() {
      writeFileSync(join(folder, 'run.vera.jsonl'), await exported());
      expect(await vera(['replay', join(folder, 'run.vera.jsonl'), '--game', game])).toMatchObject({ code: 0 });
    },
  };
}

test('an edit is one difference, named as the edit, and so is a skipped step that did nothing', async () => {
  const { rpc, state, branch } = await openTour();
  const { gold } = (await state(18)).player;
  const edited = (await rpc.revise({ kind: 'value', step: 18, path: ['player', 'gold'], value: 500 })).branch;
  const { pair, summary } = await rpc.compare(0, edited);
  expect(summary).toBe(`Only “player.gold set after step 18” has the edit player.gold ${gold} → 500, as step 19.`);
  expect((await rpc.compareState(0, edited, pair, 0, 99)).rows).toMatchObject([{ path: ['player', 'gold'] }]);
  await eventually(async () => expect((await rpc.compareAt(0, edited, 19)).partial).toBeUndefined());
  expect(await rpc.compareAt(0, edited, 21)).toMatchObject({ pair: { a: 20, b: 21 }, total: 1, summary: undefined });

  await rpc.selectBranch(0);
  const idle = (await rpc.steps(0, 0, 999)).rows.find(({ rejected }) => rejected !== undefined).step;
  const skipped = (await rpc.revise({ kind: 'skip', step: idle })).branch;
  const first = await rpc.compare(0, skipped);
  expect(first).toMatchObject({ pair: { a: idle, b: idle - 1, only: 'a' }, summary: /^Only “main” has/ });
  expect((await rpc.compareState(0, skipped, first.pair, 0, 99)).total).toBe(0);
  await eventually(async () => expect((await rpc.compareAt(0, skipped, 1)).partial).toBeUndefined());
  expect(await rpc.compareAt(0, skipped, branch().steps)).toMatchObject({ total: 1 });
});

test('in the tour, an edit stays with its monster from mid-step, and after an earlier skip', async () => {
  const { rpc, state, branch } = await openTour();
  const cursor = await rpc.cursorOf(0, 69);
  const { enemies } = await rpc.value(0, { state: cursor }, []);
  const alive = (await state(cursor.step)).enemies.map(({ id }) => id);
  expect(alive.length).toBeLessThan(enemies.length);
  for (const [index, { id }] of enemies.entries()) {
    await rpc.selectBranch(0);
    const editing = rpc.revise({ kind: 'value', ...cursor, path: ['enemies', index, 'hp'], value: 777 });
    if (!alive.includes(id)) expect((await refusal(editing)).message).toMatch(/is gone/);
    else expect((await state((await editing).step)).enemies.filter(({ hp }) => hp === 777)).toMatchObject([{ id }]);
  }

  await rpc.selectBranch(0);
  const wolf = (await state(19)).enemies.findIndex(({ kind }) => /wolf/i.test(kind));
  await rpc.revise({ kind: 'value', step: 19, path: ['enemies', wolf, 'hp'], value: 777 });
  await rpc.revise({ kind: 'skip', step: 16 });
  const edited = (await state(19)).enemies.findIndex(({ hp }) => hp === 777);
  expect((await state(19)).enemies[edited].kind).toMatch(/wolf/i);
  expect(edited).not.toBe(wolf);
  expect((await rpc.step(branch().id, 19)).edit.label).toBe(`enemies[${edited}].hp`);
});

test('an edit in mid-step follows its animal into another list', async () => {
  const { rpc, send, state, expectExactReplay } = await openZoo();
  const { step, firstEffect: effect } = await send(spawn('c'), spawn('b'), spawn('a'), 'Brawl');
  await rpc.revise({ kind: 'value', step, effect, path: ['field', 1, 'hp'], value: 1 });
  await rpc.revise({ kind: 'value', step, effect, path: ['field', 2, 'hp'], value: 2 });
  expect(await state()).toMatchObject({ field: [{ id: 'c', hp: 2 }], pen: [{ id: 'b', hp: 1 }] });
  await expectExactReplay();
});

test('a long row of edits follows its animals, past one that is gone and through reorderings', async () => {
  const engine = createEngine((await import(writeZoo(scratch()))).default);
  const recording = record(engine);
  const ids = ['wolf', 'rat', 'bat', 'owl'];
  for (const id of ids) engine.dispatch(spawn(id));
  for (let n = 1; n <= 400; n++)
    engine.edit('hp', ({ field }) => {
      if (n % 50 === 0) field.push(field.shift());
      else field.find(({ id }) => id === (n === 201 ? 'owl' : ids[n % 3])).hp = n;
    });
  const { rpc, upload, game, state, branch, expectExactReplay } = await openZoo();
  await upload(recording.text());
  await rpc.attachGame(game);
  await rpc.revise({ kind: 'command', step: 4, command: spawn('elk') });
  await rpc.revise({ kind: 'value', step: 4, path: ['field', 4], value: { id: 'fox', hp: 10 } });
  const hps = async (step: number) => Object.fromEntries((await state(step)).field.map(({ id, hp }) => [id, hp]));
  expect(await hps(5 + 100)).toEqual({ wolf: 99, rat: 97, bat: 98, elk: 10, fox: 10 });
  expect(await hps(branch().steps)).toEqual({ wolf: 399, rat: 397, bat: 398, elk: 10, fox: 10 });
  await expectExactReplay();
});

test('an edit that no longer fits is left out, and comes back with the code that it fits', async () => {
  const { rpc, send, state, branch, folder, expectExactReplay } = await openZoo();
  await send(spawn('wolf'), spawn('rat'));
  await rpc.revise({ kind: 'value', step: 2, path: ['field', 1, 'hp'], value: 1 });
  writeZoo(folder, ZOO.replace('{ id, hp: 10 }', "{ id: id + '2', hp: 10 }"));
  await eventually(() => expect(branch().firstFailure).toBe(3));
  expect((await rpc.step(0, 3)).error.message).toContain('It set field[1].hp to 1, but { id: "wolf", hp: 10 } is gone');
  expect((await state()).field.map(({ hp }) => hp)).toEqual([10, 10]);
  await expectExactReplay();

  writeZoo(folder, ZOO.replace('unshift', 'push'));
  await eventually(async () => expect((await state()).field[0]).toEqual({ id: 'wolf', hp: 1 }));
  await expectExactReplay();
});

test('an edit on a trace of other code reaches its animal in the run that today’s code gives', async () => {
  const folder = scratch();
  const trace = join(folder, 'run.vera.jsonl');
  const input = JSON.stringify([spawn('wolf'), spawn('rat')]);
  await vera(['run', writeZoo(folder), '--commands', '-', '--out', trace], { input });
  const { rpc, state } = await launch([trace, '--game', writeZoo(folder, ZOO.replace('unshift', 'push'))]);
  await rpc.revise({ kind: 'value', step: 2, path: ['field', 1, 'hp'], value: 1 });
  expect((await state()).field).toEqual([
    { id: 'wolf', hp: 1 },
    { id: 'rat', hp: 10 },
  ]);
});

test('a reload that changes the start too marks just the steps that play differently', async () => {
  const { send, branch, folder, marks } = await openZoo();
  await send(earn(1), spawn('a'), { type: 'Hit', index: 0 }, earn(2), { type: 'Hit', index: 0 }, 'Wait');
  writeZoo(folder, ZOO.replace('gold: 0', 'gold: 50').replace('hp -= 1', 'hp -= 3'));
  await eventually(() => expect(branch().reloaded?.firstDifference).toBe(0));
  expect(await marks()).toEqual([3, 5]);
});

test('forced rolls add up, and lapse where they no longer apply', async () => {
  const { rpc, send, state, branch, marks, folder, expectExactReplay } = await openZoo();
  await send('Wait', 'Roll');
  await rpc.revise({ kind: 'rolls', step: 2, rolls: [null, 6] });
  await rpc.revise({ kind: 'rolls', step: 2, rolls: [2] });
  expect((await state()).dice).toEqual([2, 6]);
  expect(await refusal(rpc.revise({ kind: 'rolls', step: 2, rolls: [null, null, 1] }))).toMatchObject({
    code: 'BAD_ROLL',
  });

  const forced = branch().id;
  const forcedIn = async () => (await rpc.step(branch().id, 2)).calls[0].rolls.map((roll) => roll.forced);
  await rpc.revise({ kind: 'unforce', step: 2, roll: 0 });
  expect([await forcedIn(), (await state()).dice[1]]).toEqual([[undefined, true], 6]);
  expect((await refusal(rpc.revise({ kind: 'unforce', step: 2, roll: 0 }))).message).toContain('not forced');
  await rpc.revise({ kind: 'unforce', step: 2, roll: 1 });
  expect(await rpc.step(branch().id, 2)).toEqual(await rpc.step(0, 2));

  // No dice, a roll of another kind, and a smaller die.
  for (const [sides, expected] of [
    [0, []],
    [-1, [undefined]],
    [3, [true, undefined]],
  ]) {
    await rpc.selectBranch(forced);
    await rpc.revise({ kind: 'value', step: 1, path: ['sides'], value: sides });
    const { error, calls } = await rpc.step(branch().id, 3);
    expect([error, (calls[0].rolls ?? []).map((roll) => roll.forced)]).toEqual([undefined, expected]);
    expect((await rpc.steps(branch().id, 2, 1)).rows[0].lapsed).toBe(true);
    expect(await marks()).toEqual([3]);
    await expectExactReplay();
  }
  expect((await vera(['show', join(folder, 'run.vera.jsonl')])).stdout).toContain('Roll 2 was forced to 6, which no');
  const { file } = await rpc.saveScenario(branch().id, 3, 'lapsed');
  expect(readFileSync(file, 'utf8')).toContain('rolls: [ 2, null ]');
  expect(await vera(['test'], { cwd: folder })).toMatchObject({ code: 0 });

  await rpc.revise({ kind: 'skip', step: 2 });
  expect((await state()).dice).toEqual([2, 6]);
});

test('the script stands where the branch and step say, and all of it outlasts a kill', async () => {
  const script = join(scratch(), 'script.json');
  writeFileSync(
    script,
    JSON.stringify([spawn('a'), spawn('b'), { type: 'Hit', index: 0 }, ...[4, 5, 6, 7, 8, 9].map(earn)]),
  );
  const { rpc, send, status, branch, folder, home, stop } = await openZoo(ZOO, ['--commands', script]);
  const sent = () => status().session.script.sent;
  await rpc.sendScript(8);
  expect(await rpc.script(0, 2)).toMatchObject({ sent: 2, next: { type: 'Hit' } });
  const again = await rpc.sendScript(1, 2);
  expect([(await rpc.step(again.branch, 3)).command.type, sent()]).toEqual(['Hit', 3]);
  await send('Wait');
  await rpc.sendScript(1);
  expect(sent()).toBe(4);
  await rpc.restart('5');
  expect(sent()).toBe(0);

  await rpc.selectBranch(0);
  await rpc.revise({ kind: 'skip', step: 8 });
  const parent = branch().id;
  await rpc.revise({ kind: 'skip', step: 2 });
  const positions = (api, id) => Promise.all([0, 1, 2, 3, 6].map(async (step) => (await api.script(id, step)).sent));
  expect(await positions(rpc, branch().id)).toEqual([0, 2, 3, 4, 8]);
  const { revision } = branch();
  writeZoo(folder, `${ZOO}// saved\n`);
  await eventually(() => expect(branch().revision).toBeGreaterThan(revision));
  expect(sent()).toBe(8);

  const { id } = branch();
  await stop('SIGKILL');
  const next = await launch([], { home });
  await next.rpc.recover(next.status().recoverable[0].id);
  expect(await positions(next.rpc, id)).toEqual([0, 2, 3, 4, 8]);
  expect(next.branch().forkedFrom.branch).toBe(parent);
  expect([...(await next.rpc.playedDifferently(parent, id, [1, 2, 3, 4, 5, 6])).keys()]).toEqual([2]);
  expect(await next.rpc.sameStep(id, 6, 0)).toBe(7);
  const last = await next.rpc.sendScript(1);
  expect((await next.rpc.step(last.branch, last.step)).command).toEqual(earn(9));
});

test('a printed line names the run that printed it, through forks and reloads', async () => {
  const { rpc, send, status, printed, branch, folder } = await openZoo();
  const places = () =>
    printed.map(({ text, step, run }) => {
      return `${text}: ${step} of ${status().session.branches.find(({ runs }) => runs.includes(run))?.name}`;
    });
  await send('Wait', earn(1));
  await rpc.revise({ kind: 'skip', step: 1 });
  await rpc.selectBranch(0);
  writeZoo(folder, `${ZOO}// saved\n`);
  await eventually(() => expect(branch().revision).toBe(1));
  writeZoo(folder, ZOO.replace('gold += by', 'gold += 2 * by'));
  await eventually(() =>
    expect(places()).toEqual([
      'earned 1: 2 of main before reload',
      'earned 1: 1 of step 1 skipped',
      'earned 1: 2 of main before reload',
      'earned 1: 2 of main',
    ]),
  );
});

test('an action that names a step of one branch is not carried out on another', async () => {
  const { rpc, send, status } = await openZoo();
  await send(earn(1), earn(2), earn(3));
  const skip = { kind: 'skip', branch: 0, step: 2 };
  const results = await Promise.allSettled([rpc.revise(skip), rpc.revise(skip), rpc.send(earn(4), 1, 0)]);
  expect(results.map((result) => result.status)).toEqual(['fulfilled', 'rejected', 'rejected']);
  expect(status().session.branches.map(({ steps }) => steps)).toEqual([3, 2]);
});
