import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createEngine } from '../../src/core/index.ts';
import { ROOT, scratch, vera } from '../cli/vera.ts';
import { counter, project, summary } from './games.ts';

const checkDeep = async (name: string, ...args: string[]) =>
  JSON.parse(
    (await vera(['check', join(ROOT, `bench/deep/${name}.ts`), '--json', ...args], { cwd: scratch() })).stdout,
  );

describe('the search', { timeout: 300_000 }, () => {
  test('finds seven of eight deep faults by default, each by a play that a player could make', async () => {
    const { default: game } = await import('../../bench/deep/caravan.ts');
    const { faults, cutShort } = await checkDeep('caravan');
    expect(cutShort).toEqual([]);
    expect(new Set(faults.map(({ chain }) => chain.at(-1).name)).size).toBeGreaterThanOrEqual(7);
    for (const { seed, commands, chain } of faults) {
      const engine = createEngine(game, { seed: BigInt(seed) });
      for (const command of commands) {
        expect(engine.moves()).toContainEqual(command);
        engine.dispatch(command);
      }
      expect(game.invariants[chain.at(-1).name](engine.state)).toBe(false);
    }
  });

  test('says so if its time runs out before its work is done', async () => {
    const slow = 'process.cpuUsage = () => ({ user: (globalThis.used = (globalThis.used ?? 0) + 1e6) });';
    const { check, run } = project(counter('', slow));
    expect(await check('--runs', '1', '--search', '1')).toMatchObject({
      code: 0,
      cutShort: [expect.stringContaining('ran out of time'), expect.anything()],
    });
    expect((await run('find', 'game.ts', 'n < 0')).stdout).toContain('ran out of time');
  });

  test('gives the same report on one process as on three', async () => {
    const args = ['--runs', '8', '--search', '0.1', '--seed', '5', '--workers'];
    const [one, three] = [await checkDeep('keep', ...args, '1'), await checkDeep('keep', ...args, '3')];
    expect(one.faults.length).toBeGreaterThan(2);
    expect(three).toEqual(one);
  });
});

describe.concurrent('behind a lock that only the search opens', () => {
  /** `prize` is a rule's body, which runs once the lock is open. */
  const locked = (prize: string, more = '') =>
    counter(
      `setup: () => ({ n: 0, list: [2, 1] }),
      rules: {
        Press: ({ key }, { state }) => ({ effects: [{ type: 'Added', by: key === CODE[state.n] ? 1 : -state.n }] }),
        Open(_, { state, derived }) { if (state.n < CODE.length) return { rejected: 'shut' }; ${prize}; return { effects: [{ type: 'Opened' }] }; },
      },
      apply: { Added: (state, { by }) => { state.n += by; }, Opened: (state) => { state.list = [state.list.length]; } },
      moves: () => [...[0, 1, 2, 3, 4, 5, 6, 7].map((key) => ({ type: 'Press', key })), { type: 'Open' }], ${more}`,
      'const CODE = [3, 7, 1, 4, 0, 6, 2, 5]; let opened = 0;',
    );

  test.each([
    ['IMPURE', 'state.list.sort()', ''],
    ['STALE_DERIVE', 'derived.size', `derives: { size: { run: (state) => state.list.length, on: ['Added'] } },`],
    ['NONDETERMINISM', `if (Math.random() < 0.01) return { rejected: 'jammed' }`, ''],
    ['NONDETERMINISM', `if (++opened % 2 === 0) return { rejected: 'jammed' }`, ''],
    ['BAD_VALUE', `return { effects: [{ type: 'Opened', then() {} }] }`, ''],
    ['GAME_THREW', '', `view: ({ state }) => ({ kind: 'grid', rows: [state.list[1].toFixed()] }),`],
    [
      'STUCK',
      '',
      `moves: ({ state }) => (state.n === 8 ? [] : [0, 1, 2, 3, 4, 5, 6, 7].map((key) => ({ type: 'Press', key }))), outcome: () => null,`,
    ],
    ['TIMEOUT', 'for (;;);', ''],
  ])('%s is found: %s', async (code, prize, more) => {
    const { faults } = await project(locked(prize, more)).check(
      '--runs',
      '1',
      '--steps',
      '30',
      '--search',
      '0.05',
      '--timeout',
      '2',
    );
    expect(faults.map(summary)).toEqual([expect.stringMatching(new RegExp(`^${code} \\w+:( Press){8}( Open)?$`))]);
  });
});
