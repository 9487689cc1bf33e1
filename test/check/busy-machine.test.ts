import { expect, test } from 'vitest';
import { check } from '../../src/check/check.ts';
import { declaredBy } from '../../src/check/declared.ts';
import { follow } from '../../src/check/follow.ts';
import { explore } from '../../src/check/lane.ts';
import { reproduce } from '../../src/check/trial.ts';
import { TimedOut } from '../../src/sandbox/sandbox.ts';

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

/** A sandbox whose timer goes off once, when it is in a hurry and has done this many pieces of work. */
function sandboxPausedAfter(pieces: number) {
  return {
    environment: { asked: 0, seek() {} },
    fresh: async () => ({ game, variables: () => ({}), explain: (error, chain) => ({ code: error?.code, chain }) }),
    run(work, { limitMs } = {}) {
      for (let result; ; result = work.next()) {
        if (limitMs && pieces-- === 0) throw new TimedOut('');
        if (result?.done) return result.value;
      }
    },
  };
}

async function report(pieces: number) {
  const [calm, busy] = [sandboxPausedAfter(Infinity), sandboxPausedAfter(pieces)];
  const workers = {
    declared: declaredBy(game),
    explore: (job, played) => explore(busy, job, { played }),
    reproduce: (fault, options) => reproduce(calm, fault, options),
  };
  return (await check(workers, { seed: '1', runs: 1, steps: 30 }, follow(calm, [], 0), () => {})).report;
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
    expect(
      (await reproduce(sandboxPausedAfter(pieces), fault, { hurry: true })).shown,
      `after ${pieces}`,
    ).toMatchObject({
      step: 4,
    });
});
