import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { createEngine } from '../../src/core/index.ts';
import { changesBetween } from '../../src/queries/changes.ts';
import { History } from '../../src/history/history.ts';
import { MemoryLines } from '../../src/history/lines.ts';
import * as queries from '../../src/queries/index.ts';
import { record } from '../../src/record/index.ts';
import { stepLines } from '../../src/text/step.ts';
import { applyChanges } from '../../src/values/change.ts';
import { ValueError } from '../../src/values/kind.ts';
import { dump, gameState, naiveCopy, program, runProgram, Vec2 } from '../record/programs.ts';
import { FAILING, historyOf } from './scripted.ts';

/** Plays each write as one effect, and gives the history and a copy of the state after each. */
function play(start, writes) {
  const engine = createEngine(
    {
      name: 'writes',
      classes: { Vec2 },
      setup: () => naiveCopy(start),
      rules: { Do: ({ index }) => ({ effects: [{ type: 'Write', index }] }) },
      apply: { Write: (state, { index }) => void writes[index](state) },
    },
    { checked: true },
  );
  const recording = record(engine);
  const bare = naiveCopy(start);
  const states = [naiveCopy(bare)];
  writes.forEach((write, index) => {
    engine.dispatch({ type: 'Do', index });
    write(bare);
    states.push(naiveCopy(bare));
  });
  return { history: historyOf(recording.text()), states };
}

// `dump` names a class by its constructor, which an instance read without its game does not have.
const shape = (value) => dump(value).replaceAll('Vec2(', 'Object(');

test('every kind of value comes back from a trace, at any step and in any order', () => {
  const property = fc.property(
    gameState,
    fc.array(program, { maxLength: 5 }),
    fc.array(fc.nat()),
    (start, programs, visits) => {
      const { history, states } = play(
        start,
        programs.map((writes) => (state) => runProgram(state, writes)),
      );
      let from = 0;
      for (const step of visits.map((visit) => visit % states.length)) {
        expect(shape(history.stateAt({ step }))).toBe(shape(states[step]));
        const moved = naiveCopy(history.stateAt({ step: from }));
        applyChanges(moved, changesBetween(history, { step: from }, { step }));
        expect(shape(moved)).toBe(shape(states[(from = step)]));
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test('why lists the writes to an element, however its array was shifted and reordered', async () => {
  const moves = [
    ({ list }, n) => list.length > 0 && list[n % list.length].hp++,
    ({ list }, n) => list.splice(n % 5, 1),
    ({ list }, n, id) => list.splice(n % 5, 0, { id, hp: 0 }),
    ({ list }) => list.reverse(),
    ({ list }) => list.sort((a, b) => b.hp - a.hp),
    (state, n) => (state.list = state.list.map((item, i) => ({ ...item, hp: item.hp + (i === n ? 1 : 0) })).reverse()),
  ];
  const property = fc.asyncProperty(
    fc.array(fc.tuple(fc.nat(5), fc.nat(5)), { maxLength: 20, size: 'max' }),
    async (script) => {
      const start = { list: [1, 2, 3, 4].map((id) => ({ id, hp: 0 })) };
      const { history, states } = play(
        start,
        script.map(
          ([pick, n], i) =>
            (state) =>
              moves[pick](state, n, 10 + i),
        ),
      );
      for (const [index, { id }] of states.at(-1).list.entries()) {
        const values = states.map(({ list }) => list.find((item) => item.id === id)?.hp);
        const steps = [...values.keys()].filter((step) => step > 0 && values[step] !== values[step - 1]);
        const { writes } = await queries.why(history, { step: script.length }, ['list', index, 'hp'], 99);
        expect(writes.map(({ cursor }) => cursor.step)).toEqual(steps.reverse());
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a long history and its fork give the right state, plot and rows across checkpoints', () => {
  const { history } = play(
    { n: 0, note: '' },
    Array(4000).fill((state) => (state.note = `note ${++state.n}`)),
  );
  const moved = naiveCopy(history.stateAt({ step: 3900 }));
  applyChanges(moved, changesBetween(history, { step: 3900 }, { step: 5 }));
  expect(moved).toEqual({ n: 5, note: 'note 5' });
  for (let step = 4000; step > 0; step -= 190)
    expect(history.stateAt({ step })).toEqual({ n: step, note: `note ${step}` });
  const fork = history.fork(2500);
  fork.append({
    turn: 0,
    rng: 0,
    calls: [],
    effects: [],
    edit: { label: 'x', changes: [{ op: 'set', path: ['n'], before: 2500, after: -1 }] },
  });
  expect([3999, 7, 2501, 1800].map((step) => history.stateAt({ step }).n)).toEqual([3999, 7, 2501, 1800]);
  expect([2501, 900].map((step) => fork.stateAt({ step }).n)).toEqual([-1, 900]);
  while (queries.plot(history, 'n', 0, 4000, 2).partial || queries.steps(history, 0, 1, 'index>=3000').partial);
  expect(queries.plot(history, 'n', 0, 4000, 2)).toEqual({ min: [1, 2001], max: [2000, 4000], last: [2000, 4000] });
  expect(queries.timeline(history, 0, 4000, 2, 'index>=3000').lanes[0].effects).toEqual([0, 1000]);
});

test('a filter on a number is answered without reading a long step', () => {
  const amounts = [1e9, 1e9 + 1, 0.25, -40_000, 7];
  const lines = new MemoryLines();
  const history = new History({ game: 'long', seed: '0', generator: 'chacha8', rng: 0, state: {} }, lines);
  for (const amount of amounts) {
    const effect = { type: 'Pay', amount, padding: 'x'.repeat(20_000) };
    history.append({ turn: 0, rng: 0, calls: [], effects: [{ effect, call: null, changes: [] }] });
  }
  const read = vi.spyOn(lines, 'line');
  const steps = (filter) => [1, 2, 3, 4, 5].filter((step) => queries.matchesIn(history, step, filter).length > 0);
  expect(['amount>1000000000', 'amount<1', 'amount=0.25'].map(steps)).toEqual([[2], [3, 4], [3]]);
  expect(read).not.toHaveBeenCalled();
});

test('a mutated trace is read, or refused with a ValueError', () => {
  const text = FAILING;
  const tokens = [...text.matchAll(/"[^"]*"|-?\d+/g)];
  const other = fc.constantFrom('null', '-1', '1', '[]', '{}', '"__proto__"', '"$"', '{"$":"Map"}', '1e999', '');
  const property = fc.property(fc.constantFrom(...tokens), other, (token, replacement) => {
    try {
      const history = historyOf(text.slice(0, token.index) + replacement + text.slice(token.index + token[0].length));
      for (let step = history.stepCount; step > 0; step--) {
        history.stateAt({ step });
        expect([...stepLines(history.placed(step))][0]).toContain(`Step ${step}`);
      }
    } catch (error) {
      expect(error).toBeInstanceOf(ValueError);
    }
    expect(Object.keys(Object.prototype)).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});
