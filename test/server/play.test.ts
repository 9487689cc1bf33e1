import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from '../../src/values/encode.ts';
import { scratch, vera } from '../cli/vera.ts';
import { GAME, marked, writeGame } from '../game-host/faulty-game.ts';
import { eventually, launch, refusal } from './debugger.ts';

const add = (by) => ({ type: 'Add', by });

test('a command becomes a step, and the game answers at any cursor', async () => {
  const { rpc, send, status, printed } = await launch([writeGame(scratch()), '--seed', '7']);
  const { game, branches } = status().session;
  expect(branches).toMatchObject([{ name: 'main', seed: '7', steps: 0 }]);
  expect(game.commands[0]).toMatchObject({
    type: 'Add',
    schema: { properties: { by: { type: 'integer', minimum: 1 } } },
  });

  const step = await send(add(2), 'Refuse', add(5));
  expect(step.effects.map(({ effect }) => effect)).toEqual([
    { type: 'Count.Add', by: 5 },
    { type: 'Log.Push', count: 7 },
  ]);
  expect((await rpc.changes(0, { effect: 2 }, 0, 9)).rows).toMatchObject([
    { path: ['count'], before: { value: 2 }, after: { value: 7 } },
  ]);
  expect((await rpc.why(0, { step: 3 }, ['log', 1], 5)).writes[0].cursor.effect).toBe(3);

  for (const [at, count] of [
    [{ step: 3 }, 7],
    [{ step: 0 }, 0],
    [{ step: 3, effect: 2 }, 7],
    [{ step: 2 }, 2],
  ]) {
    const scene = await rpc.scene(0, at);
    expect([scene.view.rows, scene.moves[0].command]).toEqual([[String(count)], add((count % 3) + 1)]);
    expect(await rpc.value(0, { derived: at }, ['double', 'value'])).toBe(2 * count);
    expect((await rpc.children(0, { derived: at }, [], 0, 9)).rows).toMatchObject([
      { text: `{ value: ${2 * count} }` },
    ]);
  }

  await send({ type: 'Say', text: '<b>' });
  await eventually(() => expect(printed.map(({ text }) => text).sort()).toEqual(['raw', 'said <b>']));
  expect(printed.find(({ text }) => text !== 'raw').step).toBe(4);
});

test('the scene that is started with a command is given only for the end of that step, and is not made twice', async () => {
  const game = join(scratch(), 'game.mjs');
  writeFileSync(
    game,
    `let views = 0;
    export default {
      name: 'twice', setup: () => ({ n: 0 }),
      rules: { Go: () => ({ effects: [{ type: 'N.Up' }, { type: 'N.Up' }] }) },
      apply: { 'N.Up': (state) => void state.n++ },
      view: ({ state }) => ({ kind: 'grid', rows: [String(state.n), String(++views)] }),
    };`,
  );
  const { rpc } = await launch([game]);
  const rowsAfterSending = async (at, after) => {
    const { branch } = await rpc.send({ type: 'Go' }, after);
    return (await rpc.scene(branch, at)).view.rows;
  };
  expect(await rowsAfterSending({ step: 1 })).toEqual(['2', '1']);
  expect(await rowsAfterSending({ step: 2, effect: 2 })).toEqual(['3', '3']);
  expect(await rowsAfterSending({ step: 1 })).toEqual(['2', '5']);
  await rpc.send({ type: 'Go' });
  await rpc.restart('1');
  await rpc.sendAll([{ type: 'Go' }, { type: 'Nothing' }]);
  expect(await rowsAfterSending({ step: 3 })).toEqual(['4', '7']);
});

test('reads, locations and source come from the game, and other files are refused', async () => {
  const { rpc, send, state } = await launch([writeGame(scratch())]);
  await send(add(3), 'Roll', add(1));
  const { count } = await state(2);
  expect(await rpc.reads(0, 2, 0, 0, 9)).toEqual({
    total: 1,
    reads: [{ from: 'state', path: ['count'], value: 3 }],
  });
  expect((await rpc.reads(0, 2, 1, 0, 9)).reads[0].value).toBe(count);
  expect((await rpc.scene(0, { step: 1 })).view.rows).toEqual(['3']);

  const { rules, reactions, apply } = await rpc.locations();
  expect([rules.get('Add'), reactions.get('Count.Add').get('note'), apply.get('Count.Add')]).toEqual(
    ['Add', 'note', 'apply'].map(marked),
  );
  const { text } = await rpc.source(marked('note'));
  expect(text.split('\n')[marked('note').line - 1]).toContain('@note');
  expect(await refusal(rpc.source({ file: import.meta.filename, line: 1 }))).toMatchObject({ code: 'BAD_INPUT' });
});

// Filling the heap can take any time on a busy machine, so only the endless loop gets a limit that it can reach.
test.each([
  ['3', [['Spin', 'TIMEOUT', marked('spin')]]],
  [
    '600',
    [
      ['Throw', 'GAME_THREW', marked('Throw')],
      ['Exit', 'EXIT', marked('Exit')],
      ['Hoard', 'OUT_OF_MEMORY', { file: 'parts/rules.ts' }],
      ['Die', 'CRASH', {}],
      ['Echo', 'CASCADE_LIMIT', marked('again')],
      ['Sink', 'INVARIANT', marked('afloat')],
    ],
  ],
])(
  'every kind of failure is a step with its line, and play goes on as if it had not happened (%#)',
  async (limit, faults) => {
    const { rpc, send, state } = await launch([writeGame(scratch()), '--timeout', limit, '--memory', '150']);
    const clean = await launch([writeGame(scratch())]);
    for (const [type, code, place] of faults) {
      expect((await send(type)).error).toMatchObject({ code, ...place });
      const [ours, theirs] = [await send('Roll'), await clean.send('Roll')];
      expect([ours.turn, ours.effects]).toEqual([theirs.turn, theirs.effects]);
    }
    expect(await state()).toEqual(await clean.state());
    expect(await refusal(rpc.send({ kind: 'Add' }))).toMatchObject({ code: 'INVALID_COMMAND' });
  },
);

test('a command that hangs can be cancelled', async () => {
  const { rpc, send, status, state } = await launch([writeGame(scratch()), '--timeout', '600']);
  await send(add(2));
  const spinning = rpc.send({ type: 'Spin' });
  await eventually(() => expect(status().progress).toBeDefined());
  await rpc.cancel();
  expect(await refusal(spinning)).toMatchObject({ code: 'CANCELLED' });
  expect((await send(add(1))).step).toBe(2);
  expect((await state()).count).toBe(3);
});

test('a view that hangs is placed, and neither moves nor commands suffer', async () => {
  const game = writeGame(scratch(), { 'game.ts': GAME.replace(/view: .*,/, 'view() { while (true); },') });
  const { rpc, send } = await launch([game, '--timeout', '2']);
  expect(await rpc.scene(0, { step: 0 })).toMatchObject({
    viewProblem: { code: 'TIMEOUT', ...marked('view') },
    moveCount: 2,
  });
  expect((await send(add(1))).error).toBeUndefined();
});

test('the view, moves and reads stay right around steps of thousands of changes', async () => {
  const source = `export default {
    name: 'wide',
    setup: () => ({ cells: Array(3000).fill(0) }),
    rules: { Fill: (_, { state }) => ({ effects: [1, 2].map((by) => ({ type: 'Set', to: state.cells[9] + by })) }) },
    apply: { Set: (state, { to }) => void state.cells.fill(to) },
    moves: ({ state }) => [{ type: 'Fill', seen: state.cells[2999] }],
    view: ({ state }) => ({ kind: 'grid', rows: [[...new Set(state.cells)].join()] }),
  };`;
  const { rpc, send } = await launch([writeGame(scratch(), { 'game.ts': source })]);
  await send('Fill', 'Fill', 'Fill');
  for (const effect of [2, 3, 2, 0, 5, 4, 1]) {
    const step = (effect >> 1) + 1;
    expect((await rpc.reads(0, step, 0, 0, 9)).reads).toMatchObject([{ value: 2 * step - 2 }]);
    const { view, moves } = await rpc.scene(0, { step, effect });
    expect([view.rows, moves[0].command.seen]).toEqual([[String(effect + 1)], 2 * step]);
  }
});

test('a script is stepped, stops at a failure and starts over on restart', async () => {
  const folder = scratch();
  writeFileSync(join(folder, 'script.json'), JSON.stringify([add(1), add(2), { type: 'Throw' }, add(4)]));
  const { rpc, status, state, branch } = await launch([writeGame(folder), '--commands', join(folder, 'script.json')]);
  await rpc.sendScript(1);
  expect(status().session.script).toMatchObject({ length: 4, sent: 1, next: add(2) });
  expect((await rpc.sendScript(99)).step).toBe(3);
  await rpc.sendScript(99);
  expect((await state()).count).toBe(7);

  expect(await refusal(rpc.restart('-1'))).toMatchObject({ code: 'BAD_INPUT' });
  await rpc.restart('18446744073709551615');
  expect([branch().seed, branch().steps, branch(0).steps, status().session.script.sent]).toEqual([
    '18446744073709551615',
    0,
    4,
    0,
  ]);
});

test('the past can be changed in each way, and the original stays', async () => {
  const { rpc, send, state, branch, exported } = await launch([writeGame(scratch())]);
  await send(add(2), 'Roll', add(10));
  const original = await exported();
  const rolled = (await state(2)).count - 2;
  const cases = [
    [{ kind: 'skip', step: 1 }, [rolled, rolled + 10]],
    [{ kind: 'command', step: 1, command: add(4) }, [4, 4 + rolled, 14 + rolled]],
    [{ kind: 'rolls', step: 2, rolls: [(rolled % 6) + 1] }, [2, 3 + (rolled % 6), 13 + (rolled % 6)]],
    [{ kind: 'value', step: 2, path: ['count'], value: 100 }, [2, 2 + rolled, 110]],
  ];
  for (const [revision, log] of cases) {
    await rpc.selectBranch(0);
    const end = await rpc.revise(revision);
    expect((await state()).log).toEqual(log);
    const { pair } = await rpc.compare(0, end.branch);
    expect(Math.max(pair.a, pair.b)).toBe(branch().forkedFrom.step + 1);
  }
  expect((await rpc.step(branch().id, 3)).edit).toMatchObject({ label: 'count', changes: 1 });
  expect(await refusal(rpc.revise({ kind: 'value', step: 1, path: ['cont', 'x'], value: 1 }))).toMatchObject({
    code: 'BAD_INPUT',
  });
  expect(await exported(0)).toBe(original);
});

test('however a branch was reached, it is the trace that vera run gives for its commands', async () => {
  const folder = scratch();
  const game = writeGame(folder);
  const { rpc, exported } = await launch([game]);
  const action = fc.record({
    type: fc.constantFrom('Add', 'Roll', 'Refuse'),
    back: fc.constantFrom(0, 0, 0, 0, 0, 0, 1, 3),
    look: fc.nat(),
  });
  let commands = [];
  for (const { type, back, look } of fc.sample(action, { seed: 1, numRuns: 150 })) {
    commands = [...commands.slice(0, Math.max(0, commands.length - back)), { type }];
    const { branch, step } = await rpc.send({ type }, commands.length - 1);
    const at = { step: look % (step + 1) };
    expect((await rpc.scene(branch, at)).view.rows).toEqual([
      String(await rpc.value(branch, { state: at }, ['count'])),
    ]);
  }
  const out = join(folder, 'run.vera.jsonl');
  await vera(['run', game, '--commands', '-', '--out', out], { input: JSON.stringify(commands) });
  expect(await exported()).toBe(readFileSync(out, 'utf8'));
});

test('the game sees exactly the recorded state at any cursor, with every kind of value, however often it is killed', async () => {
  const source = `class Vec { constructor(x) { this.x = x; } twice() { return 2 * this.x; } }
    const tile = { wet: false };
    export default {
      name: 'values',
      classes: { Vec },
      setup: () => ({ map: new Map([[1n, NaN]]), set: new Set(), bytes: new Uint8Array(3), at: new Vec(1), list: [], named: {}, tiles: [tile, tile] }),
      rules: { Mix: ({ n }, { state }) => ({ effects: [{ type: 'Put', n, at: new Vec(state.at.twice() % 7) }, { type: 'Take', n: n % 3 }] }) },
      apply: {
        Put(s, { n, at }) {
          s.map.set(BigInt(n), new Date(n)); s.set.add(n); s.bytes[n % 3] = n; s.at = at; s.list.push([-0, undefined]);
          s.named['k' + n] = { $: n }; s.tiles[n % 2] = { wet: n };
        },
        Take(s, { n }) { s.map.delete(BigInt(n)); s.set.delete(n); delete s.named['k' + n]; if (n) s.list.shift(); },
      },
      derives: { all: { run: (state) => state }, pid: { run: () => process.pid } },
    };`;
  const { rpc, send } = await launch([writeGame(scratch(), { 'game.ts': source })]);
  for (const [i, [n, look]] of fc.sample(fc.tuple(fc.nat(6), fc.nat()), { seed: 2, numRuns: 80 }).entries()) {
    expect((await send({ type: 'Mix', n })).error).toBeUndefined();
    const at = await rpc.cursorOf(0, look % (2 * i + 2));
    const [seen, recorded] = [await rpc.value(0, { derived: at }, ['all']), await rpc.value(0, { state: at }, [])];
    expect(stringify(seen)).toBe(stringify(recorded));
    if (i % 30 === 20) process.kill(await rpc.value(0, { derived: at }, ['pid']), 'SIGKILL');
  }
});
