// Marks and forks. Random trees of marks are in marks.property.test.ts.
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, test, vi } from 'vitest';
import { clone, createEngine } from 'vera-kit';
import { record } from 'vera-kit/record';
import { inputOf, Replayer, startOf } from '../../src/sandbox/replay.ts';
import { decodeHeader, decodeStep } from '../../src/trace/read.ts';
import { encodeHeader, encodeStep } from '../../src/trace/write.ts';
import { doing, failureOf, gameWith } from './games.ts';

const ROLL = { type: 'Roll' };
const parts = {
  setup: (_, options) => ({ n: options?.n ?? 0, log: [], orcs: [{ hp: 1 }], map: Array(3).fill({ kind: 'floor' }) }),
  rules: { Roll: (_, __, rng) => ({ effects: [{ type: 'Add', by: rng.int(1, 1e6) }] }) },
  apply: {
    Kill: (state) => void state.orcs.pop(),
    Spawn: (state) => void state.orcs.push({ hp: 2 }),
    Build: (state) => void (state.map[1] = { kind: 'wall' }),
  },
};
const game = gameWith(parts);

describe.each([false, true])('checked: %s', (checked) => {
  test('objects keep their identity both ways, and the trace is not shortened', () => {
    const engine = createEngine(game, { checked, trace: true });
    const [[first], before] = [engine.state.orcs, engine.checkpoint()];
    engine.dispatch(doing('Kill', 'Spawn'));
    const [[second], after] = [engine.state.orcs, engine.checkpoint()];
    for (const [mark, orc] of [
      [before, first],
      [after, second],
      [before, first],
      [before, first],
    ]) {
      engine.restore(mark);
      expect(engine.state.orcs[0]).toBe(orc);
    }
    engine.dispatch(doing('Add'));
    expect(engine.trace.entries.map(({ turn, effect }) => `${turn} ${effect.type}`)).toEqual([
      '0 Kill',
      '0 Spawn',
      '0 Add',
    ]);
  });

  test('a mark keeps the derived values of its moment, even those first read after it was taken', () => {
    const run = vi.fn(({ n }) => n * 2);
    const engine = createEngine(gameWith({ derives: { double: { run, on: ['Add'] } } }), { checked });
    const mark = engine.checkpoint();
    const seen = [];
    for (let i = 0; i < 3; i++) {
      seen.push(engine.derived.double);
      engine.dispatch(doing('Add'));
      engine.restore(mark);
    }
    expect([seen, run.mock.calls.length]).toEqual([[0, 0, 0], 1]);
  });

  test('a derived value that a handler reads in mid-effect is not kept', () => {
    const apply = { Write: (state) => void (state.n++, state.log.push(engine.derived.n)) };
    const engine = createEngine(gameWith({ apply, derives: { n: { run: ({ n }) => n } } }), { checked });
    const mark = engine.checkpoint();
    engine.dispatch(doing('Write'));
    expect(engine.state.log[0]).toBe(1);
    engine.restore(mark);
    expect(engine.derived.n).toBe(0);
  });

  test('a mark of another engine is refused, and so is any of this from inside a dispatch', () => {
    const engine = createEngine(gameWith({ rules: { Call: ({ name }) => engine[name](mark) } }), { checked });
    const mark = engine.checkpoint();
    for (const other of [engine.fork().checkpoint(), undefined, {}]) {
      expect(failureOf(() => engine.restore(other)).code).toBe('INVALID_MARK');
    }
    for (const name of ['checkpoint', 'restore', 'fork']) {
      expect(failureOf(() => engine.dispatch({ type: 'Call', name })).detail).toContain(
        `engine.${name} was called from inside`,
      );
    }
  });

  test('a fork goes its own way, on the same stream unless it is seeded', () => {
    const engine = createEngine(game, { checked, trace: true, seed: 3 });
    engine.dispatch(ROLL);
    const [listener, recording, saved] = [vi.fn(), record(engine), engine.save()];
    engine.subscribe(listener);
    const [same, seeded] = [engine.fork(), engine.fork({ seed: 9 })];
    for (const each of [same, seeded]) each.dispatch(ROLL);
    expect([engine.save(), listener.mock.calls, recording.text().trim().split('\n').length]).toEqual([saved, [], 1]);
    expect(failureOf(() => same.trace.entries).code).toBe('NO_TRACE');
    const fresh = createEngine(game, { seed: 9, options: { n: engine.state.n } });
    for (const each of [engine, fresh]) each.dispatch(ROLL);
    expect([same.save(), seeded.state.n]).toEqual([engine.save(), fresh.state.n]);
  });

  test.each([
    ['from the start', 0],
    ['with a mark from before it began', 1],
  ])('a recording with undo replays to the same bytes: %s', (_, early) => {
    const engine = createEngine(game, { checked, options: { n: 5 } });
    const marks = [];
    if (early) marks.push(engine.checkpoint(), void engine.dispatch(doing('Build')));
    const recording = record(engine);
    const play = (command) => (marks.push(engine.checkpoint()), engine.dispatch(command));
    for (const command of [ROLL, doing('Kill', 'Build'), ROLL, doing('Spawn')]) play(command);
    for (const index of [-1, 0, -2, -3]) {
      engine.restore(marks.at(index));
      engine.dispatch(ROLL);
    }
    const [head, ...lines] = recording.text().trim().split('\n');
    const replayer = new Replayer(game, startOf(decodeHeader(head)));
    const replayed = lines.map((line) => encodeStep(replayer.play(inputOf(decodeStep(line)))));
    expect([encodeHeader(replayer.watch.header), ...replayed]).toEqual([head, ...lines]);
    expect(clone(replayer.engine.state)).toEqual(clone(engine.state));
  });
});

test('a restore takes back what a UI wrote to an object after it left the state', () => {
  const engine = createEngine(game);
  const [[orc], mark] = [engine.state.orcs, engine.checkpoint()];
  engine.dispatch(doing('Kill'));
  Object.assign(orc, { hp: 0, fading: true });
  engine.restore(mark);
  expect(engine.state.orcs).toEqual([{ hp: 1 }]);
});

test('what only a dropped mark led to is freed', async () => {
  setFlagsFromString('--expose-gc');
  const engine = createEngine(game);
  const kept = engine.checkpoint();
  const orcs = [];
  for (let i = 0; i < 50; i++) {
    engine.dispatch(doing('Spawn'));
    orcs.push(new WeakRef(engine.state.orcs[1]));
    engine.checkpoint();
    engine.restore(kept);
  }
  const other = createEngine(game);
  for (let i = 0; i < 50; i++) {
    other.checkpoint();
    orcs.push(new WeakRef(other.state.orcs[0]));
    other.dispatch(doing('Kill', 'Spawn'));
  }
  await setImmediate();
  runInNewContext('gc')();
  expect(orcs.filter((each) => each.deref()).length).toBeLessThan(5);
  engine.restore(kept);
  expect([engine.state.orcs, other.state.orcs]).toEqual([[{ hp: 1 }], [{ hp: 2 }]]);
});
