import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { adding, counter, project } from '../check/games.ts';
import { ROOT } from '../cli/vera.ts';
import { eventually, launch, refusal } from './debugger.ts';

test('a finding opens on a branch of its own, at the effect to blame, and can be saved', async () => {
  const { cwd } = project(counter('invariants: { small: ({ n }) => n < 3 },'));
  const { rpc, branch, status } = await launch([join(cwd, 'game.ts')]);
  const result = await rpc.runCheck({ seed: '0', runs: 2 });
  expect(result.faults).toMatchObject([{ code: 'INVARIANT', step: 3 }]);
  expect(await rpc.lastCheck()).toEqual(result);

  for (let i = 0; i < 2; i++) expect(await rpc.openFinding(0)).toEqual({ step: 3, effect: 2 });
  expect(branch()).toMatchObject({ name: 'fault 1', steps: 3, firstFailure: 3 });
  expect(status().session.branches).toHaveLength(2);
  expect(existsSync(await rpc.saveFinding(0))).toBe(true);
});

test('each part that a check reached leads to a step in which it ran', async () => {
  const { rpc, branch } = await launch([join(ROOT, 'fixtures/games/dungeon/game.ts')]);
  const { wiring } = await rpc.runCheck({ seed: '0', runs: 4 });
  const reached = wiring.parts.filter(({ example }) => example);
  expect(reached.length).toBeGreaterThan(40);
  for (const { id, kind, name } of reached) {
    const cursor = await rpc.openPart(id);
    const { effects, calls, firstEffect } = await rpc.step(branch().id, cursor.step);
    if (kind === 'effect') expect(effects[cursor.effect - firstEffect].effect.type).toBe(name);
    else expect(calls.map((call) => call.name)).toContain(name);
  }
});

test.each(['dungeon', 'rust'])('a trace has wiring without its game: %s', async (kind) => {
  const played = await launch([join(ROOT, 'fixtures/games/dungeon/game.ts')]);
  await played.send('EndTurn');
  if (kind === 'rust') await played.rpc.open(join(ROOT, 'fixtures/rust/kill-chain.debug.txt'));
  else await played.upload(await played.exported());
  const { parts } = await played.rpc.wiring(played.branch().id);
  const effects = parts.filter((part) => part.kind === 'effect');
  expect(effects.reduce((sum, { count }) => sum + count, 0)).toBe(played.branch().effects);
  if (kind === 'rust') expect(effects.filter(({ gap }) => gap)).toEqual([]);
});

test('a check shows progress and can be cancelled, while play goes on', async () => {
  const { cwd } = project(counter(adding('1')));
  const { rpc, status, send } = await launch([join(cwd, 'game.ts')]);
  const checking = rpc.runCheck({ seed: '0', runs: 10_000_000 });
  await eventually(() => expect(status().progress).toMatchObject({ label: 'Checking', fraction: expect.any(Number) }));
  expect((await send('Add')).effects).toHaveLength(1);
  await rpc.cancel();
  expect(await refusal(checking)).toMatchObject({ code: 'CANCELLED' });
  expect(await rpc.lastCheck()).toBeUndefined();
});

test('a play that is found goes on from the step given, on a branch of its own', async () => {
  const { cwd } = project(counter(adding('rng.int(1, 6)')));
  const { rpc, branch, send, status } = await launch([join(cwd, 'game.ts')]);
  for (let i = 0; i < 3; i++) await send('Add');
  const from = branch().id;
  const { found, commands, cursor } = await rpc.findPlay('n >= 30', 2);
  expect([found, cursor]).toEqual([true, { step: 2 + commands.length }]);
  expect(branch()).toMatchObject({
    name: 'reaches n >= 30',
    steps: cursor.step,
    forkedFrom: { branch: from, step: 2 },
  });
  expect(await rpc.nextBreak(branch().id, { step: 0 }, 1, ['n >= 30'])).toMatchObject({ cursor });

  await rpc.findPlay('n >= 40');
  expect(status().session.branches).toHaveLength(3);
  expect(await rpc.findPlay('n >= 40')).toMatchObject({ found: true, commands: [] });
  expect(await rpc.findPlay('n = 1')).toMatchObject({ found: false, commands: [] });
  expect((await refusal(rpc.findPlay('n = lots'))).message).toContain('is a number');
  expect(status().session.branches).toHaveLength(3);
});
