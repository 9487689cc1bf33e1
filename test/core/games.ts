import { expect } from 'vitest';
import { createEngine, VeraError } from 'vera-kit';

/** A game whose `Do` command returns the effects, follow-ups and cues that it carries. */
export function gameWith({ rules, apply, ...rest } = {}) {
  return {
    name: 'test',
    setup: () => ({ n: 0, log: [] }),
    rules: { Do: ({ effects = [], commands, presentation }) => ({ effects, commands, presentation }), ...rules },
    apply: {
      Add: (state, { by = 1 }) => void (state.n += by),
      Log: (state, { text }) => void state.log.push(text),
      Throw: () => {
        throw new Error('boom');
      },
      ...apply,
    },
    ...rest,
  };
}

export const doing = (...effects) => ({
  type: 'Do',
  effects: effects.map((effect) => (typeof effect === 'string' ? { type: effect } : effect)),
});

export function failureOf(run) {
  try {
    run();
  } catch (error) {
    expect(error).toBeInstanceOf(VeraError);
    return error;
  }
  expect.unreachable('nothing was thrown');
}

export const chainText = (error) => error.chain.map(({ kind, name }) => `${kind} ${name}`).join(', ');

/** A checked engine on `state`, with `write` as the apply handler of `Write` and `read` as the rule `Read`. */
export function checkedEngine(state, { write = () => {}, read = () => {}, ...rest } = {}) {
  const rules = { Read: (command, ctx) => (read(ctx, command), { effects: [] }) };
  return createEngine(gameWith({ setup: () => state, rules, apply: { Write: write }, ...rest }), { checked: true });
}
