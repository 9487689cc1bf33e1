import { appendFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { headerOf } from '../../src/record/watch.ts';
import { encodeHeader } from '../../src/trace/write.ts';
import { LARGEST_REQUEST } from '../../src/live/protocol.ts';
import { record } from '../../src/record/index.ts';
import { ROOT, scratch, vera } from '../cli/vera.ts';
import { eventually, launch, refusal } from '../server/debugger.ts';
import { attached, earn, GAME_SOURCE, listen, newEngine } from './helpers.ts';

function traceLines(steps: number, skipped = 0): string[] {
  const engine = newEngine();
  earn(engine, skipped);
  const recording = record(engine);
  earn(engine, steps);
  return recording.text().split(/(?<=\n)/);
}

function gameFile(): string {
  const path = join(scratch(), 'game.js');
  writeFileSync(path, `export default ${GAME_SOURCE}`);
  return path;
}

const stepsOf = (app) => app.status().session?.branches.map(({ steps }) => steps);

test('the endpoint takes steps only, and neither token opens the other door', async () => {
  const app = await launch([]);
  const { address } = app.status().live;
  const [header, ...steps] = traceLines(3);
  const post = async (url, body) => (await fetch(url, { method: 'POST', body })).status;
  const token = address.split('/').at(-1);
  const query = '?run=a&from=0';

  expect(await post(`${address.replace(token, new URL(app.url).pathname.slice(1, -1))}${query}`, header)).toBe(403);
  expect(await post(new URL(`/${token}/upload?name=x`, app.url), header)).toBe(403);
  for (const path of ['/rpc', '/upload', '/export']) expect(await post(`${address}${path}${query}`, header)).toBe(403);
  expect((await fetch(address)).status).toBe(405);
  const rebound = await new Promise((resolve) =>
    request(address + query, { method: 'POST', headers: { host: 'game.test' } }, resolve).end(header),
  );
  expect(rebound.statusCode).toBe(403);
  expect(await post(address, header)).toBe(400);
  expect(await post(address + query, steps[0])).toBe(409);
  expect(await post(address + query, header.replace('"version":1', '"version":9'))).toBe(422);
  expect(await post(address + query, Buffer.alloc(LARGEST_REQUEST + 1, 32))).toBe(422);
  expect((await app.rpc.status()).session).toBeUndefined();

  expect(await post(address + query, header + steps[0])).toBe(204);
  expect(await post(address + query, header + steps[0] + steps[1])).toBe(204);
  expect(await post(`${address}?run=a&from=2`, '{"turn":')).toBe(422);
  expect(await post(`${address}?run=a&from=3`, steps[2])).toBe(409);
  expect(await app.exported()).toBe(header + steps[0] + steps[1]);
});

test('runs arrive beside an open game, get its view, and are not written to by the window', async () => {
  const app = await launch([gameFile()]);
  await app.send('Earn', 'Earn');
  const engines = [newEngine(), newEngine()];
  const links = [];
  for (const [i, engine] of engines.entries()) {
    links.push(attached(engine, app.status().live.address));
    earn(engine, 3 + i);
    await links[i].flush();
  }
  await links[1].stop();
  await eventually(() => expect(app.branch(2).feed).toEqual({ source: 'game', connected: false }));
  expect([stepsOf(app), app.status().session.branch]).toEqual([[2, 3, 4], 0]);

  await app.rpc.selectBranch(1);
  expect((await app.rpc.scene(1, { step: 3 })).view.stats[0].value).toBe(engines[0].state.gold);
  await app.send('Earn');
  earn(engines[0], 1);
  await links[0].flush();
  await eventually(() => expect(stepsOf(app)).toEqual([2, 4, 4, 4]));
  expect(await app.exported(3)).toBe(await app.exported(1));
});

test('play goes on from beyond a gap as the game itself does', async () => {
  const app = await launch([gameFile()]);
  const engine = newEngine(false);
  /** What a game sends that has taken this many steps and can deliver none of them: its state alone. */
  const sendState = (from: number, turn: number) =>
    fetch(`${app.status().live.address}?run=one&from=${from}`, {
      method: 'POST',
      body: JSON.stringify({ ...JSON.parse(encodeHeader(headerOf(engine))), turn }),
    });
  await sendState(0, 0);
  for (const command of [{ type: 'Earn' }, { type: 'Earn' }, { type: 'Refuse' }, { type: 'Note', size: 1 }])
    engine.dispatch(command);
  await sendState(4, 3);
  await app.rpc.selectBranch(1);
  expect((await app.rpc.steps(1, 0, 9)).rows).toMatchObject([{ gap: 4, turn: 3 }]);
  expect((await app.rpc.timeline(1, 0, 9, 9)).gaps).toEqual([{ at: 0, step: 1 }]);
  const { turn } = await app.send('Earn');
  earn(engine, 1);
  expect([turn, (await app.state()).gold]).toEqual([3, engine.state.gold]);
});

test("another game's run is not given to the game that is open", async () => {
  const app = await launch([join(ROOT, 'fixtures/games/starter/game.ts')]);
  await attached(newEngine(), app.status().live.address).flush();
  await app.rpc.selectBranch(1);
  expect((await refusal(app.rpc.scene(1, { step: 0 }))).message).toContain('another game');
});

test('a run outlives a killed debugger', async () => {
  const { address, home, stop } = await listen();
  const engine = newEngine();
  const live = attached(engine, address);
  earn(engine, 3);
  await live.stop();
  await stop('SIGKILL');
  const app = await launch([], { home });
  await app.rpc.recover(app.status().recoverable[0].id);
  expect(await app.exported()).toBe(traceLines(3).join(''));
});

test('a second debugger takes another port, and a port that was asked for is not swapped', async () => {
  const first = await listen();
  expect((await listen([], first.home)).address).not.toBe(first.address);
  const refused = await vera(['listen', '--headless', '--port', new URL(first.address).port], {
    env: { VERA_HOME: first.home },
  });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('Cannot listen on port') });
});

test('a followed file may be absent, half written, truncated, damaged and replaced', async () => {
  const path = join(scratch(), 'later', '..', 'run.vera.jsonl');
  const app = await launch(['--follow', path, '--game', gameFile()]);
  const shows = (steps) => eventually(() => expect(stepsOf(app)).toEqual(steps));
  const lines = traceLines(4);
  writeFileSync(path, `\ufeff${lines[0].slice(0, 20)}`);
  appendFileSync(path, `${lines[0].slice(20)}\n${lines[1]}`.replaceAll('\n', '\r\n') + lines[2].slice(0, 30));
  await shows([1]);
  appendFileSync(path, lines[2].slice(30) + lines[3].trimEnd());
  await shows([3]);
  appendFileSync(path, `\n${lines[4]}`);
  await shows([4]);
  await eventually(() => expect(app.status().session.game?.hasView).toBe(true));

  writeFileSync(path, traceLines(2, 1).join(''));
  await shows([4, 2]);
  appendFileSync(path, 'not a step\n');
  await eventually(() => expect(app.status().live.fileProblem).toMatch(/damaged at line 4/));
  await eventually(() => expect(app.stderr()).toMatch(/damaged at line 4/));
  writeFileSync(`${path}.new`, traceLines(9, 2).join(''));
  renameSync(`${path}.new`, path);
  await shows([4, 2, 9]);
  expect(app.status().live.fileProblem).toBeUndefined();
  expect(await app.exported(0)).toBe(lines.join(''));
});

test('a packed file is followed', async () => {
  const path = join(scratch(), 'run.vera.jsonl.gz');
  const lines = traceLines(2);
  writeFileSync(path, gzipSync(lines[0] + lines[1]));
  const app = await launch(['--follow', path]);
  await eventually(() => expect(stepsOf(app)).toEqual([1]));
  appendFileSync(path, gzipSync(lines[2]));
  await eventually(() => expect(stepsOf(app)).toEqual([2]));
});

test("a Rust game's printed entries are followed", async () => {
  const path = join(scratch(), 'game.log');
  const lines = readFileSync(join(ROOT, 'fixtures/rust/kill-chain.serde.jsonl'), 'utf8').split(/(?<=\n)/);
  writeFileSync(path, `Starting\n${lines.slice(0, 3).join('')}`);
  const app = await launch(['--follow', path]);
  await eventually(() => expect(app.branch().effects).toBe(3));
  appendFileSync(path, lines.slice(3).join(''));
  await eventually(() => expect(app.branch().effects).toBe(lines.length));
});
