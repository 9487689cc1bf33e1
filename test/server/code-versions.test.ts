import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, vera } from '../cli/vera.ts';
import { GAME, writeFiles, writeGame } from '../game-host/faulty-game.ts';
import { eventually, launch } from './debugger.ts';

const setStep = (folder: string, step: number) => writeFiles(folder, { 'parts/step.json': `{ "step": ${step} }` });
const replayCode = async (text: string, game: string) =>
  (await vera(['replay', '-', '--game', game], { input: text })).code;

test('a version is the same in another process and folder, and differs with a file that setup reads', async () => {
  const [folder, moved] = [scratch(), scratch()];
  const read = `Number(readFileSync(new URL('start.txt', import.meta.url), 'utf8'))`;
  const game = `import { readFileSync } from 'node:fs';\n${GAME.replace('count: 0', `count: ${read}`)}`;
  const first = await launch([writeGame(folder, { 'game.ts': game, 'start.txt': '5' })]);
  await first.send('Add');
  const { version } = first.branch();
  cpSync(folder, moved, { recursive: true });
  await first.rpc.open(join(moved, 'game.ts'));
  expect(first.branch().version).toBe(version);
  await first.stop();

  const { rpc, status, branch } = await launch([], { home: first.home });
  await rpc.recover((await rpc.earlierRuns())[0].id);
  expect([status().session.game.version, branch().otherCode]).toEqual([version, false]);
  writeFiles(folder, { 'start.txt': '6' });
  await eventually(() => expect(status().session.game.version).not.toBe(version));
  expect(branch(1)).toMatchObject({ version, otherCode: true, origin: { kind: 'reload', of: 0 } });
});

test('a run that is recovered after its game has changed is played on as today’s code plays it', async () => {
  const folder = scratch();
  const game = writeGame(folder);
  const first = await launch([game]);
  await first.send('Refuse', 'Add', 'Add');
  const before = await first.exported();
  await first.stop('SIGKILL');
  setStep(folder, 10);

  const { rpc, status, branch, send, state, exported } = await launch([], { home: first.home });
  await rpc.recover(status().recoverable[0].id);
  expect([branch().otherCode, await exported()]).toEqual([true, before]);
  await send('Add');
  expect(branch()).toMatchObject({ otherCode: false, reloaded: { old: 0, firstDifference: 2 } });
  expect([(await state()).log, await exported(0)]).toEqual([[10, 20, 30], before]);
  expect(await replayCode(await exported(), game)).toBe(0);
});

test('so is a trace for which a changed game is chosen, and what-ifs on it', async () => {
  const folder = scratch();
  const [game, trace] = [writeGame(folder), join(folder, 'run.vera.jsonl')];
  const input = '{"type":"Roll"}\n{"type":"Add"}\n{"type":"Add"}\n';
  await vera(['run', game, '--commands', '-', '--out', trace], { input });
  setStep(folder, 10);
  const { rpc, branch, exported } = await launch([trace, '--game', game]);

  await rpc.send({ type: 'Add' }, 1);
  expect(branch().reloaded).toBeUndefined();
  await rpc.selectBranch(0);
  await rpc.revise({ kind: 'skip', step: 3 });
  expect(branch().reloaded).toEqual({ old: 0, firstDifference: 2 });
  expect(await exported(0)).toBe(readFileSync(trace, 'utf8'));
  for (const id of [1, 2]) expect(await replayCode(await exported(id), game)).toBe(0);
});

test('the notices about a game go when they stop being true', async () => {
  const [folder, other] = [scratch(), scratch()];
  const game = writeGame(folder);
  const first = await launch([game]);
  await first.send('Add');
  await first.stop('SIGKILL');
  writeFileSync(game, `${GAME}}`);

  const { rpc, status } = await launch([], { home: first.home });
  const notices = () => status().session.notices;
  await rpc.recover(status().recoverable[0].id);
  expect([status().session.kind, notices()]).toEqual(['trace', [expect.stringContaining('The game did not load')]]);
  writeGame(folder);
  await eventually(() => expect([status().session.kind, notices()]).toEqual(['game', []]));

  await rpc.attachGame(writeGame(other, { 'game.ts': GAME.replace("'counter'", "'abacus'") }));
  expect(notices()).toEqual(['This trace is of "counter", but the game is "abacus".']);
  await rpc.attachGame(game);
  expect(notices()).toEqual([]);

  await rpc.open(writeGame(other, { 'game.ts': `${GAME}}` })).catch(() => {});
  expect(status().problem.code).toBe('SYNTAX');
  writeGame(other);
  await eventually(() => expect(status().problem).toBeUndefined());
});

test('a scenario opens beside the played run, and each save runs it again', async () => {
  const folder = scratch();
  const scenario = join(folder, 'nine.scenario.yaml');
  writeFileSync(scenario, 'game: game.ts\nsteps:\n  - do: { type: Add }\n    expect: { state: { count: 9 } }\n');
  const { rpc, send, branch, status } = await launch([writeGame(folder)]);
  await send('Add', 'Roll');
  expect(await rpc.openScenario(scenario)).toEqual({ branch: 1, step: 1 });
  expect([branch(0).steps, branch().name]).toEqual([2, 'nine']);

  const actualAfter = async (files: Record<string, string>) => {
    const { version } = branch();
    writeFiles(folder, files);
    await eventually(() => expect(branch().version).not.toBe(version));
    return (await rpc.step(1, 1)).unmet?.[0].actual;
  };
  expect(await actualAfter({ 'game.ts': `${GAME}// A comment.` })).toBe('1');
  expect(await actualAfter({ 'parts/step.json': '{ "step": 3 }' })).toBe('3');
  expect(await actualAfter({ 'parts/step.json': '{ "step": 9 }' })).toBeUndefined();
  expect([branch().firstFailure, status().session.notices]).toEqual([undefined, []]);
  writeFileSync(scenario, 'steps: [');
  await eventually(() =>
    expect(status().session.notices).toEqual([expect.stringContaining('nothing here was checked')]),
  );
});
