import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, vera } from '../cli/vera.ts';
import { writeFiles } from '../game-host/faulty-game.ts';
import { launch, refusal } from './debugger.ts';

/** A counter that goes up by 1 to 3, whose rule runs `atTwenty` from there on. */
function counter(atTwenty: string, more = '') {
  const folder = scratch();
  writeFiles(folder, {
    'game.js': `export default { name: 'counter', setup: () => ({ count: 0 }),
      rules: { Add({ by }, { state }) { if (state.count >= 20) { ${atTwenty} } return { effects: [{ type: 'Add', by }] }; } },
      apply: { Add: (state, { by }) => void (state.count += by) },
      moves: () => [1, 2, 3].map((by) => ({ type: 'Add', by })), ${more} };`,
  });
  return join(folder, 'game.js');
}

test.each([
  ['all of them', '', undefined],
  ['up to an error', 'throw new Error("no");', 'failure'],
  ['up to the death of the process', 'process.kill(process.pid, "SIGKILL");', 'failure'],
])('the window plays the moves of vera run --random, %s', async (_, atTwenty, end) => {
  const game = counter(atTwenty);
  const out = `${game}.vera.jsonl`;
  await vera(['run', game, '--seed', '7', '--random', '300', '--out', out]);
  const { rpc, exported } = await launch([game, '--seed', '7']);
  expect((await rpc.playRandom(300)).end).toBe(end);
  expect(await exported()).toBe(readFileSync(out, 'utf8'));
});

test('random play stops at an outcome though moves are still offered, and repeats from the same step', async () => {
  const { rpc, state, status, exported } = await launch([
    counter('', 'outcome: ({ count }) => (count >= 20 ? 0 : null)'),
  ]);
  const { step, end } = await rpc.playRandom(100);
  expect([end, (await state(step - 1)).count < 20, (await state()).count >= 20]).toEqual(['outcome', true, true]);
  expect(await rpc.playRandom(5)).toMatchObject({ played: 0, step, end: 'outcome' });
  expect(status().session.branches).toHaveLength(1);
  const [first, second] = [await rpc.playRandom(4, 2), await rpc.playRandom(4, 2)];
  expect([first.played, second.branch - first.branch]).toEqual([4, 1]);
  expect(await exported(first.branch)).toBe(await exported(second.branch));
  for (const count of [0, 1.5, 1e6 + 1]) expect((await refusal(rpc.playRandom(count))).message).toContain('from 1 to');
});
