import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEngine } from '../../src/core/index.ts';
import * as queries from '../../src/queries/index.ts';
import { record } from '../../src/record/index.ts';
import { jsonLines, scratch, vera } from '../cli/vera.ts';
import { historyOf } from '../history/scripted.ts';

const game = {
  name: 'undo',
  setup: () => ({ next: 4, foes: [1, 2, 3].map((id) => ({ id, hp: 9 })) }),
  rules: Object.fromEntries(
    ['Hit', 'Kill', 'Spawn', 'Swap'].map((type) => [type, ({ at }) => ({ effects: [{ type: `Foe.${type}`, at }] })]),
  ),
  apply: {
    'Foe.Hit': ({ foes }, { at }) => void (foes[at] && foes[at].hp--),
    'Foe.Kill': ({ foes }, { at }) => void foes.splice(at, 1),
    'Foe.Spawn': (state, { at }) => void state.foes.splice(at, 0, { id: state.next++, hp: 9 }),
    'Foe.Swap': ({ foes }) => void foes.reverse(),
  },
};

/**
 * Steps: 1 Hit, 2 Hit, 3 Kill, 4 restore to 1, 5 Hit on another foe, 6 restore to 3, 7 an edit that is called restore.
 */
function undone(): string {
  const engine = createEngine(game);
  const recording = record(engine);
  engine.dispatch({ type: 'Hit', at: 0 });
  const early = engine.checkpoint();
  engine.dispatch({ type: 'Hit', at: 0 });
  engine.dispatch({ type: 'Kill', at: 0 });
  const late = engine.checkpoint();
  engine.restore(early);
  engine.dispatch({ type: 'Hit', at: 1 });
  engine.restore(late);
  engine.edit('restore', (state) => void state.next++);
  return recording.text();
}

const ask = async (line: string, input = undone()) => {
  const [command, ...args] = line.split(' ');
  return (await vera([command, '-', ...args], { input })).stdout;
};

test('show names a restore and where it went, and filters tell it from an edit', async () => {
  const titles = async (flags) => (await ask(`show${flags}`)).match(/^Step.*/gm);
  const restores = ['Step 4  turn 1  restore to step 1', 'Step 6  turn 3  restore to step 3'];
  expect(await titles('')).toEqual(expect.arrayContaining(restores));
  expect(await titles(' --filter is:restore')).toEqual(restores);
  expect(await titles(' --filter is:edit')).toEqual(['Step 7  turn 3  edit "restore"']);
  expect((await titles(' --filter changed:foes.length')).map((title) => title[5])).toEqual(['3', '4', '6']);
});

test('a restore to a mark from before the trace has no target', async () => {
  const engine = createEngine(game);
  const mark = engine.checkpoint();
  engine.dispatch({ type: 'Hit', at: 0 });
  const recording = record(engine);
  engine.restore(mark);
  expect(await ask('show', recording.text())).toMatch(/^undo, seed 0, from mid-game\n\nStep 1 {2}turn 0 {2}restore\n/);
  expect(JSON.parse(await ask('why foes[0].hp --json', recording.text()))).toMatchObject({ step: 1, restoredTo: null });
});

test('why names the restore, and follows an element that it brought back to before its mark', async () => {
  expect(await ask('why foes[0].hp --step 4')).toContain('is 8. It was last changed by the restore to step 1');
  const answer = JSON.parse(await ask('why foes[0].hp --step 4 --all --json'));
  expect(answer).toMatchObject({ step: 4, command: null, edit: 'restore', restoredTo: 1, chain: [] });
  expect(answer.writes.map(({ step, after }) => [step, after])).toEqual([
    [4, 8],
    [1, 8],
  ]);
});

test('state, its search and its watch go through restores', async () => {
  expect(JSON.parse(await ask('state foes[*].hp --step 5 --json'))).toEqual([8, 8, 9]);
  expect(jsonLines(await ask('state --search 8 --step 4 --json'))).toEqual([{ path: 'foes[0].hp', value: 8 }]);
  const lengths = jsonLines(await ask('state foes.length --watch --json'));
  expect(lengths.map(({ step, value }) => `${step}:${value}`)).toEqual(['0:3', '3:2', '4:3', '6:2']);
});

test('a turn that comes again is a stretch of its own', async () => {
  const history = historyOf(undone());
  const { turns, restores, edits } = queries.timeline(history, 0, history.effectCount, 99);
  expect(turns.map(({ step, turn }) => `${step}:${turn}`)).toEqual(['1:0', '2:1', '3:2', '4:1', '6:3']);
  expect([restores, edits].map((marks) => marks.map(({ step }) => step))).toEqual([[4], [7]]);
  const { rows } = queries.steps(history, 0, 99, 'turn:1');
  expect(rows.map(({ step, startsTurn }) => `${step}${startsTurn ? '*' : ''}`)).toEqual(['2*', '4*', '5']);
  expect(rows[1]).toMatchObject({ kind: 'restore', payload: 'to step 1' });
  expect(await queries.move(history, { step: 3 }, 'turn', 1)).toEqual({ step: 4 });
  expect(await queries.move(history, { step: 6 }, 'turn', -1)).toEqual({ step: 4 });
  expect(queries.plot(history, 'foes.length', 0, 4, 4).last).toEqual([3, 3, 2, 3]);
});

test('a fork knows only the marks of its own steps', () => {
  const history = historyOf(undone());
  const fork = history.fork(3);
  for (const step of [4, 6])
    fork.append({ ...history.step(step), mark: undefined, edit: { ...history.step(step).edit, changes: [] } });
  expect([4, 5].map((step) => queries.step(fork, step).restoredTo)).toEqual([1, undefined]);
});

test('diff tells a restore from an edit of that name, and passes over the numbers of marks', async () => {
  const file = join(scratch(), 'first');
  writeFileSync(file, undone());
  const diff = async (input) => JSON.parse((await vera(['diff', file, '-', '--json'], { input })).stdout);
  expect(await diff(undone().replaceAll(/("mark"|"restore"):/g, '$&1'))).toMatchObject({ same: true });
  expect(await diff(undone().replace(/"restore":\d+,/, ''))).toMatchObject({
    step: 4,
    summary: 'The step is the restore in the first, and the edit "restore" in the second.',
  });
});

test('in any tree of marks, state is right at each step, and why ends where the element was made', async () => {
  const action = fc.tuple(fc.constantFrom('Hit', 'Hit', 'Kill', 'Spawn', 'Swap', 'mark', 'restore'), fc.nat(3));
  const property = fc.asyncProperty(fc.array(action, { maxLength: 25, size: 'max' }), async (actions) => {
    const engine = createEngine(game);
    const recording = record(engine);
    const marks = [engine.checkpoint()];
    const states = [structuredClone(engine.state)];
    for (const [type, at] of actions) {
      if (type === 'mark') marks.push(engine.checkpoint());
      else {
        if (type === 'restore') engine.restore(marks[at % marks.length]);
        else engine.dispatch({ type, at });
        states.push(structuredClone(engine.state));
      }
    }
    const history = historyOf(recording.text());
    expect(states.map((_, step) => history.stateAt({ step }))).toEqual(states);
    for (const [index, { id, hp }] of states.at(-1).foes.entries()) {
      const hpAt = (step) => states[step].foes.find((foe) => foe.id === id)?.hp;
      const { writes } = await queries.why(history, { step: history.stepCount }, ['foes', index, 'hp'], 99);
      expect(writes[0]?.cursor.step ?? 0).toBe(
        states.findLastIndex((_, step) => !step || hpAt(step) !== hpAt(step - 1)),
      );
      for (const { cursor, change } of writes) expect(change.after).toBe(hpAt(cursor.step));
      const first = writes.at(-1);
      if (id > 3) expect(first.name).toBe('Foe.Spawn');
      else expect(first?.change.before ?? first?.change.after ?? hp).toBe(9);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
