// The scans that pass over most of a history, against walks that pass over nothing.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEngine } from 'vera-kit';
import { amountOf } from '../../src/history/change-log.ts';
import { History } from '../../src/history/history.ts';
import { finish } from '../../src/history/task.ts';
import { searchFor } from '../../src/queries/filters.ts';
import * as queries from '../../src/queries/index.ts';
import { watchEngine } from '../../src/record/watch.ts';
import { parsePath } from '../../src/values/parse-path.ts';
import { ANY_KEY, entriesOf, formatPath, MISSING } from '../../src/values/path.ts';
import { lookUp } from '../../src/values/reach.ts';
import { HEADER } from '../history/scripted.ts';
import { dump, gameState, naiveCopy, program, runProgram, Vec2 } from '../record/programs.ts';

/** Plays random writes on a real engine. Gives its history, and a copy of the state at each moment that lasted. */
function playWrites(start, planned) {
  const programs = planned.flatMap((dispatch) => dispatch.programs);
  const engine = createEngine({
    name: 'writes',
    classes: { Vec2 },
    setup: () => naiveCopy(start),
    rules: { Run: ({ effects }) => ({ effects: naiveCopy(effects) }) },
    apply: {
      Write: (state, { index }) => runProgram(state, programs[index]),
      Fail: () => expect.unreachable('planned'),
    },
  });
  const history = new History(watchEngine(engine, (step) => history.append(step)).header);
  const moments = [{ cursor: { step: 0 }, state: start }];
  let index = 0;
  for (const { programs: own, fails } of planned) {
    const effects = own.map((writes, i) => {
      const state = naiveCopy(moments.at(-1).state);
      runProgram(state, writes);
      if (!fails) moments.push({ cursor: { step: history.stepCount + 1, effect: history.effectCount + i }, state });
      return { type: 'Write', index: index++ };
    });
    const send = () => engine.dispatch({ type: 'Run', effects: fails ? [...effects, { type: 'Fail' }] : effects });
    if (fails) expect(send).toThrow('planned');
    else send();
  }
  return { history, moments };
}

function* pathsIn(value, path = []) {
  if (path.length > 0) yield path;
  if (typeof value !== 'object' || value === null) return;
  yield* [ANY_KEY, 'length', 'size'].map((key) => [...path, key]);
  for (const [key, child] of entriesOf(value))
    if (typeof key !== 'object' || key === null) yield* pathsIn(child, [...path, key]);
}

/** A history's instances are stand-ins, whose constructors have no name of their own. */
const shown = (value) => (value === MISSING ? 'nothing' : dump(value).replaceAll('Vec2(', 'Object('));

test('a watch and a plot give the values that copies of the state held, at every path', () => {
  const planned = fc.array(fc.record({ programs: fc.array(program, { maxLength: 3 }), fails: fc.boolean() }));
  const property = fc.property(gameState, planned, (start, plan) => {
    const { history, moments } = playWrites(start, plan);
    for (const text of new Set(moments.flatMap(({ state }) => [...pathsIn(state)].map(formatPath)))) {
      const path = parsePath(text);
      const values = moments.map(({ cursor, state }) => ({ ...cursor, value: shown(lookUp(state, path)) }));
      const expected = values.filter(({ value }, i) => value !== (values[i - 1]?.value ?? 'nothing'));
      const watch = () =>
        Array.from(queries.series(history, { step: history.stepCount }, text), ({ removed, value, ...cursor }) => ({
          ...cursor,
          value: shown(removed ? MISSING : value),
        }));
      if (expected.length === 0) expect(watch).toThrow();
      else expect(watch(), text).toEqual(expected);

      const end = lookUp(moments.at(-1).state, path);
      if (path.includes(ANY_KEY) || typeof end !== 'number' || history.effectCount === 0) continue;
      let plot;
      while ((plot = queries.plot(history, text, 0, history.effectCount, 1)).partial);
      expect(plot.last, text).toEqual([amountOf(end)]);
    }
  });
  fc.assert(property, { numRuns: 100 });
});

test('`size` stands for a Map’s entry of that name while it has one, and otherwise for its count', () => {
  const history = new History({ ...HEADER, state: { traits: new Map([['size', 9]]) } });
  for (const change of [
    { op: 'insert', path: ['traits', 'speed'], after: 7 },
    { op: 'insert', path: ['traits', 'reach'], after: 7 },
    { op: 'remove', path: ['traits', 'size'], before: 9, at: 0 },
    { op: 'remove', path: ['traits', 'reach'], before: 7 },
  ])
    history.append({ turn: 0, rng: 0, edit: { label: 'edit', changes: [change] }, calls: [], effects: [] });
  expect([...queries.series(history, { step: 4 }, 'traits.size')]).toEqual([
    { step: 0, value: 9 },
    { step: 3, value: 2 },
    { step: 4, value: 1 },
  ]);
  const stepsOf = (filter) => queries.steps(history, 0, 9, filter).rows.map(({ step }) => step);
  expect(['changed:traits.size', 'is:edit traits.size<5'].map(stepsOf)).toEqual([
    [3, 4],
    [3, 4],
  ]);
});

/** Each term with what it means for one effect, or for a step that has none. */
const TERMS = {
  'type:A.*': ({ effect }) => effect?.type.startsWith('A.'),
  'type:B.Two': ({ effect }) => effect?.type === 'B.Two',
  'command:Rare': ({ step }) => step.command.type === 'Rare',
  'step>20': ({ number }) => number > 20,
  'turn=2': ({ step }) => step.turn === 2,
  'is:failed': ({ step }) => step.error,
  'is:rejected,failed': ({ step }) => step.error || step.rejected,
  'is:noop,rejected': ({ step, effect, changes }) => (effect && changes.length === 0) || step.rejected,
  'amount>2': ({ effect }) => effect?.amount > 2,
  'side=left': ({ effect }) => effect?.side === 'left',
  'changed:a.b.c.x': ({ changes }) => changes.some(({ path }) => path.join() === 'a,b,c,x'),
  'changed:list': ({ changes }) => changes.some(({ path }) => path[0] === 'list'),
};
const PLACES = [
  ['a', 'b', 'c', 'x'],
  ['a', 'b', 'c', 'y'],
  ['list', 0],
  ['list', 15],
];
const START = { a: { b: { c: { x: 0, y: 0 } } }, list: Array(16).fill(0) };

const effect = fc.record(
  { type: fc.constantFrom('A.One', 'A.Two', 'B.Two'), amount: fc.nat(4), side: fc.constantFrom('left', 'right') },
  { requiredKeys: ['type'], noNullPrototype: true },
);
const steps = fc.array(
  fc.record({
    type: fc.constantFrom('Go', 'Go', 'Go', 'Rare'),
    fails: fc.constantFrom(false, false, false, true),
    effects: fc.array(fc.tuple(effect, fc.subarray(PLACES)), { maxLength: 3 }),
  }),
  { maxLength: 60, size: 'max' },
);

/** Adds a step, and gives what is at each of its positions. Each write has a value of its own, so each is a change. */
function addStep(history, { type, fails, effects }) {
  const number = history.stepCount + 1;
  const state = structuredClone(history.stateAt({ step: number - 1 }));
  const write = (path) => {
    const parent = path.slice(0, -1).reduce((value, key) => value[key], state);
    return { op: 'set', path, before: parent[path.at(-1)], after: ++parent[path.at(-1)] };
  };
  const step = {
    ...{ turn: number >> 3, rng: 0, command: { type }, calls: [{ kind: 'rule', name: type }] },
    effects: effects.map(([effect, places]) => ({ effect, call: 0, changes: places.map(write) })),
    ...(fails ? { error: { code: 'GAME_THREW', message: '', chain: [] } } : effects.length === 0 && { rejected: 'no' }),
  };
  history.append(step);
  return (effects.length > 0 ? step.effects : [{ changes: [] }]).map((record) => ({ ...record, step, number }));
}

test('a filter finds what testing each effect does, while the history grows, and as a breakpoint either way', async () => {
  const terms = fc.uniqueArray(fc.tuple(fc.constantFrom(...Object.keys(TERMS)), fc.nat(3)), {
    ...{ minLength: 1, maxLength: 3, selector: ([text]) => text },
  });
  const property = fc.asyncProperty(steps, terms, fc.nat(9), async (planned, chosen, pause) => {
    const filter = chosen.map(([text, sign]) => (sign === 0 ? `-${text}` : text)).join(' ');
    const history = new History({ ...HEADER, state: START });
    const all = planned.flatMap((step, i) => {
      if (i % 10 === pause) finish(searchFor(history, filter).run());
      return addStep(history, step);
    });
    const holds = (at) => chosen.every(([text, sign]) => Boolean(TERMS[text](at)) === (sign !== 0));
    const expected = all.flatMap((at, position) => (holds(at) ? position : []));

    const rows = [];
    for (let step; (step = await queries.matchingStep(history, filter, rows.length));) rows.push(step);
    expect(rows).toEqual([...new Set(expected.map((position) => all[position].number))]);
    const { positions } = searchFor(history, filter);
    expect(Array.from({ length: positions.length }, (_, i) => positions.at(i))).toEqual(expected);

    const rare = all.flatMap((at, position) => (holds(at) || at.number === 30 ? position : []));
    for (const direction of [1, -1] as const) {
      const found = [];
      let at = { step: direction > 0 ? 0 : history.stepCount };
      for (let hit; (hit = await queries.nextBreak(history, at, direction, [filter, 'step:30'])); at = hit.cursor)
        found.push(history.positionOf(hit.cursor));
      // Going back starts before the last position, unless that is an effect.
      const reachable = rare.filter((position) => direction > 0 || position < all.length - 1 || all[position].effect);
      expect(direction > 0 ? found : found.reverse()).toEqual(reachable);
    }
  });
  await fc.assert(property, { numRuns: 300 });
});

test('forks, and runs that were compared before, compare as fresh copies of them do', async () => {
  const action = fc.record({ from: fc.nat(), at: fc.nat(), forks: fc.boolean(), added: steps, other: fc.nat() });
  const copyOf = (history) => {
    const copy = new History(history.header);
    for (const line of [...history.lines()].slice(1)) copy.append(line);
    return copy;
  };
  const property = fc.asyncProperty(fc.array(action, { maxLength: 8, size: 'max' }), async (actions) => {
    const runs = [new History({ ...HEADER, state: START })];
    for (const { from, at, forks, added, other } of actions) {
      let run = runs[from % runs.length];
      if (forks) runs.push((run = at % 5 === 0 ? copyOf(run) : run.fork(at % (run.stepCount + 1))));
      for (const step of added.slice(0, at % 6)) addStep(run, step);
      const second = runs[other % runs.length];
      const fresh = await queries.diff(copyOf(run), copyOf(second), { most: 5 });
      for (let again = 0; again < 2; again++) expect(await queries.diff(run, second, { most: 5 })).toEqual(fresh);
      expect(await queries.compare(second, run)).toEqual(await queries.compare(copyOf(second), copyOf(run)));
    }
  });
  await fc.assert(property, { numRuns: 300 });
});
