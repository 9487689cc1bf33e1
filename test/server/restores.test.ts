import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { raceFolder, saveIn, undoTraceIn } from '../game-host/race-game.ts';
import { launch } from './debugger.ts';

async function openUndoTrace() {
  const folder = raceFolder();
  undoTraceIn(folder);
  return launch([join(folder, 'undo.vera.jsonl'), '--game', join(folder, 'game.mjs')]);
}

test('a command sent after any step of a run with restores has the turn and the roll that the game would have had', async () => {
  const { rpc, branch } = await openUndoTrace();
  const { id } = branch();
  // Steps 1 and 4 end at the same moment, and so do 3 and 6. Step 2 rolled from the first, and step 7 from the second.
  for (const [after, twin] of [
    [6, 7],
    [1, 2],
    [4, 2],
    [3, 7],
  ]) {
    await rpc.selectBranch(id);
    const sent = await rpc.send({ type: 'Roll' }, after);
    const [{ turn, effects }, wanted] = [await rpc.step(sent.branch, sent.step), await rpc.step(id, twin)];
    expect([turn, effects[0].effect], `after ${after}`).toEqual([wanted.turn, wanted.effects[0].effect]);
  }
});

test.each([
  [{ kind: 'command', step: 3, command: { type: 'Roll' } }, 0],
  [{ kind: 'command', step: 2, command: { type: 'Step' } }, 0],
  [{ kind: 'skip', step: 2 }, -1],
  [{ kind: 'value', step: 2, path: ['goal'], value: 70 }, 1],
])('after the revision %j, undo and redo still go to their marks', async (revision, added) => {
  const { rpc, state } = await openUndoTrace();
  await rpc.revise(revision);
  expect(await state(4 + added)).toEqual(await state(1));
  expect(await state(6 + added)).toEqual(await state(3 + added));
  expect(await state(3 + added)).not.toEqual(await state(1));
});

test('a run with restores is saved as a test of the line that leads to its end', async () => {
  const { rpc, branch } = await openUndoTrace();
  const { file, failures } = await rpc.saveScenario(branch().id, 7, 'redo');
  const text = readFileSync(file, 'utf8');
  expect([failures, text.match(/(?<=do: \{ type: )\w+/g)]).toEqual([[], ['Step', 'Roll', 'Step', 'Roll']]);
  expect(text).toContain('options: { goal: 9 }');
});

test('a run from a save is saved as a test and checked from that save, and the scene has its outcome', async () => {
  const folder = raceFolder();
  saveIn(folder, 2);
  const { rpc, send, branch } = await launch([join(folder, 'game.mjs'), '--from', join(folder, 'player.save')]);
  await send('Roll', 'Step');
  const outcomes = [1, 2].map(async (step) => (await rpc.scene(branch().id, { step })).outcome);
  expect(await Promise.all(outcomes)).toEqual([null, { winner: 'hare', at: 2 }]);
  expect(await rpc.saveScenario(branch().id, 2, 'the last step')).toMatchObject({ failures: [] });
  expect(readFileSync(join(folder, 'tests/the-last-step.save.json'), 'utf8')).toBe(
    readFileSync(join(folder, 'player.save'), 'utf8'),
  );
  // Each game has room for one step, and the scenario has another.
  const { wiring } = await rpc.runCheck({ seed: '0', runs: 2 });
  expect(wiring.parts.find(({ id }) => id === 'command Step').count).toBe(3);
});
