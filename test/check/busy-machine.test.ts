import { expect, test } from 'vitest';
import { check } from '../../src/check/check.ts';
import { declaredBy } from '../../src/check/declared.ts';
import { follow } from '../../src/check/follow.ts';
import { explore } from '../../src/check/lane.ts';
import { trial } from '../../src/check/trial.ts';

const game = {
  name: 'runaway',
  setup: () => ({ n: 0 }),
  rules: {
    Add: () => ({ effects: [{ type: 'Added' }] }),
    Spin: (_, { state }) => ({ effects: [], commands: state.n > 2 ? [{ type: 'Spin' }] : [] }),
  },
  apply: { Added: (state) => void state.n++ },
  moves: () => [{ type: 'Add' }, { type: 'Spin' }],
  limits: { work: 1200 },
};

class Timeout extends Error {}

/** A rig whose timer goes off once, when it is in a hurry and has done this many pieces of work. */
function rigPausedAfter(pieces: number) {
  return {
    outside: { asked: 0, seek() {} },
    forms: new Map(),
    moves: game.moves,
    isTimeout: (thrown) => thrown instanceof Timeout,
    fresh: async () => ({ game, variables: () => ({}), explain: (error, chain) => ({ code: error?.code, chain }) }),
    run(work, hurriedMs) {
      for (let result; ; result = work.next()) {
        if (hurriedMs && pieces-- === 0) throw new Timeout();
        if (result?.done) return result.value;
      }
    },
  };
}

async function report(pieces: number) {
  const [calm, busy] = [rigPausedAfter(Infinity), rigPausedAfter(pieces)];
  const crew = {
    declared: declaredBy(game),
    explore: (job, played) => explore(busy, job, { played }),
    judge: (fault, options) => trial(calm, fault, options),
  };
  return (await check(crew, { seed: '1', runs: 1, steps: 30 }, follow(calm, [], 0), () => {})).report;
}

test('a timer that goes off between calls of game code changes nothing in the report', async () => {
  const expected = await report(Infinity);
  expect(expected.faults.map(({ code }) => code)).toEqual(['WORK_LIMIT']);
  for (let pieces = 0; pieces <= 24; pieces++) expect(await report(pieces), `after ${pieces}`).toEqual(expected);
});

test('nor does it change the verdict of a trial', async () => {
  const commands = ['Add', 'Add', 'Add', 'Spin'].map((type) => ({ type }));
  const fault = { cause: 'WORK_LIMIT Spin', error: { code: 'WORK_LIMIT' }, seed: '0', commands, ignoring: [] };
  for (let pieces = 0; pieces <= 5; pieces++)
    expect((await trial(rigPausedAfter(pieces), fault, { hurry: true })).shown, `after ${pieces}`).toMatchObject({
      step: 4,
    });
});
