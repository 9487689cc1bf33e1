// A recording of a default engine stays true when something writes to the state behind the journal's back.
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { createEngine } from 'vera-kit';
import { record } from 'vera-kit/record';
import { History } from '../../src/history/history.ts';
import { inputOf, Replayer } from '../../src/sandbox/replay.ts';
import { compareSteps } from '../../src/trace/divergence.ts';
import { decodeHeader } from '../../src/trace/read.ts';
import { doing, failureOf, gameWith } from '../core/games.ts';
import { warnings } from '../live/helpers.ts';

/** Each reading of the clock is this much later than the last. */
let tick: number;
beforeEach(() => {
  let now = (tick = 0);
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => (now += tick));
  onTestFinished(() => clock.mockRestore());
});

function historyOf(text: string) {
  const [header, ...lines] = text.trim().split('\n');
  const history = new History(decodeHeader(header));
  for (const line of lines) history.append(line);
  const steps = lines.map((_, i) => history.step(i + 1));
  return { history, names: steps.map(({ command, edit }) => command?.type ?? edit.label) };
}

test('a write by the program or by a rule becomes an edit where it happened, with one warning', () => {
  const warn = warnings();
  const engine = createEngine(gameWith({ rules: { Sort: (_, { state }) => (state.log.sort(), { effects: [] }) } }));
  const recording = record(engine);
  engine.state.log.push('b', 'a');
  engine.dispatch(doing('Add'));
  engine.dispatch({ type: 'Sort' });
  engine.edit('cheat', (state) => state.log.shift());
  engine.state.n = 9;

  const { history, names } = historyOf(recording.text());
  const outside = 'written outside any step';
  expect(names).toEqual([outside, 'Do', 'Sort', outside, 'cheat', outside]);
  expect([2, 4, 6].map((step) => history.stateAt({ step }))).toEqual([
    { n: 1, log: ['b', 'a'] },
    { n: 1, log: ['a', 'b'] },
    { n: 9, log: ['b'] },
  ]);
  expect(history.misfit).toBeUndefined();
  expect(warn.mock.calls).toEqual([[expect.stringContaining('log[0] was written outside')]]);
});

test('failures, rejections, edits and restores are not taken for such writes', () => {
  const engine = createEngine(gameWith({ rules: { No: () => ({ rejected: 'no' }) } }));
  const recording = record(engine);
  const mark = engine.checkpoint();
  engine.dispatch(doing('Add', { type: 'Log', text: 'a' }));
  failureOf(() => engine.dispatch(doing('Add', 'Throw')));
  failureOf(() => engine.edit('half', (state) => (state.n++, null.x)));
  engine.dispatch({ type: 'No' });
  engine.restore(mark);
  expect(historyOf(recording.text()).names).toEqual(['Do', 'Do', 'half', 'No', 'restore']);
});

test('a write just before a restore is found there, and the trace replays as the same though a restore keeps it', () => {
  warnings();
  const game = gameWith();
  const engine = createEngine(game);
  const recording = record(engine);
  const early = engine.checkpoint();
  engine.dispatch(doing('Add'));
  engine.state.n = 5;
  engine.state.log.push('kept');
  engine.restore(early);
  const late = engine.checkpoint();
  engine.dispatch(doing('Add'));
  engine.restore(late);

  const { history, names } = historyOf(recording.text());
  expect(names).toEqual(['Do', 'written outside any step', 'restore', 'Do', 'restore']);
  expect([history.misfit, history.stateAt({ step: 5 })]).toEqual([undefined, { n: 0, log: ['kept'] }]);
  expect([3, 5].map((step) => history.placed(step).restoredTo)).toEqual([undefined, 3]);
  const replayer = new Replayer(game, { seed: 0n });
  for (let step = 1; step <= 5; step++)
    expect(compareSteps(history.step(step), replayer.play(inputOf(history.step(step))))).toBeUndefined();
});

test('each recording has the steps once and in order, though the "write" of one edits or starts another', () => {
  const warn = warnings();
  const engine = createEngine(gameWith());
  let third;
  function write(line) {
    if (!line.includes('"command"') || third) return;
    engine.edit('tenfold', (state) => (state.n *= 10));
    third = record(engine);
  }
  record(engine, { write });
  const second = record(engine);
  engine.dispatch(doing('Add'));
  engine.dispatch(doing('Add'));

  const traces = [second, third].map((recording) => historyOf(recording.text()));
  expect(traces.map(({ names }) => names)).toEqual([['Do', 'tenfold', 'Do'], ['Do']]);
  expect([...traces.flatMap(({ history }) => history.misfit ?? []), ...warn.mock.calls]).toEqual([]);
});

test('where comparing is slow it is put off, and the edit says how late it may be', () => {
  warnings();
  tick = 100;
  const engine = createEngine(gameWith());
  const recording = record(engine);
  engine.dispatch(doing('Add'));
  engine.state.log.push('a');
  engine.dispatch(doing('Add'));
  recording.stop();
  engine.state.log.push('too late');
  const { history, names } = historyOf(recording.text());
  expect(names).toEqual(['Do', 'Do', 'written outside any step, up to 2 steps earlier']);
  expect(history.stateAt({ step: 3 })).toEqual({ n: 2, log: ['a'] });
});

test('after one such write, each later one is found in its place, however slow that is', () => {
  warnings();
  tick = 100;
  const engine = createEngine(gameWith());
  const recording = record(engine);
  for (let i = 0; i < 3; i++) {
    engine.state.log.push(i);
    engine.dispatch(doing('Add'));
  }
  expect(historyOf(recording.text()).names).toEqual(Array(3).fill(['written outside any step', 'Do']).flat());
});

test('a write of what is not game data ends the recording, and the game goes on', () => {
  const warn = warnings();
  const engine = createEngine(gameWith());
  const recording = record(engine);
  engine.state.onDeath = () => {};
  engine.dispatch(doing('Add'));
  expect([engine.state.n, historyOf(recording.text()).names]).toEqual([1, []]);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('onDeath is a function')]]);
});
