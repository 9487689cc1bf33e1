import { readFileSync, renameSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, vera } from '../cli/vera.ts';
import { GAME, marked, RULES, writeFiles, writeGame } from '../game-host/faulty-game.ts';
import { eventually, launch } from './debugger.ts';

test('a save replays the commands, and keeps the old run beside the new', async () => {
  const folder = scratch();
  const { rpc, send, state, status, branch } = await launch([writeGame(folder)]);
  await send('Refuse', 'Add', 'Add');
  await rpc.revise({ kind: 'value', step: 3, path: ['luck'], value: -1 });
  const side = (await rpc.send({ type: 'Add', by: 5 }, 2)).branch;
  await rpc.selectBranch(0);

  // As many editors save: by renaming a new file over the old.
  writeFiles(folder, { 'parts/step.json.new': '{ "step": 10 }' });
  renameSync(join(folder, 'parts/step.json.new'), join(folder, 'parts/step.json'));
  await eventually(() => expect(branch().reloaded?.firstDifference).toBe(2));
  expect(await state()).toEqual({ count: 20, luck: -1, log: [10, 20] });
  expect((await state(4, branch().reloaded.old)).count).toBe(2);

  writeFiles(folder, { 'parts/step.json': '{ "step": 100 }' });
  await eventually(async () => expect((await state()).count).toBe(200));
  expect(
    status()
      .session.branches.slice(2)
      .map(({ name }) => name),
  ).toEqual(['main before reload', 'main before reload (2)']);
  await rpc.selectBranch(side);
  expect((await state()).count).toBe(600);
});

test('a broken save keeps the last good run and code, and a good one recovers', async () => {
  const folder = scratch();
  const { send, state, status } = await launch([writeGame(folder), '--timeout', '2']);
  await send('Add');
  const saves = [
    [`\n\nconst = 1;${RULES}`, { code: 'SYNTAX', file: 'parts/rules.ts', line: 3 }],
    [RULES.replace(/Add: .*,/, 'Add: () => spin(),'), { code: 'TIMEOUT', ...marked('spin') }],
    [`import './later';${RULES}`, { code: 'LOAD', line: 1 }],
  ];
  for (const [text, problem] of saves) {
    writeFiles(folder, { 'parts/rules.ts': text });
    await eventually(() => expect(status().session.game.problem).toMatchObject(problem));
    await send('Add');
  }
  writeFiles(folder, { 'parts/later.ts': '' });
  await eventually(() => expect(status().session.game.problem).toBeUndefined());
  expect([(await state()).count, status().session.branches.length]).toEqual([4, 1]);
});

test('a game that does not load at launch opens by itself once mended', async () => {
  const folder = scratch();
  const { rpc, status, branch } = await launch([writeGame(folder, { 'game.ts': `${GAME}}` }), '--seed', '3']);
  const { problem } = status();
  expect(problem).toMatchObject({ code: 'SYNTAX', file: 'game.ts', line: GAME.split('\n').length });
  expect(await rpc.source(problem)).toEqual({ text: `${GAME}}`, broken: true });
  writeGame(folder);
  await eventually(() => expect(branch().seed).toBe('3'));
  expect(status().problem).toBeUndefined();
});

test('a file that the game reads for itself is watched too', async () => {
  const folder = scratch();
  const read = `Number(readFileSync(new URL('start.txt', import.meta.url), 'utf8'))`;
  const game = `import { readFileSync } from 'node:fs';\n${GAME.replace('count: 0', `count: ${read}`)}`;
  const { send, state, branch } = await launch([writeGame(folder, { 'game.ts': game, 'start.txt': '5' })]);
  await send('Add');
  writeFiles(folder, { 'start.txt': '40' });
  await eventually(() => expect(branch().reloaded?.firstDifference).toBe(0));
  expect((await state()).count).toBe(41);
});

test('a broken game given with a trace attaches by itself once mended, and the trace outlasts its saves', async () => {
  const folder = scratch();
  const [game, trace] = [writeGame(folder), join(folder, 'run.vera.jsonl')];
  await vera(['run', game, '--random', '5', '--out', trace]);
  writeGame(folder, { 'game.ts': `${GAME}}` });
  const { rpc, send, status, branch, exported } = await launch([trace, '--game', game]);
  expect((await rpc.source(status().problem)).text).toMatch(/\n}$/);
  writeFiles(folder, { 'game.ts': `import './none';${GAME}` });
  await eventually(() => expect(status().problem).toMatchObject({ code: 'LOAD' }));
  writeFiles(folder, { 'game.ts': GAME });
  await eventually(() => expect([status().problem, status().session.game?.name]).toEqual([undefined, 'counter']));

  for (const count of [7, 8]) {
    const { revision } = branch();
    writeFiles(folder, { 'game.ts': GAME.replace('count: 0', `count: ${count}`) });
    await eventually(() => expect(branch().revision).toBeGreaterThan(revision));
  }
  expect(await exported(1)).toBe(readFileSync(trace, 'utf8'));
  expect((await send('Add')).step).toBe(6);
});

test('play on the run from before a reload is kept through the next reload, and that run through a recovery', async () => {
  const folder = scratch();
  const first = await launch([writeGame(folder)]);
  const save = async (step: number) => {
    writeFiles(folder, { 'parts/step.json': `{ "step": ${step} }` });
    await eventually(async () => expect((await first.state()).count).toBe(step));
  };
  await first.send('Add');
  await save(10);
  await first.rpc.selectBranch(first.branch().reloaded.old);
  const played = (await first.rpc.send({ type: 'Add' })).branch;
  await first.rpc.selectBranch(0);
  await save(100);
  expect(first.branch(played).steps).toBe(2);
  const before = await first.exported(first.branch().reloaded.old);
  await first.stop('SIGKILL');

  const { rpc, status, exported } = await launch([], { home: first.home });
  await rpc.recover(status().recoverable[0].id);
  await rpc.reload();
  await rpc.selectBranch(status().session.branches.find(({ name }) => name === 'main before reload (2)').id);
  expect(await exported()).toBe(before);
});

test('a command lands on a long trace whose game was attached while it was being read', async () => {
  const folder = scratch();
  const game = writeGame(folder);
  const trace = join(folder, 'run.vera.jsonl');
  await vera(['run', game, '--random', '3000', '--out', trace]);
  const lines = readFileSync(trace, 'utf8').split(/(?<=\n)/);
  const { url, rpc, send, state, branch } = await launch([]);
  const upload = request(new URL('upload?name=slow', url), { method: 'POST' }, (answer) => answer.resume());
  upload.write(lines.slice(0, 1500).join(''));
  await eventually(() => expect(branch().steps).toBeGreaterThan(0));
  await rpc.attachGame(game);
  upload.end(lines.slice(1500).join(''));
  await eventually(() => expect(branch().loading).toBe(false));
  const { count } = await state();
  expect([(await send('Add')).step, (await state()).count]).toEqual([3001, count + 1]);
});

test('a save and a command that come during a long script lose none of its steps', async () => {
  const folder = scratch();
  const { rpc, send, state, branch } = await launch([writeGame(folder)]);
  writeFiles(folder, { 'long.jsonl': '{"type":"Add"}\n'.repeat(3000) });
  await rpc.loadScript(join(folder, 'long.jsonl'));
  const script = rpc.sendScript(3000);
  writeFiles(folder, { 'parts/step.json': '{ "step": 2 }' });
  // The watcher's own reload may take the place of this one.
  const reload = rpc.reload().catch(({ code }) => expect(code).toBe('CANCELLED'));
  await Promise.all([script, reload, send('Add')]);
  await eventually(async () => expect([branch().steps, (await state()).count]).toEqual([3001, 6002]));
});

test('a revision recomputes through failed steps, which may then succeed', async () => {
  const { rpc, send, state, branch } = await launch([writeGame(scratch())]);
  await send('Add', 'Throw', 'Sink', 'Die', 'Add');
  const { branch: id } = await rpc.revise({ kind: 'command', step: 1, command: { type: 'Add', by: 1500 } });
  const steps = await Promise.all([2, 3, 4].map((step) => rpc.step(id, step)));
  expect(steps.map(({ error }) => error?.code)).toEqual(['GAME_THREW', undefined, 'CRASH']);
  expect([branch().steps, (await state()).count, (await state(5, 0)).count]).toEqual([5, 501, 2]);
});
