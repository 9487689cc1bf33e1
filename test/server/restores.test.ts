import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { vera } from '../cli/vera.ts';
import { writeFiles } from '../game-host/faulty-game.ts';
import { playIn, RACE, raceFolder, saveIn, undoTraceIn } from '../game-host/race-game.ts';
import { eventually, launch } from './debugger.ts';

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

/** A command's type, a value to set `at` to, nothing, or the number of the step after which the game is restored. */
type Move = string | { at: number } | null | number;

/** What a player's engine does for each list of moves: its state after each. The first list is recorded. */
function statesAfter(folder: string, lists: Move[][]): unknown[][] {
  const program = `console.log(JSON.stringify(${JSON.stringify(lists)}.map((moves, index) => {
    const engine = createEngine(game, { seed: 5 });
    const recording = record(engine);
    const marks = [];
    const states = moves.flatMap((move, step) => {
      if (moves.includes(step) && !marks[step]) marks[step] = engine.checkpoint();
      if (move === null) return [];
      if (typeof move === 'number') engine.restore(marks[move]);
      else if (typeof move === 'string') engine.dispatch({ type: move });
      else engine.edit('at', (state) => void (state.at = move.at));
      return structuredClone(JSON.parse(engine.save()).state);
    });
    if (index === 0) writeFileSync('run.vera.jsonl', recording.text());
    return states;
  })));`;
  return JSON.parse(playIn(folder, program));
}

test('any revision of a run with undo and redo gives what an engine gives, in a trace that replays', async () => {
  const cwd = raceFolder();
  const { rpc, state, branch } = await launch([], { cwd });
  const choices = fc.array(fc.oneof(fc.constantFrom('Step', 'Roll'), fc.nat()), { minLength: 9, maxLength: 9 });
  for (const chosen of fc.sample(choices, { seed: 3, numRuns: 4 })) {
    const moves: Move[] = [
      'Step',
      ...chosen.map((move, index) => (typeof move === 'number' ? move % (index + 2) : move)),
    ];
    const cases = moves.flatMap((move, index) => {
      const step = index + 1;
      // A mark after the edited step is taken after the edit.
      const later = moves.slice(step).map((other) => (typeof other === 'number' && other >= step ? other + 1 : other));
      return [
        [{ kind: 'skip', step }, moves.with(index, null)],
        [{ kind: 'command', step, command: { type: 'Cheer' } }, moves.with(index, 'Cheer')],
        [{ kind: 'value', step, path: ['at'], value: 50 }, [...moves.slice(0, step), { at: 50 }, ...later]],
      ];
    });
    const [, ...expected] = statesAfter(cwd, [moves, ...cases.map(([, revised]) => revised)]);
    await rpc.open('run.vera.jsonl');
    await rpc.attachGame('game.mjs');
    for (const [index, [revision]] of cases.entries()) {
      await rpc.selectBranch(0);
      await rpc.revise(revision);
      const states = await Promise.all(Array.from({ length: branch().steps }, (_, step) => state(step + 1)));
      expect(states, JSON.stringify([moves, revision])).toEqual(expected[index]);
      if (index !== 6) continue;
      await rpc.exportTo(branch().id, 'revised.vera.jsonl');
      expect((await vera(['replay', 'revised.vera.jsonl', '--game', 'game.mjs'], { cwd })).code).toBe(0);
    }
  }
});

test('a reload restores to the new run’s marks', async () => {
  const cwd = raceFolder();
  undoTraceIn(cwd);
  const { rpc, state, branch, status } = await launch(['undo.vera.jsonl', '--game', 'game.mjs'], { cwd });
  await rpc.reload();
  expect(status().session.branches).toHaveLength(1);
  writeFiles(cwd, { 'game.mjs': RACE.replace('by: 1', 'by: 4') });
  await eventually(() => expect(branch().reloaded?.firstDifference).toBe(1));
  expect([(await state(4)).at, await state(4), await state(6)]).toEqual([4, await state(1), await state(3)]);
});

test('a restore to before the recording began ends in its recorded state, whatever was revised', async () => {
  const cwd = raceFolder();
  playIn(
    cwd,
    `const engine = createEngine(game, { seed: 5 });
    const mark = engine.checkpoint();
    engine.dispatch({ type: 'Step' });
    const recording = record(engine);
    engine.dispatch({ type: 'Step' }); engine.dispatch({ type: 'Roll' }); engine.dispatch({ type: 'Roll' });
    engine.restore(mark); engine.dispatch({ type: 'Roll' });
    writeFileSync('late.vera.jsonl', recording.text());`,
  );
  const { rpc, state, branch } = await launch(['late.vera.jsonl', '--game', 'game.mjs'], { cwd });
  await rpc.reload();
  expect(branch().reloaded).toBeUndefined();
  await rpc.revise({ kind: 'command', step: 1, command: { type: 'Roll' } });
  expect([(await state(1)).rolls.length, await state(4), await state(5)]).toEqual([
    1,
    await state(4, 0),
    await state(5, 0),
  ]);
  await rpc.exportTo(branch().id, 'revised.vera.jsonl');
  expect((await vera(['replay', 'revised.vera.jsonl', '--game', 'game.mjs'], { cwd })).code).toBe(0);
});

test('after an undo and a redo, the timeline names the turn that the next effects are in', async () => {
  const cwd = raceFolder();
  playIn(
    cwd,
    `const engine = createEngine(game), recording = record(engine), start = engine.checkpoint();
    engine.dispatch({ type: 'Roll' }); engine.dispatch({ type: 'Roll' });
    const end = engine.checkpoint();
    engine.restore(start); engine.restore(end); engine.dispatch({ type: 'Roll' });
    writeFileSync('redo.vera.jsonl', recording.text());`,
  );
  const { rpc } = await launch(['redo.vera.jsonl'], { cwd });
  expect((await rpc.timeline(0, 0, 3, 3)).turns.map(({ turn }) => turn)).toEqual([0, 1, 2]);
});
