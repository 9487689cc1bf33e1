import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { jsonLines, scratch, vera } from '../cli/vera.ts';
import { RULES, writeGame } from '../game-host/faulty-game.ts';
import { eventually, isRunning, launch, refusal } from './debugger.ts';

async function recorded(steps = 20) {
  const folder = scratch();
  const [game, trace] = [writeGame(folder), join(folder, 'run.vera.jsonl')];
  await vera(['run', game, '--random', String(steps), '--out', trace]);
  return { folder, game, trace, text: readFileSync(trace, 'utf8') };
}

test('a trace opens without its game, and with it plays on, leaving the file alone', async () => {
  const { folder, game, trace, text } = await recorded();
  const { rpc, send, state, status, branch, exported } = await launch([trace]);
  expect([status().session.game, branch().steps]).toEqual([undefined, 20]);
  expect((await refusal(rpc.send({ type: 'Add' }))).message).toContain('Attach');

  await rpc.attachGame(game);
  const { count } = await state();
  expect((await rpc.scene(0, { step: 20 })).view.rows).toEqual([String(count)]);
  await send('Add');
  expect((await state()).count).toBe(count + 1);
  expect(readFileSync(trace, 'utf8')).toBe(text);

  const path = await rpc.exportTo(0, join(folder, 'out.vera.jsonl.gz'));
  expect(String(gunzipSync(readFileSync(path)))).toBe(await exported());
  expect(await refusal(rpc.exportTo(0, game))).toMatchObject({ code: 'BAD_INPUT' });
  expect((await vera(['replay', path, '--game', game])).code).toBe(0);
  expect((await rpc.compare(0, await rpc.addComparison(trace))).pair).toEqual({ a: 21, b: 20, only: 'a' });
});

test('uploads open, and a bad one leaves what was open', async () => {
  const { text } = await recorded(3000);
  const { upload, status, branch, exported } = await launch([]);
  await upload(gzipSync(text));
  expect(await exported()).toBe(text);
  for (const [body, message] of [
    ['', 'empty'],
    ['{"a":1}', 'another kind'],
    [text.replace('\n', '\n{oops}\n'), 'line 2'],
  ]) {
    expect((await refusal(upload(body))).message).toContain(message);
    expect(branch().steps).toBe(3000);
  }
  await upload(text.slice(0, -20));
  await eventually(() =>
    expect([branch().steps, status().session.notices]).toEqual([2999, [expect.stringContaining('cut short')]]),
  );
});

test('first launch offers the examples, recent files and a picker', async () => {
  const { folder, trace } = await recorded(1);
  const first = await launch([trace]);
  await first.rpc.setPreference('watches', new Set(['count']));
  await first.stop();
  const { rpc, status } = await launch([], { home: first.home });
  const { recent, examples } = await rpc.home();
  expect([recent.map(({ path }) => path), await rpc.earlierRuns()]).toEqual([[trace], []]);
  expect(await rpc.preferences()).toEqual({ watches: new Set(['count']) });
  expect((await rpc.folder(folder)).entries.map(({ kind }) => kind)).toEqual(['folder', 'game', 'trace']);
  await rpc.openExample(examples[1].name);
  expect(await refusal(rpc.open(join(folder, 'none.ts')))).toMatchObject({ code: 'BAD_INPUT' });
  expect(status().session.name).toBe('dungeon');
});

test('after a kill in the middle of an endless loop, no process is left and the history is offered again', async () => {
  const folder = scratch();
  const rules = RULES.replace('for (;;) {}', 'console.log(process.pid); for (;;) {}');
  const game = writeGame(folder, { 'parts/rules.ts': rules });
  const first = await launch([game, '--timeout', '600']);
  await first.send('Roll', 'Roll', 'Roll');
  await first.rpc.send({ type: 'Add' }, 1);
  const texts = [await first.exported(0), await first.exported(1)];
  expect((await launch([], { home: first.home })).status().recoverable).toEqual([]);
  void first.rpc.send({ type: 'Spin' });
  await eventually(() => expect(first.printed).toHaveLength(1));
  await first.stop('SIGKILL');
  await eventually(() => expect(isRunning(Number(first.printed[0].text))).toBe(false));

  const { rpc, status, exported, send } = await launch([], { home: first.home });
  expect(status().recoverable).toMatchObject([{ name: 'counter', crashed: true }]);
  await rpc.recover(status().recoverable[0].id);
  expect([await exported(0), await exported()]).toEqual(texts);
  expect([(await send('Add')).step, status().recoverable]).toEqual([3, []]);
});

test.each([
  [['none.ts'], 'no game module'],
  [['none.vera.jsonl'], 'Cannot read'],
  [['package.json'], 'another kind of JSON'],
  [['a.ts', '--game', 'b.ts'], 'goes with a trace'],
])('vera open %j is refused', async (args, message) => {
  const { code, stderr } = await vera(['open', '--no-launch', ...args], { env: { VERA_HOME: scratch() } });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('a home that cannot be written is the user’s to mend, and is named', async () => {
  const game = writeGame(scratch());
  const { code, stderr } = await vera(['open', '--no-launch', game], { env: { VERA_HOME: game } });
  expect([code, stderr]).toEqual([2, expect.stringContaining('VERA_HOME can name another folder')]);
});

test('filters, watches and breakpoints work on a trace with no game', async () => {
  const { trace, text } = await recorded();
  const { rpc, state } = await launch([trace]);
  const steps = jsonLines(text).slice(1);
  const rolls = steps.flatMap(({ command }, i) => (command.type === 'Roll' ? [i + 1] : []));
  expect((await rpc.steps(0, 0, 99, 'source:Roll')).rows.map(({ step }) => step)).toEqual(rolls);
  expect(await rpc.checkFilter('source:Rol', 0)).toContain('Roll');
  expect(await refusal(rpc.checkFilter('turn>'))).toMatchObject({ code: 'BAD_INPUT' });

  const { log } = await state();
  expect((await rpc.plot(0, 'count', 0, 40, 20)).last).toEqual(log);
  const hit = await rpc.nextBreak(0, { step: 0 }, 1, ['count > 20']);
  expect(hit.cursor.step).toBe(log.findIndex((count) => count > 20) + 1);
});
