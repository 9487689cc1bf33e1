import { join } from 'node:path';
import { expect, test } from 'vitest';
import { earn, spawn, writeZoo, ZOO } from '../game-host/zoo-game.ts';
import { scratch, vera } from './vera.ts';

const HIT = { type: 'Hit', index: 0 };

async function record(game: string, name: string, commands: object[]): Promise<string> {
  const out = join(game, `../${name}.vera.jsonl`);
  await vera(['run', game, '--commands', '-', '--out', out], { input: JSON.stringify(commands) });
  return out;
}

const json = async (...args: string[]) => JSON.parse((await vera([...args, '--json'])).stdout);

test('diff pairs two files by their commands, and lists the later steps that play differently', async () => {
  const game = writeZoo(scratch());
  const commands = [spawn('rat'), spawn('wolf'), earn(1), ...Array(22).fill(HIT), earn(2)];
  const whole = await record(game, 'whole', commands);
  const noWolf = await record(game, 'no-wolf', commands.toSpliced(1, 1));
  const answer = await json('diff', whole, noWolf, '--all');
  expect(answer).toMatchObject({ step: 2, kind: 'extra', a: spawn('wolf'), b: null, more: false });
  expect(answer.state).toEqual([{ op: 'remove', path: 'field[0]', before: { id: 'wolf', hp: 10 } }]);
  expect(answer.later.map(({ first, second }) => [first, second])).toEqual(
    Array.from({ length: 22 }, (_, i) => [i + 4, i + 3]),
  );
  const { stdout, code } = await vera(['diff', whole, noWolf]);
  expect([code, stdout.match(/^ {2}\d+ \/ \d+ /gm).length]).toEqual([1, 20]);
  expect(stdout).toContain('Only the first has Spawn id "wolf", as step 2.');
  expect(stdout).toContain('--all lists every one');

  const richer = await record(game, 'richer', [...commands.with(2, earn(7)), earn(3), earn(4)]);
  expect(await json('diff', whole, richer)).toMatchObject({
    ...{ step: 3, kind: 'command' },
    later: [{ first: null, second: 27, summary: 'The first ends after step 26, and the second goes on to step 28.' }],
  });
});

test('replay --all goes on past a changed start', async () => {
  const folder = scratch();
  const trace = await record(writeZoo(folder), 'run', [earn(1), spawn('rat'), HIT, earn(2)]);
  const game = writeZoo(folder, ZOO.replace('gold: 0', 'gold: 50').replace('hp -= 1', 'hp -= 3'));
  expect(await json('replay', trace, '--game', game, '--all')).toMatchObject({
    ...{ step: 0, kind: 'state' },
    later: [{ first: 3, second: 3, kind: 'change' }],
  });
});
