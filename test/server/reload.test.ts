import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../cli/vera.ts';
import { GAME, marked, RULES, writeFiles, writeGame } from '../host/faulty-game.ts';
import { eventually, launch, valueOf } from './debugger.ts';

test('a save replays the commands, and keeps the old run beside the new', async () => {
  const folder = scratch();
  const { rpc, send, state, status, branch } = await launch([writeGame(folder)]);
  await send('Refuse', 'Add', 'Add');
  valueOf(await rpc.revise({ kind: 'value', step: 3, path: ['luck'], value: -1 }));
  const side = valueOf(await rpc.send({ type: 'Add', by: 5 }, 2)).branch;
  valueOf(await rpc.selectBranch(0));

  // As many editors save: by renaming a new file over the old.
  writeFiles(folder, { 'parts/step.json.new': '{ "step": 10 }' });
  renameSync(join(folder, 'parts/step.json.new'), join(folder, 'parts/step.json'));
  await eventually(() => expect(branch().reloaded?.firstDifference).toBe(2));
  expect(await state()).toEqual({ count: 20, luck: -1, log: [10, 20] });
  expect((await state(4, branch().reloaded.old)).count).toBe(2);

  writeFiles(folder, { 'parts/step.json': '{ "step": 100 }' });
  await eventually(async () => expect((await state()).count).toBe(200));
  expect(status().session.branches.map(({ name }) => name)).toEqual(['main', 'from step 2', 'main before reload']);
  valueOf(await rpc.selectBranch(side));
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
  expect(valueOf(await rpc.source(problem)).lines.at(-1)).toBe('}');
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
