import { afterEach, describe, expect, test, vi } from 'vitest';
import { createEngine } from 'vera-kit';
import { doing, failureOf, gameWith } from './games.ts';

afterEach(() => vi.restoreAllMocks());

describe.each([false, true])('checked: %s', (checked) => {
  const start = (parts) => createEngine(gameWith(parts), { checked });

  test('each accepted dispatch, edit and restore is a step', () => {
    const log = { type: 'Log', text: { by: 1 } };
    const engine = start({
      rules: { No: () => ({ rejected: 'no' }) },
      reactions: { Add: { note: () => ({ effects: [log], presentation: ['noted'] }) } },
    });
    const steps = [];
    const stop = engine.subscribe((step) => steps.push(step));
    const mark = engine.checkpoint();
    const command = { ...doing('Add'), presentation: ['hi'] };
    engine.dispatch(command);
    engine.dispatch({ type: 'No' });
    failureOf(() => engine.dispatch(doing('Add', 'Throw')));
    engine.edit('cheat', (state) => void (state.log[0].by = 7));
    engine.restore(mark);
    stop();
    engine.dispatch(command);

    const set = (path, before, after) => ({ op: 'set', path, before, after });
    const insert = { op: 'insert', path: 'log[0]', after: { by: 1 } };
    expect(steps).toStrictEqual([
      {
        kind: 'command',
        command,
        presentation: ['hi', 'noted'],
        changes: [set('n', 0, 1), insert],
        effects: [
          { effect: { type: 'Add' }, source: { kind: 'rule', name: 'Do' }, parent: null, changes: [set('n', 0, 1)] },
          {
            effect: log,
            source: { kind: 'reaction', name: 'note', trigger: { type: 'Add' } },
            parent: 0,
            changes: [insert],
          },
        ],
      },
      { kind: 'edit', label: 'cheat', presentation: [], changes: [set('log[0].by', 1, 7)], effects: [] },
      {
        kind: 'restore',
        presentation: [],
        changes: [set('n', 1, 0), { op: 'remove', path: 'log[0]', before: { by: 7 } }],
        effects: [],
      },
    ]);
  });

  test('a listener that throws undoes nothing, and stops no other', () => {
    const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
    const engine = start();
    const other = vi.fn();
    engine.subscribe(() => null.broken);
    engine.subscribe(other);
    for (let i = 0; i < 2; i++) engine.dispatch(doing('Add'));
    expect([engine.state.n, other.mock.calls.length, logged.mock.calls[1][1]]).toEqual([2, 2, expect.any(TypeError)]);
  });

  test('listeners hear steps in order though one of them dispatches, subscribes or stops another', () => {
    const engine = start();
    const heard = [];
    const hear = (name) => (step) => heard.push(`${name}${step.changes[0].after}`);
    engine.subscribe((step) => {
      hear('a')(step);
      if (step.changes[0].after > 1) return;
      stopLast();
      engine.subscribe(hear('late'));
      engine.dispatch(doing('Add'));
    });
    engine.subscribe(hear('b'));
    const stopLast = engine.subscribe(hear('stopped'));
    engine.dispatch(doing('Add'));
    expect(heard).toEqual(['a1', 'b1', 'a2', 'b2', 'late2']);
  });

  test('a handler that writes to its effect does not change what a listener is told', () => {
    const engine = start({ apply: { Write: (state, effect) => void (state.n += effect.list.pop()) } });
    const listener = vi.fn();
    engine.subscribe(listener);
    engine.dispatch(doing({ type: 'Write', list: [4] }));
    expect(listener.mock.calls[0][0].effects[0].effect.list).toEqual([4]);
  });
});
