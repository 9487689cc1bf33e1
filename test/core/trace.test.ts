import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEngine, Trace } from 'vera-kit';
import { doing, failureOf, gameWith } from './games.ts';

const rule = { kind: 'rule', name: 'Attack' };

test('a trace stands alone, and finds each reaction’s parent', () => {
  const trace = new Trace();
  trace.record({ type: 'Unseen' }, rule, 0);
  trace.enabled = true;
  const hits = [{ type: 'Hit' }, { type: 'Hit' }];
  for (const hit of hits) trace.record(hit, rule, 1);
  trace.record({ type: 'Bleed', n: 1 }, { kind: 'reaction', name: 'Attack', trigger: hits[0] }, 1);
  trace.record({ type: 'Bleed', n: 2 }, { kind: 'reaction', name: 'wound', trigger: { type: 'Hit' } }, 1);
  hits[0].type = 'Changed';

  expect(trace.entries.map(({ id, parent }) => [id, parent])).toEqual([
    [0, null],
    [1, null],
    [2, 0],
    [3, 1],
  ]);
  expect(trace.fromRule('Attack')).toEqual([{ type: 'Hit' }, { type: 'Hit' }]);
  expect([{ n: 2, type: 'Bleed' }, { type: 'Bleed' }].map((effect) => trace.contains(effect))).toEqual([true, false]);
  expect(trace.effectsMatching(({ n }) => n > 1)).toEqual([{ type: 'Bleed', n: 2 }]);
});

test('an engine traces only while its trace is enabled', () => {
  const engine = createEngine(gameWith());
  engine.dispatch(doing('Add'));
  engine.trace.enabled = true;
  engine.dispatch(doing('Add'));
  expect(engine.trace.entries).toEqual([
    { id: 0, turn: 1, effect: { type: 'Add' }, parent: null, source: { kind: 'rule', name: 'Do' } },
  ]);
});

test.each([true, false])(
  'entries are the effects as returned, whenever they are first read (checked: %s)',
  (checked) => {
    const payload = fc.dictionary(
      fc.constantFrom('a', 'b', '0', '__proto__'),
      fc.constantFrom(1, -0, 'x', undefined, 2n, [1]),
      { noNullPrototype: true },
    );
    const step = fc.record({
      payload,
      times: fc.constantFrom(0, 1, 2, 2000),
      end: fc.constantFrom('ok', 'ok', 'fail', 'off'),
    });
    const game = gameWith({
      turn: (state) => state.n >> 2,
      apply: { Note: (state, effect) => void (state.n++, (effect.a = 'written')), Echo() {} },
      reactions: { Note: { echo: ({ a }) => [{ type: 'Echo', a }] } },
    });
    const text = (entries) =>
      inspect(entries, { depth: 4, maxArrayLength: null, breakLength: Infinity, compact: true });
    const property = fc.property(fc.array(step, { maxLength: 6 }), fc.nat(7), (steps, readAt) => {
      const engine = createEngine(game, { trace: true, checked });
      const expected = [];
      let held;
      steps.forEach(({ payload, times, end }, index) => {
        if (index === readAt) held = engine.trace.entries;
        const effects = Array(times).fill({ ...payload, type: 'Note' });
        const [turn, base] = [engine.state.n >> 2, expected.length];
        engine.trace.enabled = end !== 'off';
        if (end === 'fail') failureOf(() => engine.dispatch(doing(...effects, 'Throw')));
        else engine.dispatch(doing(...effects));
        if (end !== 'ok') return;
        const add = (effect, parent, source) => expected.push({ id: expected.length, turn, effect, parent, source });
        for (const effect of effects) add(effect, null, { kind: 'rule', name: 'Do' });
        effects.forEach((trigger, i) =>
          add({ type: 'Echo', a: trigger.a }, base + i, { kind: 'reaction', name: 'echo', trigger }),
        );
      });
      const entries = held ?? engine.trace.entries;
      const sample = (all) => [all.length, ...all.filter((_, id) => id % 250 < 5 || id > all.length - 5)];
      expect(text(sample(entries))).toBe(text(sample(expected)));
    });
    fc.assert(property, { seed: 4, numRuns: 60 });
  },
);

test('a write into an entry does not reach the state by way of a rollback', () => {
  const engine = createEngine(gameWith(), { trace: true, checked: false });
  engine.dispatch(doing({ type: 'Log', text: { words: 1 } }));
  engine.trace.entries[0].effect.text.words = 9;
  failureOf(() => engine.dispatch(doing('Throw')));
  expect(engine.state.log).toEqual([{ words: 1 }]);
});
