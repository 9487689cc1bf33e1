import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createEngine } from 'vera-kit';
import { dump, gameState, Vec2 } from '../record/programs.ts';
import { doing, failureOf, gameWith } from './games.ts';

const game = gameWith({
  rules: {
    Roll: ({ end, times }, _, rng) => {
      const effects = Array.from({ length: times }, () => ({ type: 'Add', by: rng.int(1, 9) }));
      return end === 'reject' ? { rejected: 'no' } : { effects, commands: end === 'throw' ? [doing('Throw')] : [] };
    },
  },
  derives: { double: { run: (state) => state.n * 2, on: ['Add'] } },
  reactions: {
    Add: { note: (_, { derived }) => (derived.double % 64 === 0 ? [{ type: 'Log', text: derived.double }] : []) },
  },
});

function act(engine, { edit, end, times }) {
  if (!edit) return engine.dispatch({ type: 'Roll', end, times });
  engine.edit('legacy', (state) => {
    state.n += times;
    if (end !== 'ok') throw new Error('half way');
  });
}

describe.each([true, false])('checked: %s', (checked) => {
  test('an engine that met failures equals one that never saw them', () => {
    const action = fc.record({
      edit: fc.boolean(),
      end: fc.constantFrom('ok', 'ok', 'reject', 'throw'),
      times: fc.constantFrom(1, 3, 600),
    });
    const property = fc.property(fc.array(action, { maxLength: 10 }), (actions) => {
      const [tried, spared] = [0, 1].map(() => createEngine(game, { seed: 5, trace: true, checked }));
      const { state } = tried;
      for (const each of actions) {
        if (each.end === 'ok') [tried, spared].forEach((engine) => act(engine, each));
        else if (each.end === 'reject' && !each.edit) expect(act(tried, each).rejected).toBe('no');
        else expect(failureOf(() => act(tried, each)).code).toBe('GAME_THREW');
        expect(tried.save()).toBe(spared.save());
        expect(tried.derived.double).toBe(spared.state.n * 2);
      }
      expect(JSON.stringify(tried.trace.entries)).toBe(JSON.stringify(spared.trace.entries));
      expect(tried.state).toBe(state);
    });
    fc.assert(property, { seed: 2, numRuns: 20 });
  });

  test('a resumed game goes on exactly as the saved one does', () => {
    const engine = createEngine(game, { seed: 2n ** 64n - 1n, checked });
    act(engine, { end: 'ok', times: 7 });
    const resumed = createEngine(game, { from: `\ufeff${engine.save()}\r\n`, trace: true, checked });
    for (const each of [engine, resumed]) act(each, { end: 'ok', times: 300 });
    expect(resumed.save()).toBe(engine.save());
    expect(resumed.trace.entries[0].turn).toBe(1);
  });

  test('every kind of value survives a save', () => {
    const property = fc.property(gameState, (state) => {
      const holder = gameWith({ setup: () => state, classes: { Vec2 } });
      const from = createEngine(holder, { checked }).save();
      expect(dump(createEngine(holder, { from, checked }).state)).toBe(dump(state));
    });
    fc.assert(property, { seed: 3, numRuns: 200 });
  });

  test('a setup that returns a constant starts every game the same', () => {
    const constant = Object.freeze({ n: 0 });
    createEngine(gameWith({ setup: () => constant }), { checked }).dispatch(doing('Add'));
    expect(constant.n).toBe(0);
  });
});
