import { expect, test } from 'vitest';
import { createEngine } from '../../src/core/index.ts';
import * as queries from '../../src/queries/index.ts';
import { record } from '../../src/record/index.ts';
import { historyOf } from '../history/scripted.ts';

/** A history in which each step replaces the list `dice` with the next of `lists`. */
function rolled(lists) {
  const engine = createEngine({
    name: 'dice',
    setup: () => ({ dice: lists[0] }),
    rules: { Roll: ({ dice }) => ({ effects: [{ type: 'Dice.Show', dice }] }) },
    apply: { 'Dice.Show': (state, { dice }) => void (state.dice = dice) },
  });
  const recording = record(engine);
  for (const dice of lists.slice(1)) engine.dispatch({ type: 'Roll', dice });
  return historyOf(recording.text());
}

test.each([
  [3, [1, 2, 3, 4, 5, 6]],
  [5, [1, 2, 3]],
  [8, [true, false]],
  [3, ['bar', 'bell', 'cherry', 'plum']],
])('a roll of %i from %j that looks like a slide still changed its dice', async (count, faces) => {
  let seed = 1;
  const face = () => faces[(seed = (seed * 48_271) % 2_147_483_647) % faces.length];
  const lists = Array.from({ length: 800 }, () => Array.from({ length: count }, face));
  const history = rolled(lists);
  const paths = lists[0].map((_, i) => `dice[${i}]`);
  let slides = 0;
  for (let step = 1; step < lists.length; step++) {
    if (history.step(step).effects[0].changes.some(({ op }) => op === 'insert')) slides++;
    const changed = paths.filter((_, i) => lists[step][i] !== lists[step - 1][i]);
    for (const path of changed) {
      const { writes } = await queries.why(history, { step }, path, 1);
      expect(writes[0]?.cursor.step, `${path} at step ${step}`).toBe(step);
      expect(queries.matchesIn(history, step, `changed:${path}`)).toEqual([step - 1]);
    }
    expect(queries.changedPaths(history, { step }, paths)).toEqual(expect.arrayContaining(changed));
  }
  expect(slides).toBeGreaterThan(2);
});

const written = async (lists, path) =>
  (await queries.why(rolled(lists), { step: lists.length - 1 }, path, 9)).writes.map(({ cursor, change, from }) => [
    cursor.step,
    from ?? change.before,
  ]);

test('a die keeps the history of its place, and a turn order is followed round', async () => {
  const dice = [
    [4, 4, 4],
    [1, 2, 5],
    [3, 1, 2],
  ];
  expect(await written(dice, 'dice[1]')).toEqual([
    [2, 2],
    [1, 4],
  ]);
  const order = [
    ['ann', 'bo', 'cy'],
    ['bo', 'cy', 'ann'],
  ];
  expect(await written(order, 'dice[0]')).toEqual([[1, ['dice', 1]]]);
});

test('a line of a capped log is followed to the step that wrote it', async () => {
  const logs = Array.from({ length: 6 }, (_, step) => Array.from({ length: 8 }, (_, i) => `line ${step + i}`));
  expect(await written(logs, 'dice[4]')).toEqual([[2, undefined]]);
});
