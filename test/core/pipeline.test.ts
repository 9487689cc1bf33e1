import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { createEngine } from 'vera-kit';
import { chainText, doing, failureOf, gameWith } from './games.ts';

const log = (text) => ({ type: 'Log', text });

describe.each([true, false])('checked: %s', (checked) => {
  const start = (parts) => createEngine(gameWith(parts), { trace: true, checked });

  test('reactions run breadth-first, after all of the rule’s effects', () => {
    const branch = ({ text }) => (text.length < 3 ? [log(`${text}x`), log(`${text}y`)] : []);
    const engine = start({ reactions: { Log: { branch } } });
    engine.dispatch(doing(log('a'), log('b')));
    expect(engine.state.log.join(' ')).toBe('a b ax ay bx by axx axy ayx ayy bxx bxy byx byy');
    expect(engine.trace.entries.map(({ parent }) => parent)).toEqual([null, null, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5]);
    expect(engine.trace.entries[2]).toEqual({
      id: 2,
      turn: 0,
      effect: log('ax'),
      parent: 0,
      source: { kind: 'reaction', name: 'branch', trigger: log('a') },
    });
    expect(engine.trace.fromRule('Do')).toEqual([log('a'), log('b')]);
  });

  test('a reaction sees the effects of the one before, so two hits kill once', () => {
    const kill = (_, { state }) => (state.n >= 1 && state.log.length === 0 ? [log('killed')] : []);
    const engine = start({ reactions: { Add: { kill } } });
    engine.dispatch(doing('Add', 'Add'));
    expect([...engine.state.log]).toEqual(['killed']);
  });

  test('follow-ups run depth-first, and a rejected one is skipped with its rolls and cues', () => {
    const step = (text, ...commands) => ({ ...doing(log(text)), commands, presentation: [text] });
    const No = (_, __, rng) => ({ rejected: 'no', presentation: [rng.u32()] });
    const engine = start({ rules: { No } });
    const result = engine.dispatch(step('1', step('2', step('3'), { type: 'No' }), step('4')));
    expect(result).toEqual({ presentation: ['1', '2', '3', '4'] });
    expect(engine.state.log.join('')).toBe('1234');
    expect(JSON.parse(engine.save()).rng).toBe(0);
  });

  test('the turn is read once, before the rule, and defaults to the accepted dispatches', () => {
    const counted = start({ rules: { No: () => ({ rejected: 'no' }) } });
    for (const command of [doing('Add'), { type: 'No' }, doing('Add')]) counted.dispatch(command);
    expect(counted.trace.entries.map(({ turn }) => turn)).toEqual([0, 1]);
    const own = start({ turn: (state) => state.n });
    own.dispatch({ ...doing('Add', 'Add'), commands: [doing('Add')] });
    own.dispatch(doing('Add'));
    expect(own.trace.entries.map(({ turn }) => turn)).toEqual([0, 0, 0, 3]);
  });

  test('ten generations of reactions pass, and an eleventh fails', () => {
    const upTo = (last) =>
      start({ reactions: { Add: { again: (_, { state }) => (state.n <= last ? [{ type: 'Add' }] : []) } } });
    const engine = upTo(10);
    engine.dispatch(doing('Add'));
    expect(engine.state.n).toBe(11);
    expect(failureOf(() => upTo(11).dispatch(doing('Add'))).code).toBe('CASCADE_LIMIT');
  });

  test('the work limit counts effects and follow-ups, and endless follow-ups reach it', () => {
    const engine = start({ limits: { work: 3 } });
    engine.dispatch({ ...doing('Add'), commands: [doing('Add')] });
    expect(failureOf(() => engine.dispatch({ ...doing('Add', 'Add'), commands: [doing('Add')] })).code).toBe(
      'WORK_LIMIT',
    );
    const endless = start({ rules: { Loop: (command) => ({ effects: [], commands: [command] }) } });
    const error = failureOf(() => endless.dispatch({ type: 'Loop' }));
    expect(error.code).toBe('WORK_LIMIT');
    expect(error.chain.length).toBeLessThan(50);
  });

  test('an error carries its chain and its cause', () => {
    const cause = new TypeError('oops');
    const explode = () => {
      throw cause;
    };
    const engine = start({ reactions: { Add: { note: () => [log('x')] }, Log: { explode } } });
    const error = failureOf(() => engine.dispatch({ type: 'Do', commands: [doing('Add')] }));
    expect(error).toMatchObject({ code: 'GAME_THREW', cause });
    expect(chainText(error)).toBe(
      'command Do, rule Do, command Do, rule Do, effect Add, reaction note, effect Log, reaction explode',
    );
    expect(error.message).toContain('effect Log → reaction explode');
  });

  test.each([
    ['an unknown command', { type: 'do' }, 'UNKNOWN_COMMAND', 'Did you mean "Do"?'],
    ['an inherited name', { type: 'constructor' }, 'UNKNOWN_COMMAND', 'has no rule'],
    ['no type', { kind: 'Do' }, 'INVALID_COMMAND', 'string "type"'],
    ['an unknown effect', doing('Adds'), 'UNKNOWN_EFFECT', 'Did you mean "Add"?'],
    ['an effect with no type', { type: 'Do', effects: [null] }, 'BAD_VALUE', 'null as effects[0]'],
    ['a function in a payload', doing({ type: 'Add', by: [Math.abs] }), 'BAD_VALUE', 'by[0] is a function'],
    ['an async rule', { type: 'Async' }, 'BAD_VALUE', 'rule Async is async'],
    ['an async apply', doing('Later'), 'BAD_VALUE', 'Later is async'],
    ['a rule that returns nothing', { type: 'Nothing' }, 'BAD_VALUE', 'returned nothing'],
    ['a rule that returns an array', { type: 'Bare' }, 'BAD_VALUE', 'Return { effects'],
    ['a misspelt key', { type: 'Typo' }, 'BAD_VALUE', 'Did you mean "effects"?'],
    ['a reaction that returns nothing', doing(log('x')), 'BAD_VALUE', 'reaction mute returned nothing'],
    ['a dispatch inside a dispatch', { type: 'Nested' }, 'IMPURE', 'from inside a dispatch'],
  ])('%s gets a clear error', (_, command, code, message) => {
    const engine = start({
      rules: {
        Async: async () => Promise.reject(new Error('late')),
        Nothing: () => {},
        Bare: () => [],
        Typo: () => ({ effect: [] }),
        Nested: () => engine.dispatch(doing('Add')),
      },
      apply: { Later: async () => {} },
      reactions: { Log: { mute: () => {} } },
    });
    const error = failureOf(() => engine.dispatch(command));
    expect([error.code, error.message]).toEqual([code, expect.stringContaining(message)]);
    engine.dispatch(doing('Add'));
    expect(engine.state.n).toBe(1);
  });

  test('a schema checks the payload, with or without its type, and fills in defaults', () => {
    const rule = ({ by }) => ({ effects: [{ type: 'Add', by }] });
    const schemas = {
      Strict: z.strictObject({ by: z.int().default(5) }),
      Whole: z.object({ type: z.literal('Whole'), by: z.int() }),
    };
    const engine = start({ rules: { Strict: rule, Whole: rule }, schemas });
    engine.dispatch({ type: 'Strict' });
    engine.dispatch({ type: 'Whole', by: 2 });
    expect(engine.state.n).toBe(7);
    const error = failureOf(() => engine.dispatch({ type: 'Whole', by: 'two' }));
    expect([error.code, error.message]).toEqual(['INVALID_COMMAND', expect.stringContaining('by: Invalid input')]);
  });

  test('a derive is computed only when read after a change that counts', () => {
    const double = vi.fn((state) => state.n * 2);
    const lines = vi.fn((state) => state.log.length);
    const engine = start({ derives: { double: { run: double, on: ['Add'] }, lines: { run: lines } } });
    engine.dispatch(doing('Add', 'Add'));
    expect(double).not.toHaveBeenCalled();
    expect([engine.derived.double, engine.derived.double, engine.derived.lines]).toEqual([4, 4, 0]);
    engine.dispatch(doing(log('x')));
    expect({ ...engine.derived }).toEqual({ double: 4, lines: 1 });
    expect([double.mock.calls.length, lines.mock.calls.length]).toEqual([1, 2]);
    engine.edit('cheat', (state) => void (state.n = 50));
    expect(engine.derived.double).toBe(100);
  });

  test('effects are values: later writes change neither the record nor the constant', () => {
    const sword = { stats: { sharp: 1 } };
    const flat = { type: 'Keep', sharp: 1 };
    const engine = start({
      rules: { Get: () => ({ effects: [{ type: 'Give', sword }, flat, { type: 'Blunt' }] }) },
      apply: {
        Give: (state, effect) => void (state.sword = effect.sword),
        Keep: (state, effect) => void (state.kept = effect),
        Blunt: (state) => void (state.sword.stats.sharp = state.kept.sharp = 0),
      },
    });
    engine.dispatch({ type: 'Get' });
    expect([engine.state.sword.stats.sharp, engine.state.kept.sharp, sword.stats.sharp, flat.sharp]).toEqual([
      0, 0, 1, 1,
    ]);
    expect(engine.trace.fromRule('Get').slice(0, 2)).toEqual([{ type: 'Give', sword }, flat]);
  });

  test('a forced roll still consumes its draw, and must be possible and drawn', () => {
    const Roll = (_, __, rng) => ({ effects: [log(rng.int(1, 20)), log(rng.pick(['a', 'b'])), log(rng.u32())] });
    const [natural, forced] = [start({ rules: { Roll } }), start({ rules: { Roll } })];
    natural.dispatch({ type: 'Roll' });
    for (const rolls of [[21], [1, 2], [1, 1, 1, 1]]) {
      expect(failureOf(() => forced.dispatch({ type: 'Roll' }, { rolls })).code).toBe('BAD_ROLL');
    }
    forced.dispatch({ type: 'Roll' }, { rolls: [20, null] });
    expect([...forced.state.log]).toEqual([20, ...natural.state.log.slice(1)]);
  });
});

test.each([
  [{ reactions: { Ad: {} } }, 'Did you mean "Add"?'],
  [{ derives: { d: { run: () => 1, on: ['Lgo'] } } }, 'derives.d.on names the effect "Lgo"'],
  [{ reaction: {} }, 'Did you mean "reactions"?'],
  [{ reactions: { Add: [() => []] } }, 'reactions["Add"] must be a plain object'],
  [{ setup: undefined }, 'no "setup"'],
  [{ setup: () => {} }, 'must be an object with fields'],
])('a miswired game is refused at the start: %o', (parts, message) => {
  expect(failureOf(() => createEngine(gameWith(parts))).message).toContain(message);
});
