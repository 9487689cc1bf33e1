import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createEngine } from '../../src/core/index.ts';
import { openTrace } from '../../src/node/traces/open.ts';
import { record } from '../../src/record/index.ts';
import { scratch, vera } from './vera.ts';

const GAME = `export default {
  name: 'count',
  setup: () => ({ n: 0 }),
  rules: { Add: () => ({ effects: [{ type: 'Count.Add' }] }) },
  apply: { 'Count.Add': (state) => void state.n++ },
  moves: () => [{ type: 'Add' }],
};`;

async function recorded() {
  const cwd = scratch();
  const run = (line: string) => vera(line.split(' '), { cwd });
  const write = (name: string, content: string | Buffer): void => writeFileSync(join(cwd, name), content);
  write('game.js', GAME);
  await run('run game.js --random 4 --out whole');
  const read = (name: string): string => readFileSync(join(cwd, name), 'utf8');
  return { cwd, run, write, read, lines: read('whole').split(/(?<=\n)/) };
}

test('a step that is missing, doubled or out of order is named by every command', async () => {
  const { cwd, run, write, lines } = await recorded();
  for (const [name, order, line] of [
    ['missing', [0, 1, 3, 4], 3],
    ['doubled', [0, 1, 2, 2, 3, 4], 4],
    ['swapped', [0, 1, 3, 2, 4], 3],
  ] as const) {
    write(name, order.map((index) => lines[index]).join(''));
    const { history, loaded, lines: file } = await openTrace(join(cwd, name));
    await loaded;
    expect([history.stepCount, history.misfit.step]).toEqual([order.length - 1, line - 1]);
    expect([history.fork(line - 2).misfit, history.fork(line - 1).misfit]).toEqual([undefined, history.misfit]);
    file.close();
  }
  for (const line of [
    'state missing',
    'state missing --effect 1',
    'state missing n --watch --json',
    'why missing n',
    'show missing',
    'show missing --filter n',
    'diff missing missing',
    'diff whole missing',
    'ask missing moves --game game.js',
    'replay missing --game game.js',
  ]) {
    const { code, stdout, stderr } = await run(line);
    if (/^(state|why)/.test(line)) expect([code, stdout], line).toEqual([2, '']);
    else expect(code, line).toBe(/^replay|whole/.test(line) ? 1 : 0);
    expect(stderr, line).toContain(
      'missing: Step 2 does not follow from the steps before it: it found n to be 2, but they leave 1. A step is missing',
    );
  }
  for (const line of ['state missing n --step 1', 'why missing n --step 1', 'state missing n --anyway'])
    expect((await run(line)).code, line).toBe(0);
});

test('another order of keys in a `before` is no damage', async () => {
  const header = {
    format: 'vera-trace',
    version: 1,
    game: 'g',
    seed: '0',
    generator: 'chacha8',
    rng: 0,
    state: { at: { x: 1, y: 2 } },
  };
  const step = {
    turn: 0,
    rng: 0,
    calls: [],
    effects: [],
    edit: { label: 'go', changes: [['set', ['at'], { y: 2, x: 1 }, null]] },
  };
  const input = [header, step].map((line) => JSON.stringify(line)).join('\n');
  for (const command of ['state', 'why'])
    expect(await vera([command, '-', 'at'], { input })).toMatchObject({ code: 0, stderr: '' });
});

test('a trace that is cut short is never said to be the same, nor updated', async () => {
  const { run, write, read, lines } = await recorded();
  write('cut', lines.join('').slice(0, -20));
  // The cut takes a whole line with it, so only the gzip stream shows it.
  write('cut.gz', Buffer.concat([gzipSync(lines.slice(0, 4).join('')), gzipSync(lines[4]).subarray(0, 12)]));
  write('other.js', GAME.replace('n++', 'n--'));
  for (const line of [
    'replay cut --game game.js',
    'replay cut.gz --game game.js --json',
    'diff cut cut',
    'replay cut --game other.js --update',
  ]) {
    expect(await run(line), line).toMatchObject({
      code: 2,
      stdout: expect.not.stringContaining('same'),
      stderr: expect.stringMatching(/error: cut\S* is cut short/),
    });
  }
  expect(read('cut')).toBe(lines.join('').slice(0, -20));
  expect((await run('replay cut --game other.js')).code).toBe(1);
  expect(await run('state cut.gz n')).toMatchObject({
    code: 0,
    stdout: '3\n',
    stderr: expect.stringContaining('after line 4'),
  });
});

test('a trace opens whole though it lacks the edit that grew a list', async () => {
  const engine = createEngine({
    name: 'grow',
    setup: () => ({ foes: [], n: 0 }),
    rules: { Hit: () => ({ effects: [{ type: 'Foe.Hit' }] }) },
    apply: { 'Foe.Hit': (state) => void (state.foes.push({ hp: 9 }), state.foes.at(-2).hp--, state.n++) },
  });
  const recording = record(engine);
  engine.edit('grow', ({ foes }) => foes.push({ hp: 5 }));
  for (let i = 0; i < 3; i++) engine.dispatch({ type: 'Hit' });
  const cwd = scratch();
  writeFileSync(join(cwd, 'grown'), recording.text().split('\n').toSpliced(1, 1).join('\n'));

  const { history, loaded, lines } = await openTrace(join(cwd, 'grown'));
  await loaded;
  expect([history.stepCount, history.misfit.step]).toEqual([3, 1]);
  for (const step of [3, 1, 2]) {
    expect(history.stateAt({ step })).toEqual({ foes: [], n: step });
    expect(history.stateAt({ step, effect: step - 1 })).toEqual({ foes: [], n: step });
  }
  lines.close();
  for (const [line, output] of [
    ['state grown n', '3'],
    ['state grown n --effect 1', '2'],
    ['state grown foes.length --watch', '0'],
    ['why grown n', 'Foe.Hit'],
    ['why grown foes --effect 2', 'foes'],
    ['show grown', 'foes[3]'],
    ['show grown --filter n>2', 'foes[3]'],
    ['diff grown grown', 'same'],
  ]) {
    const args = [...line.split(' '), ...(/^(state|why)/.test(line) ? ['--anyway'] : [])];
    expect(await vera(args, { cwd }), line).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(output),
      stderr: expect.stringMatching(/grown: Step 1 does not follow .*foes\[.*: the state has no such place/),
    });
  }
});
