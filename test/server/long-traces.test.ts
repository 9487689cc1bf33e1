import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LONG_RUN } from '../../src/session/confirm.ts';
import { scratch, vera } from '../cli/vera.ts';
import { eventually, launch, refusal } from './debugger.ts';

/** It notes each time that it plays its 100th step. There it also waits for as long as the file `hold` exists. */
const gameText = (rule = '1') => `import { appendFileSync, existsSync } from 'node:fs';
export default {
  name: 'count',
  setup: () => ({ n: 0 }),
  rules: { Add(_command, { state }) {
    if (state.n === 99) {
      console.log('the hundredth');
      appendFileSync(new URL('plays', import.meta.url), '.');
      while (existsSync(new URL('hold', import.meta.url)));
    }
    return { effects: [{ type: 'Count.Add', by: ${rule} }] };
  } },
  apply: { 'Count.Add': (state, { by }) => void (state.n += by) },
  moves: () => [{ type: 'Add' }],
};`;

async function recorded() {
  const [folder, home] = [scratch(), scratch()];
  const [game, trace] = [join(folder, 'game.mjs'), join(folder, 'run.vera.jsonl')];
  writeFileSync(game, gameText());
  await vera(['run', game, '--random', String(LONG_RUN), '--out', trace], { env: { VERA_HOME: home } });
  const open = () => launch([trace, '--game', game, '--timeout', '60'], { home });
  const plays = () => readFileSync(join(folder, 'plays'), 'utf8').length;
  const replayCode = async (input: string) => (await vera(['replay', '-', '--game', game], { input })).code;
  return { folder, home, game, trace, open, plays, replayCode };
}

test('a long trace that vera run wrote is played on with no replay, unless the file has changed', async () => {
  const { trace, open, plays, replayCode } = await recorded();
  const first = await open();
  await first.send('Add');
  expect([plays(), first.branch().id, await first.state()]).toEqual([1, 0, { n: LONG_RUN + 1 }]);
  expect(await replayCode(await first.exported())).toBe(0);

  writeFileSync(trace, readFileSync(trace, 'utf8').replace('"by":1', '"by":7'));
  const second = await open();
  await second.send('Add');
  expect(second.branch().reloaded).toEqual({ old: 0, firstDifference: 1 });
});

test('on other code it is checked unasked and in silence, once, and the wait can be cancelled', async () => {
  const { folder, home, game, open, plays } = await recorded();
  writeFileSync(game, `${gameText()} // A comment.`);
  rmSync(join(home, 'trace-versions.json'));
  writeFileSync(join(folder, 'hold'), '');
  const { rpc, status, branch, send, printed } = await open();
  await eventually(() => expect(plays()).toBe(2));
  expect((await rpc.scene(0, { step: 5 })).moveCount).toBe(1);
  const waiting = refusal(send('Add'));
  await eventually(() => expect(status().progress?.label).toContain('Checking'));
  await rpc.cancel();
  expect([(await waiting).code, branch().steps]).toEqual(['CANCELLED', LONG_RUN]);
  rmSync(join(folder, 'hold'));
  expect([(await send('Add')).step, branch().id, printed]).toEqual([LONG_RUN + 1, 0, []]);

  await eventually(() => expect(existsSync(join(home, 'trace-versions.json'))).toBe(true));
  await (await open()).send('Add');
  expect(plays()).toBe(2);
});

test('code that differs only at the last step gives a new branch from there', async () => {
  const { game, open, replayCode } = await recorded();
  writeFileSync(game, gameText(`state.n === ${LONG_RUN - 1} ? 5 : 1`));
  const { rpc, branch, send, exported } = await open();
  await rpc.send({ type: 'Add' }, LONG_RUN - 1);
  expect(branch().reloaded).toBeUndefined();
  await rpc.selectBranch(0);
  await send('Add');
  expect(branch().reloaded).toEqual({ old: 0, firstDifference: LONG_RUN });
  for (const id of [1, 2]) expect(await replayCode(await exported(id))).toBe(0);
});
