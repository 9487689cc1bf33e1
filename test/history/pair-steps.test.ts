import fc from 'fast-check';
import { expect, test } from 'vitest';
import { History } from '../../src/history/history.ts';
import { LOOK_AHEAD, pairSteps } from '../../src/history/pair-steps.ts';
import { comparePlay } from '../../src/history/same-play.ts';
import { compareAt, diff } from '../../src/queries/index.ts';
import { diff as diffValues } from '../../src/values/diff.ts';
import { HEADER } from './scripted.ts';

/** `a1` is the command `a` with the field 1, and `e` is an edit. */
function run(inputs: string[], history = new History(HEADER)): History {
  for (const [type, ...n] of inputs) {
    const input = type === 'e' ? { edit: { label: 'e', changes: [] } } : { command: { type, n: n.join('') } };
    history.append({ turn: history.stepCount, rng: 0, ...input, calls: [], effects: [] });
  }
  return history;
}

const changing = (x, y) => (x === y ? 0 : x === 'e' || y === 'e' ? Infinity : x[0] === y[0] ? 2 : 4);

/** Tries every way. */
function cheapest([x, ...xs], [y, ...ys]): number {
  if (!x || !y) return 3 * (x ? 1 + xs.length : y ? 1 + ys.length : 0);
  return Math.min(changing(x, y) + cheapest(xs, ys), 3 + cheapest(xs, [y, ...ys]), 3 + cheapest([x, ...xs], ys));
}

const inputs = fc.array(fc.constantFrom('a1', 'a2', 'b1', 'c1', 'e'), { maxLength: 6 });

test('two runs are paired by their commands as cheaply as can be, each step once and in order', () => {
  const property = fc.property(inputs, inputs, (x, y) => {
    const pairs = [...pairSteps(run(x), run(y), [])];
    expect(pairs.filter(({ only }) => only !== 'b').map(({ a }) => a - 1)).toEqual([...x.keys()]);
    expect(pairs.filter(({ only }) => only !== 'a').map(({ b }) => b - 1)).toEqual([...y.keys()]);
    const cost = pairs.reduce((sum, { a, b, only }) => sum + (only ? 3 : changing(x[a - 1], y[b - 1])), 0);
    expect(cost).toBe(cheapest(x, y));
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});

test('steps that are known to be the same are paired, though their commands would pair otherwise', () => {
  const pairs = [...pairSteps(run(['a1', 'a1', 'a1']), run(['a1', 'a1']), [{ a: 1, b: 0, count: 2 }])];
  expect(pairs).toEqual([
    { a: 1, b: 0, only: 'a' },
    { a: 2, b: 1 },
    { a: 3, b: 2 },
  ]);
});

const long = fc.sample(fc.constantFrom('a1', 'a2', 'b1', 'c1'), { seed: 2, numRuns: 4 * LOOK_AHEAD });

test('in runs longer than the look-ahead, each step left out is one difference', async () => {
  for (const dropped of fc.sample(fc.uniqueArray(fc.nat(long.length - 50), { minLength: 1 }), {
    seed: 3,
    numRuns: 5,
  })) {
    const answer = await diff(run(long), run(long.filter((_, i) => !dropped.includes(i))), { most: Infinity });
    expect([answer, ...answer.later].map(({ kind }) => kind)).toEqual(dropped.map(() => 'extra'));
  }
});

test('a comparison that was made while a run grew ends as one that is made afresh', () => {
  const whole = (a, b, step) => {
    for (;;) {
      const answer = compareAt(a, b, step);
      if (!answer.partial) return answer;
    }
  };
  const other = long.toSpliced(1500, 1).toSpliced(900, 0, 'e').toSpliced(100, 2);
  const [a, grown] = [run(long), run([])];
  for (let start = 0; start < other.length; start += 450) {
    run(other.slice(start, start + 450), grown);
    const fresh = run(other.slice(0, start + 450));
    for (const step of [50, start + 1, grown.stepCount]) expect(whole(a, grown, step)).toEqual(whole(a, fresh, step));
  }
  expect(whole(a, grown, 2000)).toMatchObject({ pair: { a: 2002, b: 2000 }, total: 4 });
});

/** One step with the same effect each time, which leads from one state to another. */
function stepping(before, after): History {
  const history = new History({ ...HEADER, state: before });
  const effects = [{ effect: { type: 'Do' }, call: 0, changes: diffValues(before, after) }];
  history.append({ turn: 0, rng: 0, command: { type: 'Do' }, calls: [{ kind: 'rule', name: 'Do' }], effects });
  return history;
}

const [rat, wolf] = [(hp) => ({ id: 'rat', hp }), (hp) => ({ id: 'wolf', hp })];

test.each([
  ['adds as much to another sum', false, { n: 1 }, { n: 4 }, { n: 10 }, { n: 13 }],
  ['adds the same fraction', false, { n: 0.1 }, { n: 0.1 + 0.2 }, { n: 7 }, { n: 7.2 }],
  ['adds more', true, { n: 1 }, { n: 4 }, { n: 10 }, { n: 14 }],
  ['sets what is there already', false, { n: 1 }, { n: 0 }, { n: 0 }, { n: 0 }],
  ['no longer writes', true, { n: 1 }, { n: 0 }, { n: 1 }, { n: 1 }],
  ['appends to a longer list', false, { l: [] }, { l: ['x'] }, { l: ['y'] }, { l: ['y', 'x'] }],
  ['takes another item', true, { l: ['axe'] }, { l: [] }, { l: ['bow'] }, { l: [] }],
  ['stores another item', true, { s: null }, { s: 'axe' }, { s: null }, { s: 'bow' }],
  [
    'hits its target at another index',
    false,
    { l: [rat(5), wolf(9)] },
    { l: [rat(5), wolf(7)] },
    { l: [wolf(9)] },
    { l: [wolf(7)] },
  ],
  ['hits another target at its index', true, { l: [rat(5)] }, { l: [rat(3)] }, { l: [wolf(9)] }, { l: [wolf(7)] }],
  ['writes another cell', true, { l: [0, 0] }, { l: [1, 0] }, { l: [0, 0] }, { l: [0, 1] }],
  ['spawns a stronger monster', true, { l: [] }, { l: [rat(5)] }, { l: [] }, { l: [rat(6)] }],
])('a step that %s: plays differently is %s', (_, differs, a, aAfter, b, bAfter) => {
  const [first, second] = [stepping(a, aAfter), stepping(b, bAfter)];
  expect([comparePlay(first, 1, second, 1), comparePlay(second, 1, first, 1)].map(Boolean)).toEqual([differs, differs]);
});
