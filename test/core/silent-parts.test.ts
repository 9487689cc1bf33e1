// Ways to write an invariant or a table that would leave it with no effect.
import { describe, expect, test } from 'vitest';
import { createEngine } from 'vera-kit';
import { z } from 'zod';
import { writeFiles } from '../game-host/faulty-game.ts';
import { scratch, vera } from '../cli/vera.ts';
import { doing, failureOf, gameWith } from './games.ts';

const ADD = doing({ type: 'Add' });

describe('an invariant gives true or false', () => {
  test.each([
    ['a message', (state) => state.n === 0 || 'too big', '"too big"'],
    ['a list of offenders', (state) => [state.n].filter((n) => n > 0), '[1]'],
    ['the result of a parse', (state) => z.literal(0).safeParse(state.n), 'success: false'],
    ['an index', (state) => state.log.indexOf('key'), '-1'],
  ])('and not %s, which could never fail', (_, small, shown) => {
    const game = gameWith({ invariants: { small } });
    const engine = createEngine(game, { checked: true });
    const { code, detail } = failureOf(() => engine.dispatch(ADD));
    expect([code, engine.state.n]).toEqual(['INVARIANT', 0]);
    expect(detail).toMatch(/^The invariant small returned .*\. Return true or false\.$/);
    expect(detail).toContain(shown);

    const unchecked = createEngine(game);
    unchecked.dispatch(ADD);
    expect(failureOf(() => createEngine(game, { from: unchecked.save() })).message).toContain(detail);
  });

  test('a value that counts as false still names the effect that broke it', () => {
    const engine = createEngine(gameWith({ invariants: { small: ({ n }) => n === 0 || null } }), { checked: true });
    expect(failureOf(() => engine.dispatch(ADD)).detail).toBe('The invariant small was broken by Add.');
  });

  test.each([
    ['() => "too big"', 'Return true or false'],
    ['async () => false', 'must be synchronous'],
  ])('in a step of a scenario that sends no command too: %s', async (invariant, message) => {
    const cwd = scratch();
    writeFiles(cwd, {
      'game.mjs': `export default { setup: () => ({}), rules: {}, apply: {}, invariants: { small: ${invariant} } };`,
      'a.scenario.yaml': 'game: game.mjs\nsteps: [{ expect: { ok: true } }]',
    });
    expect(await vera(['test'], { cwd })).toMatchObject({ code: 1, stdout: expect.stringContaining(message) });
  });
});

describe('a table', () => {
  class Methods {
    see() {
      return [];
    }
  }
  const tables = {
    'a Map': new Map([['see', () => []]]),
    'a class with methods': new Methods(),
    'a class that extends one': new (class extends Methods {})(),
    'an object made from a base': Object.create({ see: () => [] }),
  };

  test.each(Object.entries(tables))('is refused as %s, whose entries would not be read', (_, table) => {
    const games = {
      'reactions["Add"]': gameWith({ reactions: { Add: table } }),
      ...Object.fromEntries(
        ['rules', 'apply', 'reactions', 'derives', 'invariants', 'schemas', 'classes'].map((key) => [
          key,
          { ...gameWith(), [key]: table },
        ]),
      ),
    };
    for (const [where, game] of Object.entries(games)) {
      const { code, detail } = failureOf(() => createEngine(game));
      expect([code, detail]).toEqual(['INVALID_GAME', expect.stringContaining(`${where} must be a plain object`)]);
    }
  });

  test('may be any object that has its entries as its own fields', () => {
    const see = () => [{ type: 'Log', text: 'seen' }];
    class Fields {
      see = see;
    }
    for (const Add of [new Fields(), Object.assign(Object.create(null), { see })]) {
      const engine = createEngine(gameWith({ reactions: { Add } }));
      engine.dispatch(ADD);
      expect(engine.state.log).toEqual(['seen']);
    }
  });
});
