import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { machineOf } from '../../src/core/engine.ts';
import { createRng } from '../../src/core/index.ts';
import { History } from '../../src/history/history.ts';
import { attach } from '../../src/live/index.ts';
import { record } from '../../src/record/index.ts';
import { decodeHeader } from '../../src/trace/read.ts';
import { parse } from '../../src/values/encode.ts';
import { jsonLines, ROOT, scratch, vera } from '../cli/vera.ts';
import { eventually } from '../server/debugger.ts';
import { attached, earn, GAME_SOURCE, listen, newEngine, standIn, warnings } from './helpers.ts';

const outFile = () => join(scratch(), 'run.vera.jsonl');
const stateIn = async (file) => parse((await vera(['state', file, '--json'])).stdout);
const savedState = (engine) => structuredClone(machineOf(engine).store.raw);
/** Each step as the number of steps that it stands for; a gap's is negative. */
const shapeOf = (file) =>
  jsonLines(readFileSync(file, 'utf8'))
    .slice(1)
    .map((step) => -step.edit?.gap || 1);

function script(body: string, flags: string[] = []) {
  const source = `import { createEngine } from 'vera-kit'; import { attach } from 'vera-kit/live';
    const game = ${GAME_SOURCE}; ${body}`;
  return promisify(execFile)(process.execPath, [...flags, '--input-type=module', '-e', source], { cwd: ROOT });
}

describe.each([true, false])('with checked: %s', (checked) => {
  test('attaching in mid-game gives the trace that recording a twin does', async () => {
    const out = outFile();
    const { address } = await listen(['--out', out]);
    const [engine, twin] = [newEngine(checked), newEngine(checked)];
    for (const each of [engine, twin]) earn(each, 5);
    const [live, recording] = [attached(engine, address), record(twin)];
    for (const each of [engine, twin]) {
      earn(each, 3);
      each.dispatch({ type: 'Refuse' });
      expect(() => each.dispatch({ type: 'Throw' })).toThrow('broken');
      each.edit('gift', (state) => (state.gold += 5));
    }
    expect(await live.stop()).toBe(true);
    expect(readFileSync(out, 'utf8')).toBe(recording.text());
    expect(engine.save()).toBe(twin.save());
  });

  test('a restarted debugger has the same address, a gap, the right state, and a trace that replays', async () => {
    const out = outFile();
    const first = await listen(['--out', out]);
    const engine = newEngine(checked);
    const live = attached(engine, first.address);
    earn(engine, 4);
    await live.flush();
    await first.stop('SIGKILL');
    expect(await live.flush()).toBe(false);
    earn(engine, 2);
    const second = await listen(['--out', out], first.home);
    expect(second.address).toBe(first.address);
    await eventually(() => expect(live.connected).toBe(true));
    earn(engine, 3);
    await live.flush();

    const next = out.replace('run.', 'run-2.');
    expect(shapeOf(out)).toEqual([1, 1, 1, 1]);
    expect(shapeOf(next)).toEqual([-4, 1, 1, 1, 1, 1]);
    expect(await stateIn(next)).toEqual(savedState(engine));
    const game = join(scratch(), 'game.js');
    writeFileSync(game, `export default ${GAME_SOURCE}`);
    expect(await vera(['replay', next, '--game', game])).toMatchObject({ code: 0 });
    expect((await vera(['show', next])).stdout).toMatch(/gap: \d steps not received/);
  });

  test('requests and answers that are lost on the way never repeat a step or spoil a state', async () => {
    const out = outFile();
    const { address } = await listen(['--out', out]);
    const luck = createRng(checked ? 1 : 2);
    const lossy = await standIn(async (request, response) => {
      const body = await text(request);
      if (luck.chance(0.2)) return request.socket.destroy();
      const answer = await fetch(address + request.url.slice(request.url.indexOf('?')), { method: 'POST', body });
      if (luck.chance(0.2)) request.socket.destroy();
      else response.writeHead(answer.status).end();
    });
    const engine = newEngine(checked);
    const live = attached(engine, lossy);
    const states = [savedState(engine)];
    for (let i = 1; i <= 150; i++) {
      earn(engine, 1);
      states.push(savedState(engine));
      if (i % 3 === 0) await live.flush();
    }
    await eventually(async () => expect(await live.flush()).toBe(true));

    const [header, ...lines] = readFileSync(out, 'utf8').trim().split('\n');
    const history = new History(decodeHeader(header));
    for (const line of lines) history.append(line);
    let taken = 0;
    shapeOf(out).forEach((count, i) =>
      expect(history.stateAt({ step: i + 1 })).toEqual(states[(taken += Math.abs(count))]),
    );
    expect(taken).toBe(150);
    expect(lines).toHaveLength(150);
  });

  test('a script that never awaits delivers its steps and ends', async () => {
    const { address, events } = await listen();
    const { stdout } = await script(`Date.now = () => 0;
      const engine = createEngine(game, { checked: ${checked} });
      attach(engine, '${address}');
      for (let i = 0; i < 20; i++) engine.dispatch({ type: 'Earn' });
      console.log(engine.state.gold);`);
    await eventually(() => expect(events.at(-1)).toEqual({ event: 'disconnected', run: 1 }));
    const steps = events.filter(({ event }) => event === 'step');
    expect(steps).toHaveLength(20);
    expect(steps[19].effects[0].changes[0]).toMatchObject({ path: 'gold', after: Number(stdout) });
  });
});

test.each([
  ['an uncaught error', `engine.dispatch({ type: 'Throw' })`, 1, ['Earn', 'Earn', 'Throw']],
  ['process.exit', 'process.exit(7)', 7, ['Earn', 'Earn']],
])('the last steps arrive after %s', async (_, ending, code, types) => {
  for (const wait of ['', 'await link.flush();']) {
    const { address, events } = await listen();
    const ended = script(`const engine = createEngine(game); const link = attach(engine, '${address}');
      engine.dispatch({ type: 'Earn' }); ${wait} engine.dispatch({ type: 'Earn' }); ${ending};`);
    await expect(ended).rejects.toMatchObject({ code });
    await eventually(() => expect(events.flatMap(({ command }) => command?.type ?? [])).toEqual(types));
  }
});

test('a write from outside after the last step arrives too', async () => {
  const { address, events } = await listen();
  await script(`const engine = createEngine(game); const link = attach(engine, '${address}');
    engine.dispatch({ type: 'Earn' }); await link.flush(); engine.state.note = 'last';`);
  const names = () => events.flatMap(({ command, edit }) => command?.type ?? edit ?? []);
  await eventually(() => expect(names()).toEqual(['Earn', 'written outside any step']));
});

test('a write from outside arrives once, as an edit between its two steps', async () => {
  warnings();
  const out = outFile();
  const engine = newEngine(false);
  const live = attached(engine, (await listen(['--out', out])).address);
  for (const note of ['a', 'b']) {
    earn(engine, 1);
    await live.flush();
    engine.state.note = note;
  }
  expect(await live.stop()).toBe(true);
  const steps = jsonLines(readFileSync(out, 'utf8')).slice(1);
  expect(steps.map(({ edit }) => edit?.changes)).toEqual([
    undefined,
    [['set', ['note'], '', 'a']],
    undefined,
    [['set', ['note'], 'a', 'b']],
  ]);
});

test('a script ends quietly when the debugger is absent, hangs or drops the connection', async () => {
  const addresses = [await standIn(), await standIn(() => {}), await standIn((request) => request.socket.destroy())];
  const play = (address) =>
    script(`const engine = createEngine(game); attach(engine, '${address}');
      for (let i = 0; i < 5; i++) { engine.dispatch({ type: 'Earn' }); await new Promise((go) => setTimeout(go, 30)); }
      console.log(engine.save());`);
  const [unattached, ...results] = await Promise.all(['', ...addresses].map(play));
  for (const result of results) expect(result).toEqual({ stdout: unattached.stdout, stderr: '' });
});

test('steps that outrun the debugger become a gap in the middle, and the newest still arrive', async () => {
  const out = outFile();
  const { address } = await listen(['--out', out]);
  const engine = newEngine();
  const live = attached(engine, address);
  earn(engine, 1);
  await live.flush();
  for (let i = 0; i < 120; i++) engine.dispatch({ type: 'Note', size: 100_000 });
  earn(engine, 2);
  await eventually(async () => expect(await live.flush()).toBe(true));
  const shape = shapeOf(out);
  expect(shape.filter((count) => count < 0)).toHaveLength(1);
  expect(shape.reduce((sum, count) => sum + Math.abs(count), 0)).toBe(123);
  expect([shape[0], ...shape.slice(-10)]).toEqual(Array(11).fill(1));
  expect(await stateIn(out)).toEqual(savedState(engine));
});

test('memory stays bounded with no debugger, and a dropped engine is freed', async () => {
  const { stdout } = await script(
    `let engine = createEngine(game); attach(engine, '${await standIn()}');
    for (let i = 0; i < 600; i++) engine.dispatch({ type: 'Note', size: 100_000 });
    const held = () => (gc(), process.memoryUsage().heapUsed / 2 ** 20);
    const playing = held();
    const state = new WeakRef(engine.state);
    engine = undefined;
    for (let i = 0; i < 100 && state.deref(); i++) { await new Promise((go) => setTimeout(go, 100)); held(); }
    console.log(JSON.stringify({ playing, freed: !state.deref() }));`,
    ['--expose-gc'],
  );
  expect(JSON.parse(stdout).playing).toBeLessThan(40);
  expect(JSON.parse(stdout).freed).toBe(true);
});

test('a bad value that was written outside apply gives one warning, and the run starts once it is gone', async () => {
  const warn = warnings();
  const out = outFile();
  const engine = newEngine(false);
  engine.state.note = () => {};
  const live = attached(engine, (await listen(['--out', out])).address);
  earn(engine, 1);
  await live.flush();
  engine.dispatch({ type: 'Note', size: 1 });
  await live.flush();
  earn(engine, 1);
  await live.flush();
  expect(await stateIn(out)).toEqual(savedState(engine));
  expect(warn.mock.calls).toEqual([[expect.stringContaining('note is a function')]]);
});

test('a bad value that an effect stores is a failed step of a default engine’s recording', () => {
  const engine = newEngine(false);
  const recording = record(engine);
  expect(() => engine.dispatch({ type: 'Spoil' })).toThrow('note is a function');
  earn(engine, 1);
  expect(jsonLines(recording.text()).map(({ error }) => error?.code)).toEqual([undefined, 'BAD_VALUE', undefined]);
});

test('a wrong token or address is told once', async () => {
  const warn = warnings();
  const { address, events } = await listen();
  const live = attached(newEngine(), `${address}x`);
  expect([await live.flush(), await live.flush(), await attach(newEngine(), 'here').flush()]).toEqual([
    false,
    false,
    false,
  ]);
  expect(warn.mock.calls).toEqual([
    [expect.stringContaining('token is wrong')],
    [expect.stringContaining('not attached')],
  ]);
  expect(events).toHaveLength(1);
});
