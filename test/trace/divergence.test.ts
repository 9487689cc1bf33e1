import { expect, test } from 'vitest';
import { createEngine } from 'vera-kit';
import { watchEngine } from '../../src/record/watch.ts';
import { compareSteps } from '../../src/trace/divergence.ts';
import { decodeStep } from '../../src/trace/read.ts';
import { encodeStep } from '../../src/trace/write.ts';

class Vec {
  x = 0;
}

/** The step in which a handler is refused, as a trace file gives it back. */
function refused(apply, reaction = () => []) {
  const shared = { hp: 1 };
  const game = {
    name: 'refused',
    setup: () => ({ one: shared, other: shared }),
    rules: { Go: () => ({ effects: [{ type: 'Write' }] }) },
    apply: { Write: apply },
    reactions: { Write: { answer: reaction } },
  };
  const engine = createEngine(game, { checked: true });
  let step;
  watchEngine(engine, (made) => (step = decodeStep(encodeStep(made))));
  expect(() => engine.dispatch({ type: 'Go' })).toThrow();
  return step;
}

test.each([
  [
    'at is an instance of Vec, which is not listed. Add it to "classes", or use a plain object.',
    (state) => void (state.at = new Vec()),
    (state) => void (state.to = new Vec()),
  ],
  [
    'one.hp was written, but one object stands at both one and other. Replace it there, or give each place its own clone.',
    (state) => void state.one.hp++,
    (state) => void (state.one.mp = 1),
  ],
])('a refusal that 0.1.0 stored is the same as today’s, whatever its advice: %s', (message, same, other) => {
  const today = refused(same);
  const { fact: _fact, ...error } = today.error;
  const stored = { ...today, error: { ...error, message } };
  expect(today.error.message).not.toBe(message);
  expect([compareSteps(stored, today), compareSteps(today, stored)]).toEqual([undefined, undefined]);
  for (const first of [stored, today]) expect(compareSteps(first, refused(other))?.kind).toBe('error');
});

test('so is that of a reaction which returns nothing, and not that of one which returns something else', () => {
  const [today, other] = [undefined, 5].map((output) =>
    refused(
      () => {},
      () => output,
    ),
  );
  const { fact: _fact, ...error } = today.error;
  const message = 'The reaction answer returned nothing. Return an array of effects, [] for none.';
  const stored = { ...today, error: { ...error, message } };
  expect([compareSteps(stored, today), compareSteps(stored, other)?.kind]).toEqual([undefined, 'error']);
});

test('all of a game’s own message counts, even where it reads like a refusal', () => {
  const [first, second] = ['Try a.', 'Try b.'].map((end) =>
    refused(() => {
      throw new Error(`a card, which is not listed. ${end}`);
    }),
  );
  expect(compareSteps(first, second)?.kind).toBe('error');
});
