import fc from 'fast-check';
import { expect, test } from 'vitest';
import cards from '../../fixtures/games/cards/game.ts';
import { createEngine, createRng } from '../../src/core/index.ts';
import { watchEngine } from '../../src/record/watch.ts';
import { audit } from '../../src/check/audit.ts';
import { Tally } from '../../src/check/wiring.ts';

test("a tally of steps, whole or merged from halves, agrees with the engine's own trace", () => {
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const engine = createEngine(cards, { seed, trace: true });
      const rng = createRng(seed);
      const [whole, ...halves] = [new Tally(), new Tally(), new Tally()];
      let steps = 0;
      watchEngine(engine, (step) =>
        [whole, halves[steps < 20 ? 0 : 1]].forEach((tally) => tally.add(step, 0, steps + 1)),
      );
      for (; steps < 40; steps++) engine.dispatch(rng.pick(cards.moves(engine)));

      const expected = {};
      for (const { source, effect } of engine.trace.entries) {
        const key = `${source.kind === 'rule' ? 'command' : 'reaction'} ${source.name} → effect ${effect.type}`;
        expected[key] = (expected[key] ?? 0) + 1;
      }
      const merged = new Tally().merge(halves[0].wiring()).merge(halves[1].wiring()).wiring();
      const emitting = merged.links.filter(({ to }) => to.startsWith('effect'));
      expect(Object.fromEntries(emitting.map(({ from, to, count }) => [`${from} → ${to}`, count]))).toEqual(expected);
      expect(merged.parts).toEqual(whole.wiring().parts);
    }),
    { numRuns: 8, seed: 1 },
  );
});

test('a cycle is marked only where its reaction has answered', () => {
  const engine = createEngine(
    {
      name: 'echo',
      setup: () => ({ n: 0 }),
      rules: { Go: () => ({ effects: [{ type: 'Ping' }] }) },
      apply: { Ping: (state) => void state.n++, Pong: (state) => void state.n++ },
      reactions: {
        Ping: { pong: () => [{ type: 'Pong' }], mute: () => [] },
        Pong: { ping: (_, { state }) => (state.n < 4 ? [{ type: 'Ping' }] : []) },
      },
    },
    { checked: true },
  );
  const tally = new Tally();
  watchEngine(engine, (step) => tally.add(step, 0, 1));
  engine.dispatch({ type: 'Go' });
  const { parts } = audit(tally.wiring());
  expect(parts.filter(({ cycle }) => cycle).map(({ name }) => name)).toEqual(['Ping', 'Pong', 'pong', 'ping']);
  expect(parts.filter(({ gap }) => gap)).toMatchObject([{ name: 'mute', gap: 'silent', count: 2 }]);
});
