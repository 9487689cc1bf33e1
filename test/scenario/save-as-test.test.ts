import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createEngine } from '../../src/core/index.ts';
import { record } from '../../src/record/index.ts';
import { serverApi } from '../../src/server/api.ts';
import { Workspace } from '../../src/server/workspace.ts';
import { scratch } from '../cli/vera.ts';
import { folderOf, report } from './folder.ts';

const GAME = `{
  name: 'orchard',
  setup: () => ({ picked: 0, note: '', trees: new Map([['ash', 1], ['elm', 2]]) }),
  rules: {
    Pick: (_, ctx, rng) => ({
      effects: Array.from({ length: 17 }, (_, tree) => ({ type: 'Fruit.Pick', tree, by: rng.int(1, 99) })),
      presentation: ['rustle'],
    }),
    Wait: () => ({ effects: [] }),
    Fell: (_, { state }) => ({ effects: [{ type: 'Tree.Fell', name: [...state.trees.keys()][0] }] }),
  },
  apply: {
    'Fruit.Pick': (state, { by }) => void ((state.picked += by), (state.note = 'x'.repeat(200))),
    'Tree.Fell': (state, { name }) => void state.trees.delete(name),
    Nothing: () => {},
  },
}`;

async function opened(trace?: string) {
  const folder = folderOf({ 'game.js': `export default ${GAME}`, ...(trace && { 'run.vera.jsonl': trace }) });
  const workspace = new Workspace(scratch());
  onTestFinished(() => workspace.stop());
  const api = serverApi(workspace);
  await api.open(join(folder, trace ? 'run.vera.jsonl' : 'game.js'));
  if (trace) await api.attachGame(join(folder, 'game.js'));
  const save = () => {
    const [{ id, steps }] = workspace.status().session.branches;
    return api.saveScenario(id, steps, 'harvest');
  };
  return { folder, api, save, stop: () => workspace.stop() };
}

/** The trace of what `play` does on a new engine. It may take a step before the recording starts. */
function traceOf(play, before = () => {}) {
  const engine = createEngine(new Function(`return ${GAME}`)());
  const early = before(engine);
  const recording = record(engine);
  play((type) => engine.dispatch({ type }), engine, early);
  return recording.text();
}

test('it lists every effect, and fails on any change in what the steps do', async () => {
  const { folder, api, save, stop } = await opened();
  for (const type of ['Pick', 'Wait']) await api.send({ type });
  expect(await save()).toMatchObject({ failures: [] });
  await stop();
  expect(readFileSync(join(folder, 'tests/harvest.scenario.yaml'), 'utf8').match(/Fruit\.Pick/g)).toHaveLength(17);
  expect((await report(folder, [], { CI: 'true' })).passed).toBe(1);
  for (const [right, wrong] of [
    ['})),', "})).concat({ type: 'Nothing' }),"],
    ['effects: [] }', "effects: [{ type: 'Nothing' }] }"],
    ['tree, by:', 'tree, extra: 1, by:'],
    ['rustle', 'hush'],
    ['repeat(200)', 'repeat(201)'],
    ['(state.picked += by)', '(state.picked += by), (state.tired = true)'],
  ]) {
    expect(GAME).toContain(right);
    writeFileSync(join(folder, 'game.js'), `export default ${GAME.replace(right, wrong)}`);
    expect((await report(folder)).failed, wrong).toBe(1);
  }
});

test('it passes across a gap that moved the generator and put a key first', async () => {
  const lines = traceOf((send, engine) => {
    send('Pick');
    send('Pick');
    engine.edit('plant', (state) => {
      const older = [...state.trees];
      state.trees.clear();
      for (const [name, age] of [['oak', 0], ...older]) state.trees.set(name, age);
    });
    send('Pick');
    send('Fell');
  })
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const [missed, planted] = lines.splice(2, 2);
  const changes = [...missed.effects.flatMap(({ changes }) => changes), ...planted.edit.changes];
  lines.splice(2, 0, { ...planted, edit: { label: 'gap', gap: 2, dispatches: 2, changes } });
  const { folder, save } = await opened(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  expect(await save()).toMatchObject({ failures: [] });
  expect(readFileSync(join(folder, 'tests/harvest.scenario.yaml'), 'utf8')).toContain('name: oak');
});

test('it passes across a restore to before the recording', async () => {
  const play = (send, engine, mark) => (send('Pick'), engine.restore(mark), send('Pick'));
  const before = (engine) => [engine.checkpoint(), engine.dispatch({ type: 'Pick' })][0];
  expect(await (await opened(traceOf(play, before))).save()).toMatchObject({ failures: [] });
});

test('steps that the game now plays differently are refused, and leave no file', async () => {
  const { folder, save } = await opened(traceOf((send) => send('Fell')).replaceAll('"name":"ash"', '"name":"yew"'));
  await expect(save()).rejects.toThrow('No test was saved');
  expect(readdirSync(join(folder, 'tests')).filter((name) => name !== '.vera')).toEqual([]);
  expect(existsSync(join(folder, 'tests/.vera/harvest.vera.jsonl'))).toBe(false);
});
