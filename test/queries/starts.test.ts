// How a trace starts: its options and origin, a save in its place, and states that are not plain trees.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createEngine } from '../../src/core/index.ts';
import * as queries from '../../src/queries/index.ts';
import { record } from '../../src/record/index.ts';
import { jsonLines, scratch, vera } from '../cli/vera.ts';
import { historyOf } from '../history/scripted.ts';

class Purse {
  gold = 3;
}

const game = {
  name: 'starts',
  classes: { Purse },
  setup() {
    const floor = { seen: 0 };
    const slots = [];
    slots[2] = 'sword';
    return { tiles: [floor, floor], slots, purse: new Purse() };
  },
  rules: { Do: ({ effect }) => ({ effects: [{ type: effect }] }) },
  apply: {
    See: ({ tiles }) => void tiles[0].seen++,
    Own: ({ tiles }) => void (tiles[1] = { seen: 7 }),
    Fill: ({ slots }) => void (slots[0] = 'shield'),
    Far: ({ slots }) => void (slots[5] = 'bow'),
    Drop: ({ slots }) => void delete slots[2],
  },
};

function traceOf(engine, ...effects) {
  const recording = record(engine);
  const states = [structuredClone(engine.state)];
  for (const effect of effects) {
    engine.dispatch({ type: 'Do', effect });
    states.push(structuredClone(engine.state));
  }
  return { text: recording.text(), states };
}

const json = async (input, command, ...args) =>
  jsonLines((await vera([command, '-', ...args, '--json'], { input })).stdout);

async function diff(first: string, input: string) {
  const file = join(scratch(), 'first');
  writeFileSync(file, first);
  return JSON.parse((await vera(['diff', file, '-', '--json'], { input })).stdout);
}

test('an object at two paths, and an array with holes, are right at every step', async () => {
  const { text, states } = traceOf(createEngine(game), 'See', 'Own', 'See', 'Fill', 'Far', 'Drop');
  expect(text).toContain('"$":"ref"');
  const history = historyOf(text);
  for (const step of [6, 0, 3, 1, 5, 2, 4, 0]) {
    expect(history.stateAt({ step })).toEqual(states[step]);
    expect(await json(text, 'state', 'tiles', '--step', `${step}`)).toEqual([states[step].tiles]);
  }
  const writers = (path) =>
    queries.why(history, { step: 6 }, path, 9).then(({ writes }) => writes.map((each) => each.name));
  expect(await writers('tiles[1].seen')).toEqual(['Own', 'See']);
  expect(await Promise.all([0, 1, 2, 5].map((index) => writers(`slots[${index}]`)))).toEqual([
    ['Fill'],
    [],
    ['Drop'],
    ['Far'],
  ]);
  expect(queries.children(history, { state: { step: 0 } }, 'slots', 0, 9).rows.map(({ path }) => path[1])).toEqual([
    0, 1, 2,
  ]);
  expect((await json(text, 'state', '--search', 'seen', '--step', '0')).map(({ path }) => path)).toEqual([
    'tiles[0].seen',
    'tiles[1].seen',
  ]);
  expect([...history.lines()].join('\n')).toBe(text.trimEnd());

  const other = traceOf(createEngine(game), 'See', 'See').text;
  expect(await diff(text, other)).toMatchObject({
    step: 2,
    kind: 'extra',
    state: [{ path: 'tiles[1].seen', before: 7, after: 1 }],
  });
});

test('options and origin are shown, and compared', async () => {
  const easy = traceOf(createEngine(game, { options: { hard: false } })).text;
  const hard = traceOf(createEngine(game, { options: { hard: true } })).text;
  const resumed = traceOf(createEngine(game, { from: createEngine(game).save() })).text;
  expect((await vera(['show', '-'], { input: hard })).stdout).toContain('starts, seed 0, options { hard: true }');
  expect((await vera(['show', '-'], { input: resumed })).stdout).toContain('starts, seed 0, from a save');
  expect(await diff(easy, hard)).toMatchObject({ step: 0, kind: 'options', a: { hard: false }, b: { hard: true } });
  expect(await diff(traceOf(createEngine(game)).text, resumed)).toMatchObject({ kind: 'origin', b: 'a save' });
});

test('a trace from mid-game is the same whether or not its header says so', async () => {
  const engine = createEngine(game);
  engine.dispatch({ type: 'Do', effect: 'Fill' });
  const { text } = traceOf(engine, 'Far');
  expect(text).toContain('"from":"play",');
  expect(await diff(text, text.replace('"from":"play",', ''))).toMatchObject({ same: true });
});

test('state and diff take a save, without its game', async () => {
  const engine = createEngine(game);
  const before = engine.save();
  engine.dispatch({ type: 'Do', effect: 'Fill' });
  const save = engine.save();
  const spread = `\ufeff\r\n${JSON.stringify(JSON.parse(save), null, 2).replaceAll('\n', '\r\n')}`;
  for (const input of [save, spread, gzipSync(save)])
    expect(await json(input, 'state', 'slots[0]')).toEqual(['shield']);
  expect((await vera(['state', '-', 'purse'], { input: save })).stdout).toBe('Purse { gold: 3 }\n');
  expect(await json(save, 'state', '--search', 'sword')).toEqual([{ path: 'slots[2]', value: 'sword' }]);
  expect(await diff(before, save)).toMatchObject({ kind: 'state', state: [{ path: 'slots[0]', after: 'shield' }] });
});

test.each([
  ['state', (save) => save.slice(0, -9), 'The save cannot be read'],
  ['state', (save) => save.replace('"rng":0', '"rng":-1'), 'The save is damaged'],
  ['state --step 1', (save) => save, 'There is no step 1'],
  ['state purse --watch', (save) => save, 'is a save, which has no steps'],
  ['why purse', (save) => save, 'is a save, which has no steps'],
])('vera %s refuses what a save cannot answer', async (line, spoil, message) => {
  const [command, ...args] = line.split(' ');
  const outcome = await vera([command, '-', ...args], { input: spoil(createEngine(game).save()) });
  expect(outcome).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});
